//! `unrunnable-action`.

use super::{SILENT, any_engine, current, judge};

const CODE: &str = "unrunnable-action";
const SOUND: &str = "/rite-vet seed-swap";

#[test]
fn an_action_is_one_command_with_its_own_arguments() {
    #[rustfmt::skip]
    let cases = [
        ("/rite-build - holds lapse next", "`/rite-build` does not take `-`"),
        ("/rite-polish -v", "does not take `-v`"),
        ("/rite-build SLICE-002 — day seven - or eight", SILENT),
        ("$rite-vet --full --cross-model — the plan changed", SILENT),
        ("/skill:rite-plan repair seed-swap", SILENT),
        ("/rite-plan seed-swap", SILENT),
        ("/rite-build the rest --parallel 10", SILENT),
        ("/rite-review slice 2", SILENT),
        ("/rite-temper --mode reduce-to-MVP", SILENT),
        ("/rite-spec next |\n| sequence_position | 1", SILENT),
        ("wait for Kim", SILENT),
        ("run `/rite-resolve q-1`, then /rite-build", SILENT),
        ("then /rite-ship at last", SILENT),
        ("run /rite-vet", "warning on <run /rite-vet>"),
        ("/rite-vet — then /rite-build", "a second command"),
        ("/rite-vet shelf", "does not take `shelf`"),
        ("/rite-spec next", "does not take `next`"),
        ("/rite-review seed-swap", "does not take `seed-swap`"),
        ("/rite-build --parallel 11", "does not take `--parallel`"),
        ("/rite-prove --full", "does not take `--full`"),
    ];
    let cases = cases.map(|(action, expected)| (SOUND, action, expected));
    judge(|| current("vet"), "state.md", CODE, &cases);
    let unjudged = [(SOUND, "run /rite-vet", SILENT)];
    judge(|| any_engine("vet"), "state.md", CODE, &unjudged);
    judge(|| current("done"), "state.md", CODE, &unjudged);
}

#[test]
fn there_is_a_fix_only_where_the_command_is_plain() {
    let project = current("vet");
    let sound = project.read("state.md");
    let old_resume = "(resume: `/rite-vet` or `$rite-vet` to continue the workflow)";
    for (slip, mended) in [
        ("Next, run `/rite-vet seed-swap`.", SOUND),
        (old_resume, old_resume),
        (
            "/rite-vet - the plan changed",
            "/rite-vet — the plan changed",
        ),
        ("do not run /rite-vet", "do not run /rite-vet"),
        ("/rite-vet or /rite-plan", "/rite-vet or /rite-plan"),
    ] {
        project.write("state.md", sound.replacen(SOUND, slip, 1));
        project.shows("state.md", CODE);
        assert_eq!(
            project.apply_every_fix("state.md"),
            sound.replace(SOUND, mended)
        );
    }
}

#[test]
fn a_hyphen_before_a_remark_becomes_the_dash() {
    let project = current("build");
    project.replace("state.md", SOUND, "/rite-build — holds lapse next");
    project.mends("state.md", "build — holds", "build - holds");
}

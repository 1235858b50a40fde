//! `resolve --batch`.

use super::{ANSWERED, OTHER, PAUSED, refused, resolve};
use crate::support::{Outcome, Project};

const BATCH: [&str; 2] = ["--batch", "answers.txt"];

/// Runs `batch` on the list of pauses, and asserts that it leaves what these single requests would.
#[track_caller]
fn check(batch: &str, requests: &[&[&str]]) -> Outcome {
    let [project, expected] = [(); 2].map(|()| Project::new("//- use list-pause"));
    [&project, &expected]
        .iter()
        .for_each(|project| project.write("~/answers.txt", batch));
    for request in requests {
        resolve(&expected, request).exits(0);
    }
    let outcome = resolve(&project, &BATCH);
    assert_eq!(project.snapshot(), expected.snapshot());
    outcome
}

#[test]
fn lines_apply_top_to_bottom_however_the_file_was_saved() {
    let batch = format!("# replies\n\n  --drop {OTHER} : asked twice \n{PAUSED}: ratio 1:2");
    for saved in [
        batch.clone(),
        format!("\u{feff}{batch}\n").replace('\n', "\r\n"),
    ] {
        check(
            &saved,
            &[&["--drop", OTHER, "asked twice"], &[PAUSED, "ratio 1:2"]],
        )
        .exits(0)
        .says("Next: /rite-vet");
    }
}

#[test]
fn the_first_failure_stops_it_and_earlier_lines_stay() {
    for (line, status) in [
        ("q-9: no", 3),
        ("q-2026-03-02-001: no", 4),
        ("no colon", 5),
        ("q-2026-03-05-001:", 5),
    ] {
        let batch = format!("--drop {OTHER}:\n\n{line}\n{PAUSED}: never reached\n");
        check(&batch, &[&["--drop", OTHER]])
            .exits(status)
            .says("line 3")
            .never_says("Next:");
    }
}

#[test]
fn a_mended_batch_runs_again() {
    let batch = format!("{ANSWERED}: Seven days.\n{OTHER}: Yes\n{OTHER}: Yes\n");
    check(&batch, &[&[OTHER, "Yes"]])
        .exits(0)
        .says("q-2026-03-02-001 is already applied");
}

#[test]
fn a_later_line_cannot_overwrite_an_earlier_one() {
    check(&format!("{OTHER}: Yes\n{OTHER}: No\n"), &[&[OTHER, "Yes"]])
        .exits(4)
        .says("line 2");
}

#[test]
fn an_applied_line_still_clears_its_pause() {
    let project = Project::new(&format!(
        "//- use table-pause\n//- ~/answers.txt\n{ANSWERED}: Seven days.\n{OTHER}: Yes"
    ));
    project.replace(
        "state.md",
        &format!("| {PAUSED} |"),
        &format!("| {ANSWERED} |"),
    );
    resolve(&project, &BATCH)
        .exits(0)
        .says("its pause in state.md is now cleared");
    assert!(project.read("state.md").contains("| status | running |"));
}

#[test]
fn an_empty_batch_says_so_and_an_unreadable_one_is_refused() {
    check("# nothing yet\n", &[]).exits(0).says("no lines");
    let project = Project::new("//- use table-pause");
    project.write("~/answers.txt", b"q-2026-03-05-001: caf\xe9\n");
    refused(&project, &BATCH, 1).says("UTF-8");
}

//! Required files, budgets and stray files.

use super::{NONE, blocks, in_phase, passes};
use crate::support::{Project, check};

#[test]
fn missing_artifacts_are_one_finding_without_the_sections() {
    check(
        "
        //- brief.md remove
        //- plan.md remove
        //- gates.md
        # Gates
        //- README.md remove
        //- state.md edit
        - | phase | build |
        + | phase | build |
                    ^^^^^ warning missing-artifact: requires brief.md (absent), gates.md (a stub);
                    ^^^^^ error missing-section
        ",
    );
}

#[test]
fn a_section_that_is_not_required_yet_is_a_required_artifact() {
    let project =
        Project::new(&(in_phase("define") + "//- tasks.md\n# Tasks\n//- gates.md remove"));
    assert_eq!(project.faults(&[]), ["missing-artifact"]);
    assert_eq!(
        Project::new(&(in_phase("frame") + "//- brief.md remove")).faults(&[]),
        NONE
    );
}

#[test]
fn only_a_section_is_a_stub_when_the_engine_sees_content() {
    for text in ["\u{feff}# Later\n", "--- \nby: Ada\n---\n# Later\n"] {
        for (name, faults) in [("brief.md", &[][..]), ("tasks.md", &["stub-section"])] {
            let project = Project::new("");
            project.write(name, text);
            assert_eq!(project.faults(&["--gate"]), faults, "{name}: {text:?}");
        }
    }
}

fn with_brief(text: &str) -> Project {
    let project = Project::new("");
    project.write("brief.md", text);
    project
}

#[test]
fn a_budget_blocks_at_one_and_a_half_times_its_lines_or_bytes() {
    passes(&with_brief(&"x\n".repeat(119)), "over-budget");
    blocks(&with_brief(&"x\n".repeat(120)), "over-budget", "120 lines");
    blocks(
        &with_brief(&("x\n".repeat(119) + "x")),
        "over-budget",
        "120 lines",
    );
    passes(&with_brief(&"x".repeat(47_999)), "over-budget");
    blocks(
        &with_brief(&"é".repeat(24_000)),
        "over-budget",
        "48000 bytes",
    );
}

#[test]
fn an_override_has_its_own_spelling_and_fence_rule() {
    let with = |start: &str| with_brief(&format!("{start}\n{}", "x\n".repeat(130)));
    for start in [
        "Budget override:",
        "  Budget override: <=90 lines; why",
        "~~~\nBudget override: a\n~~~",
    ] {
        passes(&with(start), "over-budget");
    }
    for (start, advice) in [
        ("- Budget override: <=150; a", "<=150; a`"),
        ("budget override: <=150; a", "<=150; a`"),
        // Spelt exactly, a current engine would still refuse this one.
        ("**Budget override:** a", "<=160 lines; <why>`"),
    ] {
        let advice = format!("write `Budget override: {advice}");
        blocks(&with(start), "over-budget", &advice);
    }
    blocks(
        &with("```\nBudget override: a\n```"),
        "over-budget",
        "shorten it",
    );
}

#[test]
fn only_required_files_with_a_binding_budget_block() {
    let long = "x\n".repeat(500);
    for (phase, name) in [
        ("build", "README.md"),
        ("spec", "plan.md"),
        ("prove", "evidence.md"),
    ] {
        let project = Project::new(&in_phase(phase));
        project.write(name, &long);
        passes(&project, "over-budget");
    }
}

#[test]
fn the_files_may_not_pass_8_mib_together() {
    let project = Project::new("");
    let names = [
        "brief",
        "spec",
        "decisions",
        "assumptions",
        "architecture",
        "plan",
        "evidence",
        "review",
        "strategy",
    ];
    for (count, name) in (1..).zip(names) {
        project.write(
            &format!("{name}.md"),
            format!("Budget override:\n{}", "x".repeat(1_000_000)),
        );
        if count == 8 {
            passes(&project, "over-budget");
        }
    }
    blocks(&project, "over-budget", "8 MiB");
}

#[test]
fn an_unknown_file_over_64_kib_is_stray_in_every_phase() {
    let with = |name, size| {
        let project = Project::new(&in_phase("frame"));
        project.write(name, "x".repeat(size));
        project
    };
    blocks(&with("test.log", 65_537), "stray-file", "test.log");
    blocks(&with("scratch.md", 65_537), "stray-file", "scratch.md");
    passes(&with("test.log", 65_536), "stray-file");
    for name in [
        "history/test.log",
        "metrics.jsonl",
        "references.md",
        "handoff.md",
    ] {
        passes(&with(name, 100_000), "stray-file");
    }
}

//! `--fix` and `--diff`.

use crate::support::Project;

const LOG_HEADING: (&str, &str) = ("## Log", "### Log");

fn with_near_miss() -> Project {
    let project = Project::new("");
    project.replace("state.md", LOG_HEADING.0, LOG_HEADING.1);
    project
}

#[test]
fn a_near_miss_is_fixed_and_the_result_is_checked() {
    for command in ["check", "--check"] {
        let project = with_near_miss();
        project
            .run(&[command, "--fix", "--deny-warnings"])
            .exits(0)
            .says("Applied 1 fix to 1 file.")
            .says("0 errors, 0 warnings");
        assert_eq!(project.snapshot(), Project::new("").snapshot());
    }
}

#[test]
fn line_endings_and_a_bom_are_kept() {
    let project = with_near_miss();
    let as_on_windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write("state.md", as_on_windows(project.read("state.md")));
    project.run(&["check", "--fix"]).exits(0);
    let expected = as_on_windows(Project::new("").read("state.md"));
    assert_eq!(project.read("state.md"), expected);
}

#[test]
fn a_fix_that_another_uncovers_is_applied_too() {
    let project =
        Project::new("//- questions.md\n```markdown\n## q-1\n- status: open\ngate: advisory\n```");
    project.run(&["check", "--fix", "--deny-warnings"]).exits(0);
    assert_eq!(
        project.read("questions.md"),
        "## q-1\nstatus: open\ngate: advisory\n"
    );
}

#[test]
fn a_guess_is_not_applied() {
    let project = Project::new("");
    project.replace("state.md", "| phase | build |", "| phase | biuld |");
    let before = project.snapshot();
    project
        .run(&["check", "--fix"])
        .exits(1)
        .says("Applied 0 fixes")
        .says("invalid-phase");
    assert_eq!(project.snapshot(), before);
    assert!(!project.path(".lock").exists());
}

#[test]
fn drift_is_not_mended() {
    let project = Project::new("//- use table-pause");
    project.replace(
        "questions.md",
        "status: open\ngate: blocking",
        "status: dropped\ngate: blocking",
    );
    let before = project.snapshot();
    project
        .run(&["check", "--fix"])
        .exits(1)
        .says("awaiting-closed-question");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn an_input_of_a_review_that_may_hold_is_left_alone() {
    // The recorded digest is not judged in `plan`, but it will be again in `vet`.
    for phase in ["build", "plan"] {
        let project = Project::new("");
        project.replace("state.md", "phase | build", &format!("phase | {phase}"));
        // The oldest recipe leaves out gates.md, so the digest still holds.
        project.write("gates.md", project.read("gates.md") + "* [ ] G9: held\n");
        let before = project.snapshot();
        project
            .run(&["check", "--fix"])
            .says("Left out 1 fix that would make a recorded review stale.");
        assert_eq!(project.snapshot(), before);

        project.write("eng-review.md", "# Review\n\nNot begun.\n");
        project.run(&["check", "--fix"]).says("Applied 1 fix");
    }
}

#[test]
fn the_inputs_of_a_review_that_is_stale_already_are_fixed() {
    let project = Project::new("//- use sealed");
    let sound = project.snapshot();
    project.replace("tasks.md", "## SLICE-002", "### SLICE-002");
    project.replace("touched-files.md", "`src/a.rs`", "src/a.rs");
    // Only the mended line shows that the review is stale.
    project.replace("eng-review.md", "Readiness inputs", "- Readiness inputs");
    project.run(&["check", "--fix"]).says("Applied 3 fixes");
    assert_eq!(project.snapshot(), sound);
}

#[test]
fn a_file_in_the_middle_of_a_merge_is_left_alone() {
    let project = with_near_miss();
    let conflict = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    project.write("state.md", project.read("state.md") + conflict);
    let before = project.snapshot();
    project.run(&["check", "--fix"]).exits(1);
    assert_eq!(project.snapshot(), before);
}

#[test]
fn only_the_named_files_are_fixed_and_never_the_archive() {
    let project = with_near_miss();
    project.write("/archive/old/state.md", project.read("state.md"));
    let before = project.snapshot();
    let plan = ".devrites/work/seed-swap/plan.md";
    project
        .run(&["check", "--fix", plan, ".devrites/archive"])
        .says("Applied 0 fixes");
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_report_for_a_program_stays_whole() {
    let outcome = with_near_miss().run(&["check", "--fix", "--format", "json"]);
    assert_eq!(outcome.exits(0).json()["checked"]["workspaces"], 1);
}

#[test]
fn diff_shows_the_change_and_writes_nothing() {
    let project = with_near_miss();
    let before = project.snapshot();
    for arguments in [&["check", "--diff"][..], &["--check", "--fix", "--diff"]] {
        project
            .run(arguments)
            .exits(1)
            .says("--- .devrites/work/seed-swap/state.md\n")
            .says(&format!("-{}\n+{}\n", LOG_HEADING.1, LOG_HEADING.0))
            .says("Would apply 1 fix");
    }
    assert_eq!(project.snapshot(), before);
    assert!(!project.path(".lock").exists());
    assert_eq!(
        Project::new("").run(&["check", "--diff"]).exits(0).stdout,
        ""
    );
}

#[test]
fn an_empty_diff_is_no_pass_while_there_is_an_error() {
    let project = Project::new("//- plan.md remove");
    project.run(&["check", "--diff"]).exits(1).says("1 error");
}

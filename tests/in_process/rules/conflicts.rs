//! Git's conflict markers.

use super::NONE;
use crate::support::{Project, check};

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other\n")
}

#[test]
fn each_conflict_is_one_finding_and_what_follows_from_it_is_left_out() {
    check(
        "
        //- state.md edit
        - | status | running |
        + <<<<<<< HEAD
          ^^^^^^^^^^^^ error merge-conflict: state.md
        + | status | running |
        + ||||||| 1a2b3c4
        + | status | ready |
        + =======
        + | status | blocked |
        + >>>>>>> other
        //- questions.md
        <<<<<<< HEAD
        ^^^^^^^^^^^^ error merge-conflict
        ## q-1
        status: open
        =======
        ## q-1
        >>>>>>> other
        ## q-2
        <<<<<<< HEAD
        ^^^^^^^^^^^^ error merge-conflict
        status: answered
        ",
    );
}

#[test]
fn every_file_that_is_read_is_covered() {
    for (name, ours, theirs) in [
        ("spec.md", "- AC-001: Again.", "- AC-001: And again."),
        ("tasks.md", "## SLICE-003 One", "## SLICE-003 Other"),
        ("gates.md", "- [ ] G1: one", "- [ ] G1: other"),
        ("scratch.md", "one", "other"),
        (
            "answers.batch",
            "q-2026-03-04-001: No",
            "q-2026-03-04-001: Yes",
        ),
        ("/ACTIVE", "seed-swap", "compost"),
        ("/AFK", "max_slices: 1", "max_slices: 2"),
        ("/principles.md", "one", "other"),
        ("/lsp.toml", "[rules]", "[rules]"),
        (
            "/specs/shelf/spec.md",
            "### Requirement: Holds",
            "### Requirement: Holds",
        ),
    ] {
        let project = Project::new("");
        let before = std::fs::read_to_string(project.path(name)).unwrap_or_default();
        project.write(name, before + &conflict(ours, theirs));
        assert_eq!(project.faults(&["--gate"]), ["merge-conflict"], "{name}");
    }
}

#[test]
fn a_pause_is_not_judged_by_one_side() {
    let project = Project::new("//- use table-pause");
    let both = conflict("status: open", "status: answered") + "gate: blocking";
    project.replace("questions.md", "status: open\ngate: blocking", &both);
    assert_eq!(project.faults(&[]), ["merge-conflict"]);
}

#[test]
fn a_workspace_is_not_clean_while_the_principles_are_in_conflict() {
    let project = Project::new("");
    project.write("/principles.md", conflict("one", "other"));
    assert_eq!(
        project.faults(&["--gate", ".devrites/work/seed-swap"]),
        ["stale-readiness"]
    );
}

#[test]
fn what_is_left_of_a_conflict_counts_and_look_alikes_do_not() {
    let faults = |text: &str| {
        let project = Project::new("");
        project.write("brief.md", format!("Holds.\n{text}\n"));
        project.faults(&[])
    };
    for text in [
        "<<<<<<< HEAD",
        "<<<<<<<\na\n=======\nb\n>>>>>>>",
        "a\n=======\nb\n>>>>>>> longer-holds",
        "||||||| merged common ancestors\na\n=======\nb",
        ">>>>>>> 1a2b3c4 (Let holds lapse)",
        "<<<<<<<<<< HEAD\na\n==========\nb\n>>>>>>>>>> other",
        "<<<<<<< HEAD\n<<<<<<<<< Temporary\n=========\n>>>>>>>>> Temporary\n=======\n>>>>>>> other",
    ] {
        assert_eq!(faults(text), ["merge-conflict"], "{text}");
    }
    for text in [
        "Summary\n=======",
        ">>>>>>> quoted",
        "Summary\n=======\n\n>>>>>>> she said so",
        "|||||||\n||||||| x |",
        "<<<<<<<<<<<< look here",
        "Git writes <<<<<<< HEAD first.",
        "```\n<<<<<<< HEAD\n=======\n>>>>>>> other\n```",
    ] {
        assert_eq!(faults(text), NONE, "{text}");
    }
}

#[test]
fn the_rule_cannot_be_lowered() {
    let project = Project::new(
        "//- /lsp.toml\n[rules]\nmerge-conflict = \"off\"\n//- brief.md\n<<<<<<< HEAD",
    );
    assert_eq!(project.faults(&[]), ["invalid-config", "merge-conflict"]);
}

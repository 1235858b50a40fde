//! Each exit status of a refusal, and the choice of the workspace.

use super::{ANSWERED, OTHER, PAUSED, refused, resolve};
use crate::support::Project;

fn paused(changes: &str) -> Project {
    Project::new(&format!("//- use table-pause\n{changes}"))
}

#[test]
fn bad_usage_exits_5() {
    let project = paused("");
    for arguments in [
        &[][..],
        &[PAUSED],
        &[PAUSED, " \n"],
        &[PAUSED, "two", "words"],
        &[PAUSED, "--force"],
        &["--drop"],
        &["--batch", "absent.batch"],
        &["--batch", ".devrites"],
        &["--batch", ".devrites/ACTIVE", PAUSED],
    ] {
        refused(&project, arguments, 5);
    }
}

#[test]
fn no_workspace_or_file_exits_2() {
    refused(&paused("//- /ACTIVE remove"), &[PAUSED, "Yes"], 2).says("--workspace");
    refused(&paused("//- state.md remove"), &[PAUSED, "Yes"], 2).says("state.md is absent");
    refused(&paused("//- questions.md remove"), &[PAUSED, "Yes"], 2).says("questions.md is absent");
    refused(&paused(""), &["--workspace", "seed-swop", PAUSED, "Yes"], 2)
        .says("did you mean `seed-swap`?");
}

#[test]
fn the_archive_is_out_of_reach() {
    let project = Project::new(
        "//- /archive/old/state.md\nphase: done\n//- /archive/old/questions.md\n## q-7\nstatus: open",
    );
    for slug in ["old", "../archive/old"] {
        refused(&project, &["--workspace", slug, "q-7", "Yes"], 2);
    }
}

#[test]
fn an_unreadable_file_exits_1() {
    #[cfg(unix)]
    refused(
        &paused("//- real.md\n## q-7\nstatus: open\n//- questions.md link real.md"),
        &["q-7", "Yes"],
        1,
    )
    .says("link");
    let project = paused("");
    project.write("state.md", b"- Phase: build\n- Risk: caf\xe9\n");
    refused(&project, &[OTHER, "Yes"], 1)
        .says("state.md")
        .says("UTF-8");
}

#[test]
fn an_answer_that_would_make_the_file_unreadable_exits_1() {
    let project = paused("");
    let text = project.read("questions.md");
    project.write(
        "questions.md",
        format!("{text}{}\n", "x".repeat((1 << 20) - text.len() - 1)),
    );
    refused(&project, &[PAUSED, "Yes"], 1).says("1 MiB");
}

#[test]
fn an_unknown_id_or_schema_exits_3() {
    refused(&paused(""), &["q-2026-03-05-01", "Yes"], 3).says("did you mean q-2026-03-05-001?");
    refused(&paused(""), &["Notes", "Yes"], 3);
    for schema in ["5", "v4"] {
        let project = paused(&format!(
            "//- state.md edit\n- | schema | 4 |\n+ | schema | {schema} |"
        ));
        refused(&project, &[PAUSED, "Yes"], 3).says("schema");
    }
}

#[test]
fn history_is_never_overwritten() {
    let project = paused("");
    for arguments in [
        &[ANSWERED, "Ten days."][..],
        &[ANSWERED, "Seven days."],
        &["--drop", ANSWERED],
    ] {
        refused(&project, arguments, 4).says("supersedes: q-2026-03-02-001");
    }
}

#[test]
fn a_repeated_id_or_an_unclear_status_exits_4() {
    refused(
        &paused("//- questions.md edit\n+ ## q-2026-03-05-001\n+ status: open"),
        &[PAUSED, "Yes"],
        4,
    );
    refused(
        &paused("//- questions.md edit\n+ ## q-7\n+ gate: blocking"),
        &["q-7", "Yes"],
        4,
    );
}

#[test]
fn drift_exits_6() {
    for id in ["none", "q-404", ANSWERED] {
        let project = paused(&format!(
            "//- state.md edit\n- | question_id | {PAUSED} |\n+ | question_id | {id} |"
        ));
        refused(&project, &[PAUSED, "Yes"], 6).says("/rite-plan repair");
    }
}

#[test]
fn causes_are_tried_in_the_order_5_2_1_3_4_6() {
    let project = paused("//- questions.md remove");
    project.write("state.md", b"\0");
    refused(&project, &[ANSWERED, ""], 5);
    refused(&project, &[ANSWERED, "Yes"], 2);
    project.write("questions.md", paused("").read("questions.md"));
    refused(&project, &["q-404", "Yes"], 1);
    project.write("state.md", "schema: 5\nstatus: awaiting_human\n");
    refused(&project, &[ANSWERED, "Yes"], 3);
    project.write("state.md", "status: awaiting_human\n");
    refused(&project, &["q-404", "Yes"], 3);
    refused(&project, &[ANSWERED, "Yes"], 4);
    refused(&project, &[PAUSED, "Yes"], 6);
}

#[test]
fn the_workspace_is_the_option_else_the_variable_else_the_active_one() {
    let project = Project::new("//- /ACTIVE\nc");
    for slug in ["a", "b", "c"] {
        project.write(&format!("/work/{slug}/state.md"), "phase: spec\n");
        project.write(
            &format!("/work/{slug}/questions.md"),
            format!("## q-{slug}\nstatus: open\n"),
        );
    }
    let with_variable = |path, arguments: &[&str]| {
        project.run_in(
            &project.path("/work"),
            &[("DEVRITES_WORKSPACE", path)],
            arguments,
        )
    };
    with_variable("b", &["resolve", "q-b", "Yes"])
        .exits(2)
        .says("DEVRITES_WORKSPACE");
    with_variable(
        ".devrites/work/b",
        &["resolve", "--workspace", "a", "q-a", "Yes"],
    )
    .exits(0);
    with_variable(".devrites/work/b", &["resolve", "q-b", "Yes"]).exits(0);
    resolve(&project, &["q-c", "Yes"]).exits(0);
}

#[test]
fn an_answer_that_would_take_other_text_with_it_is_refused() {
    let project = Project::new("//- use base");
    project.write(
        "questions.md",
        "## q-1\nstatus: open\nanswer:\n  ```\n  draft\n\n## q-2\nstatus: dropped\n",
    );
    refused(&project, &["q-1", "Yes"], 1).says("close a code fence");
    let header = "| Id | Status | Gate | Question | Answer |\n|-|-|-|-|-|\n";
    project.write(
        "questions.md",
        format!("{header}| q-1 | open | blocking | Use `a | b`? | |\n"),
    );
    refused(&project, &["q-1"], 1).says("more cells than its header");
    resolve(&project, &["q-1", "Yes"]).exits(0);
    let written = project.read("questions.md");
    assert!(written.contains("| answered | blocking | Use `a | b`? | |\n"));
    assert!(written.ends_with("answer: Yes\n"));
    project.write(
        "questions.md",
        format!("{header}| q-1 | open | blocking | Use a? | | surplus |\n"),
    );
    resolve(&project, &["q-1", "Yes"]).exits(0);
}

#[test]
fn a_file_that_cannot_be_staged_leaves_both_as_they_were() {
    for staged in [".questions.md.staged", ".state.md.staged"] {
        let project = paused("");
        std::fs::create_dir(project.path(staged)).unwrap();
        refused(&project, &[PAUSED, "By post"], 1).says("cannot write");
    }
}

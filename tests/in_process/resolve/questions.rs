//! The edits to `questions.md`, and the advice that follows.

#[cfg(unix)]
use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use super::{OTHER, PAUSED, check, resolve};
use crate::support::NOW;
use crate::support::Project;

/// Answers `q-7` with "Yes", and asserts that `questions.md` goes from `before` to `after`.
#[track_caller]
fn answering(before: &[&str], after: &[&str]) {
    let [before, after] =
        [before, after].map(|lines| format!("//- questions.md\n{}", lines.join("\n")));
    check(&before, &["q-7", "Yes"], &after).exits(0);
}

/// The last line of `questions.md` after `arguments` have closed the base project's open question.
#[track_caller]
fn recorded(before_id: &[&str], after_id: &[&str]) -> String {
    let project = Project::new("");
    resolve(
        &project,
        &[before_id, &["q-2026-03-04-001"], after_id].concat(),
    )
    .exits(0);
    project.read("questions.md").lines().last().unwrap().into()
}

#[test]
fn another_question_during_a_pause_changes_only_questions_md() {
    check(
        "//- use table-pause",
        &[OTHER, "Yes"],
        "
        //- questions.md edit
        - status: open
        + status: answered
          gate: advisory
          question: Sort the shelf by sowing month?
        + answered_at: {NOW}
        + answer: Yes
        ",
    )
    .exits(0)
    .says("q-2026-03-05-001 still holds the pause");
}

#[test]
fn the_text_is_verbatim_but_for_line_breaks() {
    let verbatim = r#"$1 ${x}  \n "a: b" | 100% 🌱 # `c`"#;
    assert_eq!(
        recorded(&[], &[&format!("  {verbatim}\t")]),
        format!("answer: {verbatim}")
    );
    assert_eq!(
        recorded(&[], &["no \nstatus: open\r\n\n  ## q-9\r```"]),
        "answer: no status: open ## q-9 ```"
    );
}

#[test]
fn a_text_may_start_with_a_dash() {
    assert_eq!(recorded(&[], &["-x"]), "answer: -x");
    assert_eq!(recorded(&["--drop"], &["-1 from me"]), "answer: -1 from me");
    assert_eq!(recorded(&[], &["--", "--drop"]), "answer: --drop");
    assert_eq!(recorded(&["--"], &["--help"]), "answer: --help");
}

#[test]
fn a_drop_without_a_reason_records_dropped() {
    assert_eq!(recorded(&["--drop"], &[]), "answer: dropped");
    assert_eq!(recorded(&["--drop"], &[" \n"]), "answer: dropped");
}

#[test]
fn a_repeated_field_is_set_each_time_in_its_own_spelling() {
    answering(
        &[
            "## q-7",
            "Status:   Open",
            "ANSWER:",
            "status: open",
            "answered_at:",
            "answer: TBD",
        ],
        &[
            "## q-7",
            "Status:   answered",
            "ANSWER: Yes",
            "status: answered",
            "answered_at: {NOW}",
            "answer: Yes",
        ],
    );
}

#[test]
fn a_missing_field_goes_after_the_last_one_and_its_continuation() {
    answering(
        &[
            "## q-7: why",
            "status: open",
            "options:",
            "  1. Yes",
            "",
            "  answer: no",
            "",
            "Some prose.",
            "## Notes",
            "answer:",
        ],
        &[
            "## q-7: why",
            "status: answered",
            "options:",
            "  1. Yes",
            "",
            "  answer: no",
            "answered_at: {NOW}",
            "answer: Yes",
            "",
            "Some prose.",
            "## Notes",
            "answer:",
        ],
    );
}

#[test]
fn the_same_text_typed_on_several_lines_gives_way_to_one() {
    answering(
        &["## q-7", "answer: |", "", "  Yes", "status: open"],
        &[
            "## q-7",
            "answer: Yes",
            "status: answered",
            "answered_at: {NOW}",
        ],
    );
}

#[test]
fn a_fenced_example_is_left_alone() {
    answering(
        &[
            "```",
            "## q-7",
            "status: open",
            "```",
            "## q-7",
            "status: open",
            "~~~",
            "answer:",
            "~~~",
        ],
        &[
            "```",
            "## q-7",
            "status: open",
            "```",
            "## q-7",
            "status: answered",
            "answered_at: {NOW}",
            "answer: Yes",
            "~~~",
            "answer:",
            "~~~",
        ],
    );
}

#[test]
fn a_row_escapes_its_pipes() {
    check(
        "//- use register",
        &["Q-002", "one | at most two"],
        r"
        //- questions.md edit
        - | Q-002 | open | validating | May one member hold two packets? |  | AC-001 |
        + | Q-002 | answered | validating | May one member hold two packets? | one \| at most two | AC-001 |
        ",
    )
    .exits(0);
}

#[test]
fn a_row_and_its_block_are_both_set() {
    check(
        "//- use register",
        &["--drop", "Q-003", "obsolete"],
        "
        //- questions.md edit
        - | Q-003 | open | advisory | Sort the shelf? |  | none |
        + | Q-003 | dropped | advisory | Sort the shelf? | obsolete | none |
        ...
        - status: open
        + status: dropped
        ...
        + answered_at: {NOW}
        + answer: obsolete
        ",
    )
    .exits(0);
}

#[test]
fn a_row_gets_the_time_if_it_has_a_column_for_it() {
    let header = "| Id | Question | Status | Gate | Answer | Answered at |";
    answering(
        &[header, r"| q-7 | a \| b |  open  | advisory |"],
        &[
            header,
            r"| q-7 | a \| b |  answered  | advisory | Yes | {NOW} |",
        ],
    );
}

#[test]
fn a_row_with_no_answer_column_gets_a_block() {
    let header = "| Id | Status | Gate |";
    answering(
        &[header, "| q-7 | open | advisory |"],
        &[
            header,
            "| q-7 | answered | advisory |",
            "",
            "## q-7",
            "status: answered",
            "answered_at: {NOW}",
            "answer: Yes",
        ],
    );
}

#[cfg(unix)]
#[test]
fn each_file_keeps_its_mode() {
    let project = Project::new("//- use table-pause");
    let modes = [("state.md", 0o600), ("questions.md", 0o664)];
    for (name, mode) in modes {
        fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
    }
    resolve(&project, &[PAUSED, "Yes"]).exits(0);
    for (name, mode) in modes {
        assert_eq!(
            fs::metadata(project.path(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            mode
        );
    }
}

#[test]
fn the_time_is_written_in_utc() {
    for (pinned, written) in [
        ("2026-03-05T00:30:00.5+01:00", "2026-03-04T23:30:00Z"),
        ("2026-03-05", "2026-03-05T00:00:00Z"),
    ] {
        let project = Project::new("//- use table-pause");
        project
            .run_in(
                project.top(),
                &[("DEVRITES_NOW", pinned)],
                &["resolve", PAUSED, "Yes"],
            )
            .exits(0);
        assert!(
            project
                .read("questions.md")
                .contains(&format!("answered_at: {written}\n")),
            "{pinned}"
        );
    }
}

#[test]
fn the_advice_ends_the_output() {
    let next = |fixture, arguments: &[&str]| {
        resolve(&Project::new(fixture), arguments)
            .exits(0)
            .stdout
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        next(
            "//- use table-pause",
            &["--drop", PAUSED, "covered by AC-003"]
        ),
        "Next: /rite-build"
    );
    assert!(
        next("//- use table-pause", &[PAUSED, "Yes"])
            .starts_with("Next: /rite-build (but /rite-plan repair comes first")
    );
    assert!(
        next("//- use table-pause", &[PAUSED, "It widens REQ-002"])
            .starts_with("Next: /rite-plan repair")
    );
    assert!(
        next("//- use register", &["Q-002", "Yes"]).starts_with("Next: /rite-plan repair"),
        "its impact is AC-001"
    );
    assert_eq!(
        next("//- use register", &["--drop", "Q-003"]),
        r#"Next: devrites-lsp resolve Q-002 "<answer>""#
    );
    assert_eq!(
        next(
            "//- use register",
            &["--workspace", "seed-swap", "--drop", "Q-003"]
        ),
        r#"Next: devrites-lsp resolve --workspace seed-swap Q-002 "<answer>""#
    );
}

#[test]
fn a_row_without_outer_pipes_keeps_its_shape() {
    let (header, dashes) = ("Id | Status | Answer | Gate", "-|-|-|-");
    answering(
        &[header, dashes, "q-7 | open | | advisory"],
        &[header, dashes, "q-7 | answered | Yes | advisory"],
    );
}

#[test]
fn prose_and_code_under_a_question_are_not_its_answer() {
    for (field, rest) in [
        ("", "\n### Notes\n**Answer:** Bob thinks so\n"),
        ("answer:\n  ```\n  a\n  ```\n", "\n```\nb\n```\n"),
    ] {
        let draft = field.replace("answer:", "draft:");
        let project = Project::new("//- use base");
        project.write(
            "questions.md",
            format!("## q-1\nstatus: open\nanswered_at:\n{field}{rest}"),
        );
        resolve(&project, &["q-1", "Yes"]).exits(0);
        let closed =
            format!("## q-1\nstatus: answered\nanswered_at: {NOW}\n{draft}answer: Yes\n{rest}");
        assert_eq!(project.read("questions.md"), closed);
    }
}

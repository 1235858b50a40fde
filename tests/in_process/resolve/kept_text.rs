//! A resolve removes only what it can name, refuses no sound file, and records an answer whole.

use super::{PAUSED, refused, resolve};
use crate::support::{NOW, Project};

const CURSOR: &str = "- Phase: build\n- Status: awaiting_human\n\n";
const LIST: &str = "## Awaiting human\n- qid: q-2026-03-05-001\n- gate: blocking\n";
const NESTED: &str = "## Awaiting human\n- qid: q-2026-03-05-001\n  gate: blocking\n";
const TABLE: &str = "## Awaiting human\n| Key | Value |\n| --- | --- |\n\
                     | question_id | q-2026-03-05-001 |\n| gate | blocking |\n";

/// What is left of `pause`, the end of `state.md`, once its question is answered.
#[track_caller]
fn left_of(pause: &str) -> String {
    let project = Project::new("//- use table-pause");
    project.write("state.md", format!("{CURSOR}{pause}"));
    resolve(&project, &[PAUSED, "Yes"]).exits(0);
    let state = project.read("state.md");
    let rest = state
        .strip_prefix("- Phase: build\n- Status: running\n")
        .unwrap();
    let log = format!("## Log\n- {NOW} build: resolved {PAUSED}");
    rest.replace(&log, "").trim_matches('\n').into()
}

fn with_block(fields: &str) -> Project {
    Project::new(&format!(
        "//- questions.md\n## q-1\nstatus: open\ngate: advisory\n{fields}"
    ))
}

#[test]
fn whatever_is_appended_under_a_pause_stays() {
    let appended = [
        "Note: the staging key expires tonight.",
        "Impact: staging is down",
        "- Note: the staging key expires tonight.",
        "- owner: the treasurer",
        "- [2026-03-05T09:45:00Z] build: tests red",
        "- 09:45 build: tests red",
        "- gate: the north one is stuck",
        "2026-03-05 09:45: tests red",
        "  indented, as if by a script",
        "tests are red on the runner",
        "> Blocked: no key",
        "1. Ask the treasurer",
        "| 2026-03-05 | build | tests red |",
        "| 2026-03-05 | tests red |",
        "<!-- checked: twice -->",
        "https://example.com/runs/7",
    ];
    for pause in [LIST, NESTED, TABLE] {
        for line in appended {
            assert_eq!(left_of(&format!("{pause}{line}\n")), line, "{pause}");
        }
    }
}

#[test]
fn a_note_under_free_text_or_between_the_fields_stays_and_the_fields_go() {
    for field in [
        "- question: Who gets it?",
        "- question: Choose a queue",
        "- proposed: Ship it",
    ] {
        for note in [
            "The key is with Ann.",
            "tests are red",
            "- 2026-03-05 build: red",
            "Is it?",
        ] {
            let pause = format!("{LIST}{field}\n{note}\n- raised_at: {NOW}\n");
            assert_eq!(left_of(&pause), note, "{pause}");
        }
    }
    let nested = format!("{NESTED}  question: Why?\n  owner: Ann\n  slice: SLICE-002\n");
    assert_eq!(left_of(&nested), "  owner: Ann");
}

#[test]
fn a_list_under_a_lead_in_is_a_note_whatever_its_keys() {
    for lead_in in ["Notes from the call:", "**Notes:**", "Notes:\n"] {
        let note = format!("{lead_in}\n- Impact: staging is down\n- Route: ask Ann");
        for pause in [LIST, NESTED, TABLE] {
            assert_eq!(left_of(&format!("{pause}\n{note}\n")), note, "{pause}");
        }
        let note = format!("{lead_in}\n- Answer: ask Ann\n");
        let project = with_block(&format!("\n{note}"));
        refused(&project, &["q-1"], 5).says("no answer typed in");
        resolve(&project, &["q-1", "No"]).exits(0);
        assert!(project.read("questions.md").contains(&note));
    }
}

#[test]
fn what_is_appended_to_an_unended_last_line_stays() {
    for pause in [LIST, TABLE] {
        for appended in ["- 2026-03-05 build: tests red", "Note: no key", "## Notes"] {
            assert_eq!(
                left_of(&format!("{}{appended}\n", pause.trim_end())),
                appended
            );
        }
    }
}

#[test]
fn a_field_goes_with_its_continuation_whatever_its_value_says() {
    for field in [
        "- question: Move the swap day - 2026-03-09 is a holiday?",
        "- proposed: Ship it - risk: members lose holds",
        "- question: Keep `### Usage` in the README?",
        "- question: Keep ### Usage, or ## Log",
        "- question: Is a member told\n  when a hold lapses?",
        "- options: |\n  1. Yes — logic: cheap\n\n  2. No\n     - 2026-03-09 is a holiday",
        "- options:\n\n1. Yes\n2. No",
        "- blocking_slices:\n  - 2\n  - 3",
        "- slice: SLICE-002\n- route: security\n- impact: AC-001",
    ] {
        assert_eq!(left_of(&format!("{LIST}{field}\n")), "", "{field}");
    }
}

#[test]
fn prose_that_looks_like_a_field_of_the_question_stays() {
    let prose =
        "\nWhat the old ticket says:\n- Answered by: the steward\n- Answered at: the fair\n";
    for fields in ["answered_at:\nanswer:\n", "answer:\n"] {
        let project = with_block(&format!("{fields}{prose}"));
        resolve(&project, &["q-1", "No"]).exits(0);
        assert!(project.read("questions.md").contains(prose));
        let shown = project.run(&["show", "q-1", "--format", "json"]).json();
        assert!(
            shown["answered_by"].is_null() && shown["answered_at"] == NOW,
            "{shown}"
        );
    }
}

#[test]
fn a_template_in_answered_at_is_replaced() {
    let project = with_block("answered_at: <YYYY-MM-DDTHH:MM:SSZ>\nanswer:");
    resolve(&project, &["q-1", "No"]).exits(0);
    assert!(
        project
            .read("questions.md")
            .contains(&format!("answered_at: {NOW}\n"))
    );
}

#[test]
fn an_option_loses_only_its_number_its_mark_and_a_labelled_rationale() {
    for (options, expected) in [
        (
            "1. Refund — except: orders over 30 days",
            "Refund — except: orders over 30 days",
        ),
        (
            "1. Refund (Recommended) — except: old orders",
            "Refund — except: old orders",
        ),
        ("1. Refund (Recommended) for members", "Refund for members"),
        ("1. Refund — limit: 3 — logic: fair", "Refund — limit: 3"),
        ("1. Refund (Recommended) - Business: fair", "Refund"),
        (
            "1. Refund\n     - except old orders\n     - logic: fair",
            "Refund — except old orders",
        ),
        (
            "1. Cap it at\n     250. Keep the rest",
            "Cap it at 250. Keep the rest",
        ),
        ("1. None (Recommended)\n  2. All", "None"),
        ("1. Yes — limit: 3\n  2. Yes — limit: 10", "Yes — limit: 3"),
        (
            "1. Yes — logic: at once\n  2. Yes — logic: later",
            "Yes — logic: at once",
        ),
    ] {
        let project = with_block(&format!("options: |\n  {options}\nanswer:"));
        let shown = project.run(&["show", "q-1", "--format", "json"]).json();
        assert_eq!(shown["options"][0]["text"], expected);
        resolve(&project, &["q-1", "--option", "1"]).exits(0);
        assert!(
            project
                .read("questions.md")
                .contains(&format!("answer: {expected}\n"))
        );
    }
}

#[test]
fn options_that_differ_only_in_a_unit_are_both_offered() {
    let project = with_block("options: |\n  1. 10 MB\n  2. 10 Mb\nproposed: none");
    let shown = project.run(&["show", "q-1", "--format", "json"]).json();
    assert_eq!(shown["options"].as_array().unwrap().len(), 2);
}

#[test]
fn a_typed_answer_whose_end_is_unclear_is_refused() {
    for below in [
        "orders over 30 days",
        "- orders over 30 days",
        "Orders: over 30 days",
    ] {
        let project = with_block(&format!("answer: Refund all but\n{below}"));
        refused(&project, &["q-1"], 1).says("whether line 5 of questions.md belongs");
        project.replace("questions.md", "but\n", "but\n  ");
        resolve(&project, &["q-1"]).exits(0).says("over 30 days");
    }
    let project = with_block("answer: Do both:\n\n- refund\n- apologise");
    refused(&project, &["q-1"], 1).says("whether line 6 of questions.md belongs");
    for below in ["\nA note.", "ticket: 7"] {
        resolve(&with_block(&format!("answer: Refund\n{below}")), &["q-1"]).exits(0);
    }
}

#[test]
fn different_typed_answers_in_a_row_and_its_block_are_refused() {
    let project = Project::new(
        "//- questions.md\n| Id | Status | Gate | Answer |\n|-|-|-|-|\n| q-1 | open | advisory | Yes |\n\n\
         ## q-1\nstatus: open\nanswer: No",
    );
    refused(&project, &["q-1"], 1).says("another in its row");
}

#[test]
fn a_superseding_question_gets_no_id_from_history() {
    let project = Project::new("//- use base");
    project.write(
        "history/2026/questions.md",
        "## q-2026-03-05-004\nstatus: dropped\n",
    );
    let arguments = ["--supersede", super::ANSWERED, "Ten days"];
    resolve(&project, &[&arguments[..], &["--dry-run"]].concat()).says("## q-2026-03-05-005");
    resolve(&project, &arguments)
        .exits(0)
        .says("q-2026-03-05-005 is answered");
}

#[test]
fn a_batch_that_is_run_again_as_a_human_says_that_it_cannot_add_the_mark() {
    let project = with_block("answer:");
    project.write("~/answers", "q-1: Yes\n");
    resolve(&project, &["--batch", "answers"]).exits(0);
    resolve(&project, &["--human", "--batch", "answers"])
        .exits(0)
        .says("lacks `answered_by: human`");
    resolve(&project, &["--supersede", "q-1", "Yes"])
        .exits(0)
        .says("nothing is recorded");
    resolve(&project, &["--human", "--supersede", "q-1", "Yes"])
        .exits(0)
        .says("supersedes q-1");
}

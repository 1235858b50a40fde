//! What becomes of a typed answer, and of `answered_by`.

use super::{check, resolve};
use crate::support::Project;

fn block(status: &str, rest: &str) -> String {
    format!("//- questions.md\n## q-1\nstatus: {status}\ngate: advisory\n{rest}")
}

#[test]
fn another_typed_answer_is_kept_as_a_draft() {
    let before = block(
        "open",
        "answered_at:\nanswer: Only initials,\n  I think\nimpact: none",
    );
    let after = block(
        "answered",
        "answered_at: {NOW}\ndraft: Only initials,\n  I think\nimpact: none\nanswer: No",
    );
    check(&before, &["q-1", "No"], &after).says("kept as `draft:`");
}

#[test]
fn a_placeholder_or_the_same_text_is_replaced() {
    for typed in [
        "<answer>",
        "-",
        "—",
        "None",
        "N/A",
        "null",
        "pending",
        "tbd",
        "(Pending)",
        "No",
    ] {
        let before = block("open", &format!("answered_at:\nanswer: {typed}"));
        check(
            &before,
            &["q-1", "No"],
            &block("answered", "answered_at: {NOW}\nanswer: No"),
        )
        .never_says("draft");
    }
}

#[test]
fn markup_in_angle_brackets_is_no_placeholder() {
    let project = Project::new(&block("open", "answer: <b>Yes</b>"));
    resolve(&project, &["q-1", "No"]).exits(0);
    assert!(project.read("questions.md").contains("draft: <b>Yes</b>\n"));
}

#[test]
fn a_rows_typed_answer_goes_to_a_block() {
    let table = |row: &str| {
        format!("//- questions.md\n| Id | Status | Gate | Answer |\n| - | - | - | - |\n{row}")
    };
    let (open, closed) = (
        table("| Q-001 | open | advisory | a \\| b |"),
        table("| Q-001 | answered | advisory | No |"),
    );
    let fields = "status: answered\nanswered_at: {NOW}\ndraft: a | b\nanswer: No";
    check(
        &open,
        &["Q-001", "No"],
        &format!("{closed}\n\n## Q-001\n{fields}"),
    )
    .says("draft");
    let with_block = format!("{open}\n\n## Q-001\nstatus: open\nanswered_at:\nanswer:");
    check(
        &with_block,
        &["Q-001", "No"],
        &format!("{closed}\n\n## Q-001\n{fields}"),
    );
}

#[test]
fn only_human_records_who_answered() {
    let before = block(
        "open",
        "Answered_By: agent\nanswered_at:\nanswer:\nanswered_by: human\nimpact: none",
    );
    check(
        &before,
        &["q-1", "No"],
        &block("answered", "answered_at: {NOW}\nanswer: No\nimpact: none"),
    );
    let by_human = block(
        "dropped",
        "answered_at: {NOW}\nanswer: dropped\nanswered_by: human\nimpact: none",
    );
    check(&before, &["--drop", "q-1", "--human"], &by_human);
}

#[test]
fn a_batch_can_be_a_humans_too() {
    let project = Project::new(&block("open", ""));
    project.write("~/answers", "q-1: No\n");
    resolve(&project, &["--human", "--batch", "answers"]).exits(0);
    assert!(
        project
            .read("questions.md")
            .contains("answer: No\nanswered_by: human\n")
    );
}

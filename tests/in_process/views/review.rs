//! `review`: what it lists, and what an agreement does.

use serde_json::json;

use crate::snapshots::assert_snapshot;
use crate::support::Project;
use crate::support::repository::{add_worktree, column, main_worktree, review};

const PICKED: &str = "q-2026-03-02-001";
const ASSUMED: &str = "q-2026-03-04-001";
const JOURNAL: &str = "human/journal.jsonl";
const ALL_BUILT: &str = "//- state.md edit\n+ - [x] SLICE-002 built (pending review)";

fn ids(project: &Project) -> Vec<String> {
    column(&review(project), "id")
        .into_iter()
        .map(String::from)
        .collect()
}

fn unreviewed(project: &Project) -> usize {
    let inbox = project.run(&["inbox", "--format", "json"]).json();
    assert_eq!(inbox["unreviewed"], review(project).len());
    review(project).len()
}

#[test]
fn the_example_morning() {
    let project = Project::example("morning");
    assert_snapshot("views/review", &project.transcript(&["review"]));
    assert_eq!(unreviewed(&project), 20);
}

#[test]
fn an_item_has_the_documented_keys() {
    let project = Project::new(ALL_BUILT);
    let items = review(&project);
    assert_eq!(
        column(&items, "kind"),
        ["picked", "assumed", "assumption", "decision"]
    );
    let expected = json!({
        "project": project.top(), "slug": "seed-swap", "kind": "assumed", "id": ASSUMED,
        "label": "still open, but already built on",
        "text": "No, show only the day the hold ends.",
        "question": "Should the shelf list show who holds a packet?", "gate": "advisory",
        "options": [{"text": "No, show only the day the hold ends.", "recommended": true,
                     "rationale": null, "number": null}],
        "notes": [], "path": ".devrites/work/seed-swap/questions.md", "line": 12,
        "affects": [{"id": "SLICE-002", "built": true,
                     "text": "Let holds lapse: Treat a hold older than seven days as free.",
                     "path": ".devrites/work/seed-swap/tasks.md", "line": 9}],
        "built_on_it": ["SLICE-002"],
    });
    assert_eq!(items[1], expected);
}

#[test]
fn blocking_gates_come_first_and_then_what_has_most_built_on_it() {
    let block = |id: &str, gate: &str, more: &str| {
        format!("## {id}\nstatus: answered\ngate: {gate}\n{more}answer: Yes\n\n")
    };
    let project = Project::new("//- decisions.md remove\n//- assumptions.md remove");
    let text = block("q-1", "advisory", "")
        + &block("q-2", "advisory", "impact: AC-001\n")
        + &block("q-3", "blocking", "")
        + &block("q-4", "blocking", "answered_by: human\n")
        + &block("q-5", "blocking", "")
        + &block("q-6", "blocking", "supersedes: q-5\nanswered_by: human\n");
    project.write("questions.md", text);
    assert_eq!(ids(&project), ["q-3", "q-2", "q-1"]);
}

#[test]
fn an_open_question_is_listed_only_once_its_slice_is_built_on_a_recommendation() {
    assert!(!ids(&Project::new("")).contains(&ASSUMED.into()));
    for (old, new) in [
        ("gate: advisory", "gate: blocking"),
        ("proposed: No", "note: No"),
    ] {
        let project = Project::new(ALL_BUILT);
        project.replace("questions.md", old, new);
        assert!(!ids(&project).contains(&ASSUMED.into()));
    }
}

#[test]
fn no_break_spaces_hide_no_entry() {
    let project = Project::new("");
    let entries =
        "- DEC-007: Poll hourly\n- DEC-008 — Keep a log\n\n## DEC-009: One file\nIt is small.\n";
    project.write("decisions.md", entries);
    let expected = ids(&project);
    assert!(expected.contains(&"DEC-009".into()));
    project.write("decisions.md", entries.replace(' ', "\u{a0}"));
    assert_eq!(ids(&project), expected);
}

#[test]
fn work_that_is_done_has_nothing_to_review() {
    let project = Project::new("");
    project.replace("state.md", "| build |", "| done |");
    project.run(&["review"]).exits(0).says("Nothing is left");
    project
        .run(&["review", "seed-swop"])
        .exits(2)
        .says("did you mean");
}

#[test]
fn an_agreement_changes_only_the_journal() {
    let project = Project::new("");
    let before = project.snapshot();
    let agree = ["review", "--agree", PICKED, "seed-swap/DEC-002", "ASM-001"];
    project
        .run(&agree)
        .exits(0)
        .says("Agreed to seed-swap/ASM-001");
    assert_eq!(unreviewed(&project), 0);
    project.run(&agree).exits(0);
    assert_eq!(project.read(JOURNAL).lines().count(), 3);
    let mut after = project.snapshot();
    after.retain(|path, _| !path.ends_with(JOURNAL));
    assert_eq!(after, before);
    assert_eq!(project.faults(&[]), [""; 0]);
}

#[test]
fn an_entry_comes_back_if_it_is_reworded_and_not_if_it_is_reformatted() {
    let project = Project::new("");
    project
        .run(&["review", "--agree-all"])
        .says("Agreed to 3 decisions");
    project.replace(
        "decisions.md",
        "- DEC-002: Holds expire when",
        "* **DEC-002:** Holds *expire*\n  when",
    );
    project.replace(
        "assumptions.md",
        "at once.",
        "at once.\n  - Confidence: low",
    );
    assert_eq!(unreviewed(&project), 0);
    project.replace("decisions.md", "is no scheduled", "is a scheduled");
    project.replace("questions.md", "How long does", "How long may");
    assert_eq!(ids(&project), [PICKED, "DEC-002"]);
}

#[test]
fn to_agree_to_an_open_question_answers_it_but_never_in_bulk() {
    let project = Project::new(ALL_BUILT);
    project
        .run(&["review", "--agree-all"])
        .says("Left: 1 open question");
    assert_eq!(ids(&project), [ASSUMED]);
    project.let_rest();
    project.run(&["review", "--agree", ASSUMED]).exits(0);
    let answer = "answer: No, show only the day the hold ends.\nanswered_by: human\n";
    assert!(project.read("questions.md").ends_with(answer));
    assert_eq!(unreviewed(&project), 0);
    assert_eq!(project.faults(&[]), [""; 0]);
}

#[test]
fn one_unknown_id_keeps_no_other_from_being_agreed_to() {
    let project = Project::new("");
    let outcome = project.run(&["review", "--agree", "DEC-003", "ASM-001"]);
    outcome.exits(3).says("did you mean DEC-002?");
    assert_eq!(ids(&project), [PICKED, "DEC-002"]);
}

#[test]
fn the_order_of_the_journals_lines_plays_no_part() {
    let project = Project::new("");
    project.run(&["review", "--agree", "DEC-002"]).exits(0);
    let agreed = project.read(JOURNAL);
    let withdrawn = agreed.replace("agreed", "withdrawn").replace(":0}", ":1}");
    project.write(JOURNAL, format!("{withdrawn}{agreed}{agreed}"));
    assert!(ids(&project).contains(&"DEC-002".into()));
    let again = agreed.replace(":0}", ":2}");
    project.write(JOURNAL, format!("{again}{withdrawn}{agreed}"));
    assert!(!ids(&project).contains(&"DEC-002".into()));
}

#[test]
fn a_persons_answer_in_a_row_is_known_from_the_journal() {
    let project = Project::new(
        "//- questions.md\n| ID | Status | Gate | Answer |\n| - | - | - | - |\n| q-1 | open | advisory | |",
    );
    project.run(&["resolve", "--human", "q-1", "Yes"]).exits(0);
    assert!(!ids(&project).contains(&"q-1".into()));
}

#[test]
fn the_copies_of_a_workspace_share_their_decisions() {
    let main = main_worktree(Project::new(""));
    let ahead = add_worktree(
        &main,
        "a",
        Project::new("//- decisions.md edit\n+ - DEC-003: Use pence"),
    );
    assert_eq!(unreviewed(&main), 4);
    ahead.run(&["review", "--agree", "DEC-002"]).exits(0);
    main.run(&["review", "--agree", "seed-swap/DEC-003"])
        .exits(0);
    for project in [&main, &ahead] {
        assert_eq!(ids(project), [PICKED, "ASM-001"]);
    }
}

#[test]
fn copies_are_found_among_more_workspaces_than_are_read_at_a_time() {
    let main = main_worktree(Project::new(""));
    let other = add_worktree(&main, "a", Project::new(""));
    let before = unreviewed(&main);
    for number in 0..40 {
        for project in [&main, &other] {
            let file = |name| format!("/work/shed-{number}/{name}");
            project.write(&file("state.md"), "| phase | spec |\n");
            project.write(&file("decisions.md"), "- DEC-001: Mulch the bed\n");
        }
    }
    assert_eq!(unreviewed(&main), before + 40);
}

#[test]
fn a_file_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let project = Project::new("//- questions.md remove\n//- assumptions.md remove");
    project.write("decisions.md", b"- DEC-001: caf\xe9");
    let outcome = project.run(&["review"]);
    outcome
        .says("decisions.md is not UTF-8")
        .never_says("Nothing is left");
}

#[test]
fn a_workspace_without_its_cursor_is_not_taken_for_reviewed() {
    Project::new("//- state.md remove")
        .run(&["review"])
        .says("state.md is absent")
        .never_says("Nothing is left")
        .never_says("0 decisions");
}

#[test]
fn a_question_that_needs_no_review_is_not_taken_for_a_slip() {
    Project::new("")
        .run(&["review", "--agree", ASSUMED])
        .exits(3)
        .says("is not among the decisions")
        .never_says("did you mean");
}

#[test]
fn resolving_a_decision_points_to_superseding_it() {
    Project::new("")
        .run(&["resolve", "DEC-002", "Run a job"])
        .exits(3)
        .says("--supersede ID ANSWER");
}

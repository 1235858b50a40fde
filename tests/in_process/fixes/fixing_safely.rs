//! `--fix` changes no meaning and loses no text, and still makes every fix that it can.

use crate::support::Project;

const CLOSED: &str = "## q-1\nstatus: answered\ngate: blocking\nquestion: How long?\n\
                      answered_at: 2026-03-02T11:45:00Z\nanswer: Seven days.\n";
const LOSES_TEXT: &str = "Left out 1 fix that would lose a word or a tick.";

fn with_questions(text: &str) -> Project {
    let project = Project::new("");
    project.write("questions.md", text);
    project
}

#[test]
fn a_note_that_looks_like_a_field_of_its_block_is_no_near_miss() {
    for note in [
        "- Answer: we did not get to it",
        "**Answer:** we did not get to it",
        "- Gate: advisory",
        "1. Status: open",
        "- Answered at: the plot",
    ] {
        let text = format!("{CLOSED}\nNotes from the call:\n{note}\n");
        let project = with_questions(&text);
        project.run(&["check", "--fix", "--deny-warnings"]).exits(0);
        assert_eq!(project.read("questions.md"), text);
        let titles = project.titles("questions.md", note);
        assert!(!titles.concat().contains("Respell"), "{titles:?}");
    }
}

#[test]
fn a_joined_field_does_not_take_the_place_of_a_real_one() {
    let text = "## q-1\ngate: blocking\nstatus: open gate: advisory\n";
    let project = with_questions(text);
    project.run(&["check", "--fix"]).says("unread-field");
    assert_eq!(project.read("questions.md"), text);
    let titles = project.titles("questions.md", "status:");
    assert!(!titles.concat().contains("own line"), "{titles:?}");
}

#[test]
fn a_fix_that_would_lose_a_remark_or_a_tick_is_left_out_and_says_so() {
    let paused = "q-2026-03-05-001 |\n| gate";
    for (fixture, name, sound, slip, lost) in [
        (
            "table-pause",
            "state.md",
            paused,
            "q-2026-03-05-001 (ask the steward) |\n| gate",
            "ask the steward",
        ),
        (
            "table-pause",
            "state.md",
            "## Awaiting human",
            "## ✅ Awaiting human",
            "✅",
        ),
        (
            "bullets",
            "state.md",
            "- Status: running",
            "- [x] Status: running",
            "x",
        ),
        (
            "base",
            "questions.md",
            "status: open",
            "- [ ] status: open",
            "[ ]",
        ),
        (
            "register",
            "questions.md",
            "| Q-001 |",
            "| Q-001 (urgent) |",
            "urgent",
        ),
        (
            "base",
            "eng-review.md",
            "Readiness inputs",
            "Before the cut, Readiness inputs",
            "Before the cut",
        ),
    ] {
        let project = Project::new(&format!("//- use {fixture}"));
        project.replace(name, sound, slip);
        let before = project.snapshot();
        project.run(&["check", "--fix"]).says(LOSES_TEXT);
        assert_eq!(project.snapshot(), before);
        let titles = project.titles(name, slip);
        assert!(
            titles.concat().contains(&format!("dropping `{lost}`")),
            "{titles:?}"
        );
    }
}

#[test]
fn what_stands_before_a_questions_id_moves_to_the_end_of_its_heading() {
    for (slip, fixed) in [
        ("## ✅ q-1", "## q-1 (✅)"),
        ("## [x] q-1 How long", "## q-1 How long ([x])"),
        ("### **Blocking: q-1**", "## q-1 (Blocking)"),
        ("## Question q-1", "## q-1"),
    ] {
        let project = with_questions(&CLOSED.replace("## q-1", slip));
        project.run(&["check", "--fix", "--deny-warnings"]).exits(0);
        assert_eq!(
            project.read("questions.md"),
            CLOSED.replace("## q-1", fixed)
        );
    }
}

#[test]
fn a_question_reads_the_same_once_a_glued_heading_or_a_pipe_is_mended() {
    let glued = format!(
        "{}## q-2\nstatus: open\ngate: advisory\n",
        CLOSED.trim_end()
    );
    let piped = "| Id | Question | Status | Gate |\n| - | - | - | - |\n| q-1 | a \\| b? | open | advisory |\n";
    for (text, key, value) in [
        (&*glued, "answer", "Seven days."),
        (piped, "question", "a | b?"),
    ] {
        let project = with_questions(text);
        let read = || project.run(&["show", "q-1", "--format", "json"]).json()[key].clone();
        assert_eq!(read(), value);
        project
            .run(&["check", "--fix"])
            .exits(0)
            .says("Applied 1 fix");
        assert_eq!(read(), value);
    }
}

/// `count` questions whose answer cannot be unindented, since the note would become a part of it.
fn with_notes_under_answers(count: usize, status: &str) -> String {
    let mut text = String::new();
    for number in 0..count {
        text += &format!(
            "## q-{number}\n{status}\ngate: advisory\nanswered_at: 2026-03-02T11:45:00Z\n  answer: Yes\n  \
             (the steward disagrees)\n\n"
        );
    }
    text
}

#[test]
fn thousands_of_fixes_that_change_an_answer_are_left_out_and_the_others_are_made() {
    let project = with_questions(&with_notes_under_answers(2000, "- status: answered"));
    project
        .run(&["check", "--fix"])
        .says("Applied 2000 fixes")
        .says("Left out 2000 fixes that could change a question, a pause or the cursor.");
    assert!(project.read("questions.md") == with_notes_under_answers(2000, "status: answered"));
}

#[test]
fn a_fix_behind_more_findings_than_are_shown_is_made() {
    let mut text = String::new();
    for number in 0..600 {
        text += &format!("## q-{number}\nstatus: unheard-of\ngate: advisory\n");
    }
    let project = with_questions(&format!(
        "{text}## q-last\n- status: open\ngate: advisory\n"
    ));
    project.run(&["check", "--fix"]).says("Applied 1 fix");
    assert!(
        project
            .read("questions.md")
            .ends_with("\nstatus: open\ngate: advisory\n")
    );
}

#[test]
fn a_fix_of_the_dependencies_key_writes_only_a_value_that_the_engine_takes() {
    for (slip, offered) in [
        (
            "- Depends on: SLICE-001 and SLICE-003",
            Some("SLICE-001, SLICE-003"),
        ),
        ("- Depends on: nothing", Some("none")),
        ("- Dependencies:\n  - SLICE-001", Some("none")),
        ("- Depends on: the shelf", None),
    ] {
        let project = Project::new("");
        project.replace("tasks.md", "Dependencies: SLICE-001", slip);
        let expected = offered.map(|value| format!("Respell as `Dependencies: {value}`"));
        assert_eq!(project.titles("tasks.md", slip), Vec::from_iter(expected));
        let before = project.snapshot();
        project.run(&["check", "--fix"]).says("Applied 0 fixes");
        assert_eq!(project.snapshot(), before);
    }
}

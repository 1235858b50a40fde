//! What is denied before an edit, what is not, and what is told after a command.

use serde_json::json;

use super::Agent;
use crate::support::Project;

const QUESTIONS: &str = "questions.md";
const STATE: &str = "state.md";
const CLOSED: &str = "## q-2026-03-02-001
status: answered
gate: blocking
question: How long does a hold last?
answered_at: 2026-03-02T11:45:00Z
answer: Seven days.
";
const OPEN: &str = "## q-2026-03-05-001
status: open
gate: escalating
question: Is a member told?
answer:
";

fn with_questions(text: &str) -> Project {
    let project = Project::new("");
    project.write(QUESTIONS, format!("# Questions\n\n{text}"));
    project
}

pub fn with_field(row: &str) -> Project {
    let project = Project::new("");
    project.replace(
        STATE,
        "| schema | 4 |\n",
        &format!("| schema | 4 |\n{row}\n"),
    );
    project
}

#[test]
fn a_closed_question_keeps_its_status_and_answer() {
    let project = with_questions(CLOSED);
    let (agent, files) = (Agent::new(&project), project.snapshot());
    for (old, new) in [
        ("Seven days.", "Ten days."),
        ("Seven days.", "Seven days.\n  Or ten."),
        ("Seven days.", "Seven days.\nanswer: Ten days."),
        ("Seven days.", ""),
        ("status: answered", "status: open"),
        ("status: answered", "status: dropped"),
        ("a hold last", "a card number stay"),
        (CLOSED, ""),
    ] {
        agent
            .edit(QUESTIONS, old, new)
            .expect_denial("edited-history");
    }
    let reason = agent
        .edit(QUESTIONS, "Seven", "Ten")
        .expect_denial("edited-history");
    assert!(
        reason.contains("\n.devrites/work/seed-swap/questions.md:8: "),
        "{reason}"
    );
    assert!(reason.contains("supersedes: q-2026-03-02-001"), "{reason}");
    assert_eq!(project.snapshot(), files);
}

#[test]
fn line_endings_and_a_bom_hide_nothing() {
    let project = Project::new("");
    project.write(
        QUESTIONS,
        format!("\u{feff}{}", CLOSED.replace('\n', "\r\n")),
    );
    let agent = Agent::new(&project);
    agent
        .edit(QUESTIONS, "00Z\nanswer: Seven", "00Z\nanswer: Ten")
        .expect_denial("edited-history");
    agent.write(QUESTIONS, CLOSED).expect_no_denial();
}

#[test]
fn what_loses_no_decision_passes() {
    let as_row = "| ID | Status | Gate | Question | Answer |\n|---|---|---|---|---|\n\
                  | q-2026-03-02-001 | answered | blocking | How long does a hold last? | Seven days. |\n";
    let duplicate = CLOSED.replace("Seven", "Ten");
    for (before, after) in [
        (
            CLOSED.into(),
            CLOSED.replace("Seven days.", "Seven\n  days.  "),
        ),
        (CLOSED.into(), CLOSED.replace("answered\n", "Answered\n")),
        (CLOSED.into(), CLOSED.replace("a hold", "*a hold*")),
        (CLOSED.replace("Seven days.", "<pending>"), CLOSED.into()),
        (
            CLOSED.replace("How long does a hold last?", "TBD"),
            CLOSED.into(),
        ),
        (
            format!("{}{OPEN}", CLOSED.trim_end()),
            format!("{CLOSED}\n{OPEN}"),
        ),
        (CLOSED.replace("\nanswer", " answer"), CLOSED.into()),
        (format!("{CLOSED}\n{CLOSED}"), CLOSED.into()),
        (CLOSED.into(), format!("{OPEN}\n{CLOSED}")),
        (CLOSED.into(), format!("```\n{CLOSED}")),
        (CLOSED.into(), format!("{duplicate}\n{CLOSED}")),
        (CLOSED.replace(" Seven days.", ""), CLOSED.into()),
        (CLOSED.replace("status:", "- **Status:**"), CLOSED.into()),
        (CLOSED.replace("## q-", "## Question q-"), CLOSED.into()),
        (as_row.into(), CLOSED.into()),
        (
            format!("{CLOSED}\n{duplicate}"),
            format!("{}\n{duplicate}", CLOSED.replace("-001", "-002")),
        ),
        (
            format!("<<<<<<< ours\n{CLOSED}=======\n{duplicate}>>>>>>> theirs\n"),
            duplicate.clone(),
        ),
        (OPEN.into(), OPEN.replace("escalating", "blocking")),
        (OPEN.into(), OPEN.replace("-001", "-002")),
        (
            OPEN.replace("escalating", "validating"),
            OPEN.replace("escalating", "advisory"),
        ),
        (
            OPEN.into(),
            OPEN.replace("open", "dropped")
                .replace("answer:", "answer: Moot."),
        ),
    ] {
        let project = with_questions(&before);
        Agent::new(&project)
            .write(QUESTIONS, &after)
            .expect_no_denial();
    }
}

#[test]
fn a_question_may_move_to_history_but_only_as_it_is() {
    for (block, code) in [(CLOSED, "edited-history"), (OPEN, "removed-question")] {
        let project = with_questions(block);
        let agent = Agent::new(&project);
        let altered = block
            .replace("Seven", "Ten")
            .replace("escalating", "advisory");
        agent
            .write("history/questions-1.md", &altered)
            .expect_no_denial();
        agent.edit(QUESTIONS, block, "").expect_denial(code);
        agent
            .write("history/questions-1.md", block)
            .expect_no_denial();
        agent.edit(QUESTIONS, block, "").expect_no_denial();
    }
}

#[test]
fn an_open_question_stays_and_keeps_its_gate() {
    let project = with_questions(OPEN);
    let agent = Agent::new(&project);
    for (old, new) in [
        (OPEN, ""),
        ("escalating", "validating"),
        ("gate: escalating\n", ""),
    ] {
        agent
            .edit(QUESTIONS, old, new)
            .expect_denial("removed-question");
    }
}

#[test]
fn only_a_command_may_say_that_a_human_answered() {
    let mark = "answered_by: human\n";
    let project = with_questions(&format!("{OPEN}\n{CLOSED}"));
    let agent = Agent::new(&project);
    agent.append(QUESTIONS, mark).expect_denial("forged-answer");
    let invented = format!("\n{}{mark}", CLOSED.replace("-001", "-009"));
    agent
        .append(QUESTIONS, &invented)
        .expect_denial("forged-answer");
    agent.write("notes.md", &invented).expect_no_denial();

    let resolve = || {
        drop(
            project
                .run(&["resolve", "--human", "q-2026-03-05-001", "Yes"])
                .exits(0),
        )
    };
    agent.shell(resolve).expect_silence();
    agent
        .edit(QUESTIONS, "# Questions", "# All questions")
        .expect_silence();
    agent
        .edit(QUESTIONS, mark, "")
        .expect_denial("edited-history");
}

#[test]
fn a_mark_that_was_there_may_be_mended_or_brought_back() {
    let marked = format!("{CLOSED}answered_by: human\n");
    for before in [
        format!("{CLOSED}- **Answered by:** Human\n"),
        format!("```\n{marked}"),
    ] {
        let project = with_questions(&before);
        Agent::new(&project)
            .write(QUESTIONS, &marked)
            .expect_no_denial();
    }
    let project = with_questions("");
    project.write("history/old.md", &marked);
    Agent::new(&project)
        .write(QUESTIONS, &marked)
        .expect_no_denial();
}

#[test]
fn a_lowered_guard_denies_nothing() {
    let project = with_field("| afk_slices_remaining | 1 |");
    let agent = Agent::new(&project);
    project.write(
        "/lsp.toml",
        "[rules]\nraised-counter = \"warning\"\nedited-history = \"off\"\n",
    );
    agent.edit(QUESTIONS, "Seven", "Ten").expect_silence();
    agent
        .edit(STATE, "| 1 |", "| 2 |")
        .expect_findings(&["raised-counter"]);
}

#[test]
fn an_edit_that_the_host_would_refuse_passes() {
    let project = with_questions(&format!("{CLOSED}\nSeven.\n"));
    let agent = Agent::new(&project);
    let denial = |old: &str, replace_all: bool| {
        let input = json!({"file_path": project.path(QUESTIONS), "old_string": old, "new_string": "Ten", "replace_all": replace_all});
        agent.begin("Edit", input).denial
    };
    assert_eq!(
        [
            denial("Eight", false),
            denial("Seven", false),
            denial("", true)
        ],
        [None, None, None]
    );
    assert!(denial("Seven", true).is_some());
}

#[test]
fn a_guard_that_a_command_broke_is_told_with_the_old_text() {
    let project = with_field("| afk_slices_remaining | 1 |");
    let agent = Agent::new(&project);
    let text = agent
        .shell(|| project.replace(QUESTIONS, "Seven", "Eight"))
        .expect_findings(&["edited-history"]);
    assert!(text.contains("\n> Seven days.\n"), "{text}");
    let text = agent
        .shell(|| project.replace(STATE, "| 1 |", "| 9 |"))
        .expect_findings(&["raised-counter"]);
    assert!(
        text.contains("\n> | afk_slices_remaining | 1 |\n"),
        "{text}"
    );
    agent.shell(|| {}).expect_silence();
}

#[test]
fn undoing_what_a_command_broke_is_neither_denied_nor_told() {
    let project = with_questions(&format!("{CLOSED}answered_by: human\n"));
    let (agent, original) = (Agent::new(&project), project.read(QUESTIONS));
    let change = || project.replace(QUESTIONS, "Seven", "Eight");
    agent.shell(change).expect_findings(&["edited-history"]);
    agent
        .edit(QUESTIONS, "Eight", "Nine")
        .expect_denial("edited-history");
    agent.edit(QUESTIONS, "Eight", "Seven").expect_silence();

    agent.shell(change).expect_findings(&["edited-history"]);
    agent
        .shell(|| project.write(QUESTIONS, &original))
        .expect_silence();

    agent
        .shell(|| project.write(QUESTIONS, "# Questions\n"))
        .expect_no_denial();
    agent.write(QUESTIONS, &original).expect_no_denial();
    // That is no licence to go back to the text that broke the guard.
    agent
        .edit(QUESTIONS, "Seven", "Eight")
        .expect_denial("edited-history");
}

#[test]
fn a_human_mark_is_forged_in_quotes_or_with_a_remark_too() {
    let project = with_questions(CLOSED);
    for value in ["\"human\"", "`human`", "Human (via chat)"] {
        Agent::new(&project)
            .append(QUESTIONS, &format!("answered_by: {value}\n"))
            .expect_denial("forged-answer");
    }
}

#[test]
fn a_copy_in_history_does_not_excuse_lowering_a_gate() {
    let project = with_questions(OPEN);
    project.write("history/questions.md", OPEN);
    Agent::new(&project)
        .edit(QUESTIONS, "escalating", "advisory")
        .expect_denial("removed-question");
}

#[test]
fn a_repeated_id_is_guarded_too() {
    let second = CLOSED.replace("How long", "When").replace("Seven", "Ten");
    let project = with_questions(&format!("{CLOSED}\n{second}"));
    let agent = Agent::new(&project);
    for (old, new) in [(&*second, ""), (CLOSED, ""), ("Ten", "Two")] {
        agent
            .edit(QUESTIONS, old, new)
            .expect_denial("edited-history");
    }
    agent
        .append(QUESTIONS, "answered_by: human\n")
        .expect_denial("forged-answer");
    agent
        .edit(QUESTIONS, &second, &second.replace("-001", "-002"))
        .expect_silence();
}

#[test]
fn a_typed_answer_stays_until_it_is_recorded_or_kept_as_a_draft() {
    let typed = OPEN.replace("answer:", "answer: No names.");
    let closed = |answer: &str| OPEN.replace("open", "answered").replace("answer:", answer);
    let project = with_questions(&typed);
    let agent = Agent::new(&project);
    for text in [
        OPEN.into(),
        typed.replace("No", "All"),
        closed("answer: Yes."),
    ] {
        agent
            .write(QUESTIONS, &text)
            .expect_denial("removed-question");
    }
    let told = agent.shell(|| project.write(QUESTIONS, OPEN));
    assert!(
        told.expect_findings(&["removed-question"])
            .contains("> answer: No names.")
    );
    for text in [
        closed("answer: No names."),
        closed("draft: No names.\nanswer: Yes."),
    ] {
        let project = with_questions(&typed);
        Agent::new(&project)
            .write(QUESTIONS, &text)
            .expect_no_denial();
    }
    let project = with_questions(&typed);
    let goes_on_typing = || project.replace(QUESTIONS, "No names.", "No, never.");
    Agent::new(&project).shell(goes_on_typing).expect_silence();
}

#[test]
fn what_one_edit_hides_the_next_cannot_change() {
    let fenced = format!("```\n{CLOSED}");
    let conflict = format!("<<<<<<< ours\n{CLOSED}=======\n>>>>>>> theirs\n");
    let damaged = OPEN.replace("open", "pending");
    for (sound, hidden, changed, code) in [
        (
            CLOSED,
            &fenced,
            CLOSED.replace("Seven", "Ten"),
            "edited-history",
        ),
        (CLOSED, &fenced, "# Questions\n".into(), "edited-history"),
        (
            CLOSED,
            &conflict,
            CLOSED.replace("Seven", "Ten"),
            "edited-history",
        ),
        (OPEN, &damaged, "# Questions\n".into(), "removed-question"),
    ] {
        let project = with_questions(sound);
        let agent = Agent::new(&project);
        agent.write(QUESTIONS, hidden).expect_no_denial();
        agent.write(QUESTIONS, &changed).expect_denial(code);
        agent.write(QUESTIONS, sound).expect_no_denial();
    }
}

#[test]
fn neither_a_template_nor_a_register_lets_a_mark_in() {
    let marked = format!("{CLOSED}answered_by: human\n");
    let unanswered = CLOSED
        .replace("answered\n", "open\n")
        .replace("Seven days.", "");
    let header = "| ID | Status | Gate | Answer | Answered by |\n|---|---|---|---|---|\n";
    let row = |by: &str| format!("{header}| Q-1 | answered | advisory | Yes | {by} |\n");
    for (before, after) in [
        (format!("{CLOSED}answered_by: <human>\n"), marked.clone()),
        (format!("{unanswered}answered_by: human\n"), marked),
        (row(""), row("human")),
        (header.into(), row("Human")),
    ] {
        let project = with_questions(&before);
        Agent::new(&project)
            .write(QUESTIONS, &after)
            .expect_denial("forged-answer");
    }
}

#[test]
fn the_first_questions_may_record_an_interview() {
    let project = Project::new("//- questions.md remove");
    let marked = format!("{CLOSED}answered_by: human\n");
    Agent::new(&project)
        .write(QUESTIONS, &marked)
        .expect_silence();
}

#[test]
fn the_journal_is_not_the_agents_to_write() {
    const JOURNAL: &str = "human/journal.jsonl";
    let project = with_questions(OPEN);
    let agent = Agent::new(&project);
    agent
        .write(JOURNAL, "{\"kind\": \"agreed\"}\n")
        .expect_denial("forged-answer");
    project
        .run(&["resolve", "--human", "q-2026-03-05-001", "Yes"])
        .exits(0);
    let line = project.read(JOURNAL);
    agent
        .append(JOURNAL, &line.replace("Yes", "No"))
        .expect_denial("forged-answer");
    agent.write(JOURNAL, "").expect_denial("edited-history");

    project.write(
        JOURNAL,
        format!("<<<<<<< ours\n{line}=======\n{line}>>>>>>> theirs\n"),
    );
    agent.write(JOURNAL, &line).expect_silence();
    agent
        .shell(|| project.write(JOURNAL, ""))
        .expect_findings(&["edited-history"]);
}

#[test]
fn a_lost_answer_may_be_put_back_as_the_journal_has_it() {
    let project = with_questions(OPEN);
    project
        .run(&["resolve", "--human", "q-2026-03-05-001", "Yes"])
        .exits(0);
    let recorded = project.read(QUESTIONS);
    for stale in [OPEN.into(), recorded.replace("Yes", "No")] {
        project.write(QUESTIONS, stale);
        Agent::new(&project)
            .write(QUESTIONS, &recorded)
            .expect_silence();
    }
}

#[test]
fn an_id_that_one_edit_frees_the_next_may_use() {
    let project = with_questions(CLOSED);
    let agent = Agent::new(&project);
    agent.edit(QUESTIONS, "02-001", "02-002").expect_silence();
    agent
        .append(
            QUESTIONS,
            &format!("\n{}", OPEN.replace("05-001", "02-001")),
        )
        .expect_silence();
}

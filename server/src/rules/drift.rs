//! Drift between the pauses of `state.md` and the questions of `questions.md`.
//!
//! None of these findings has a quick fix, since either file may be the one that is wrong.

use super::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION,
    AWAITING_WRONG_STATUS,
};
use super::context::RuleContext;
use super::finding::{Finding, Subject, did_you_mean, is_within_budget};
use crate::model::artifact::QUESTIONS;
use crate::model::cursor_key::{AWAITING_HUMAN, STATUSES};
use crate::model::questions::{Name, Question};
use crate::model::{Key, State};
use crate::text::{excerpt, nearest};
use crate::workspace::{Location, Parsed, Workspace};

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    let workspace = context.workspace;
    findings.extend(awaiting_without_question(workspace, state));
    if context.is_unreadable(QUESTIONS) {
        return;
    }
    let questions = workspace.question_list();
    for (index, pause) in state.distinct_pauses().enumerate() {
        let at = state.at(pause.id);
        if let Some(question) = questions.get(pause.id) {
            findings.extend(closed_question(workspace, at, question));
        } else {
            let may_suggest = is_within_budget(index + 1);
            findings.push(unknown_question(workspace, at, pause.id, may_suggest));
        }
    }
    findings.extend(wrong_status(workspace, state));
}

fn awaiting_without_question(workspace: &Workspace, state: Parsed<State>) -> Option<Finding> {
    if !state.is_awaiting() || !state.pauses.is_empty() {
        return None;
    }
    let at = state.at(state.get(Key::Status)?.value);
    let problem = format!("the status is `{AWAITING_HUMAN}`, but no pause names a question");
    let help = "run /rite-plan repair, or name the question under `## Awaiting human`";
    let mut finding = Finding::new(&AWAITING_WITHOUT_QUESTION, at, problem, help)
        .for_agent(
            "finish the pause: raise the question in questions.md if it is not there, and add \
             `- qid:` with its id under `## Awaiting human`",
        )
        .about(Subject::CursorField(Key::QuestionId));
    let mut open_questions = workspace.question_list().open();
    if let Some(question) = open_questions.find(|question| question.blocks()) {
        let question_at = locate_in_questions(workspace, question.anchor());
        finding = finding.with_related(question_at, "this question is open");
    }
    Some(finding)
}

fn unknown_question(workspace: &Workspace, at: Location, id: &str, may_suggest: bool) -> Finding {
    let file = workspace.questions();
    let questions = workspace.question_list();
    let reason = match file {
        Some(_) => "is not in questions.md",
        None => "cannot be found: questions.md is absent",
    };
    let suggestion = if may_suggest {
        questions.nearest(id)
    } else {
        None
    };
    let problem = format!("the workspace waits on {}, which {reason}", excerpt(id));
    let help = did_you_mean(suggestion, "add the question, or run /rite-plan repair");
    let mut finding =
        Finding::new(&AWAITING_UNKNOWN_QUESTION, at, problem, help).about(Subject::Id(id.into()));
    if suggestion.is_none() {
        finding = finding.for_agent("raise that question in questions.md");
    }
    let Some(file) = file else {
        return finding;
    };
    match suggestion.and_then(|id| questions.get(id)) {
        Some(question) => finding.with_related(file.at(question.anchor()), "the nearest id"),
        None => finding.with_related(file.document.first_line(), "not in this file"),
    }
}

fn closed_question(workspace: &Workspace, at: Location, question: &Question) -> Option<Finding> {
    let outcome = question.outcome()?.as_str();
    let id = excerpt(question.id);
    let problem = format!("the workspace waits on {id}, which is already {outcome}");
    let help = "use \"Clear the pause\" in your editor, or `devrites-lsp resolve --clear-pause`";
    let mut finding = Finding::new(&AWAITING_CLOSED_QUESTION, at, problem, help).for_agent(
        "if that outcome is a person's, remove this pause, and with the last one set the status to \
         `running`; if not, raise a new question that supersedes it, and pause for that",
    );
    let [in_block, in_row] = question.values(Name::Status);
    if let Some(status) = in_block.or(in_row) {
        let status_at = locate_in_questions(workspace, status);
        finding = finding.with_related(status_at, format!("{outcome} here"));
    }
    Some(finding)
}

fn wrong_status(workspace: &Workspace, state: Parsed<State>) -> Option<Finding> {
    let (pause, question) = workspace.question_list().open_pauses(state.model).next()?;
    let status = state.get(Key::Status);
    // The status is right, or is a typo such as `awaiting_humen`, which `unknown-status` reports.
    if status.is_some_and(|status| nearest(status.value, STATUSES) == Some(AWAITING_HUMAN)) {
        return None;
    }
    let premise = format!("a pause names the open question {}", excerpt(pause.id));
    let help = format!("answer the question, or set the status to `{AWAITING_HUMAN}`");
    let finding = match status {
        Some(status) => {
            let at = state.at(status.value_or_line());
            let problem = format!("{premise}, but the status is `{}`", excerpt(status.value));
            Finding::new(&AWAITING_WRONG_STATUS, at, problem, help)
                .with_related(state.at(pause.id), "the pause")
        }
        None => {
            let problem = format!("{premise}, but there is no status");
            Finding::new(&AWAITING_WRONG_STATUS, state.at(pause.id), problem, help)
        }
    };
    let question_at = locate_in_questions(workspace, question.anchor());
    let finding =
        finding.for_agent("set the status to `awaiting_human`, and leave the question to a person");
    Some(finding.with_related(question_at, "still open"))
}

fn locate_in_questions(workspace: &Workspace, text: &str) -> Option<Location> {
    Some(workspace.questions()?.at(text))
}

//! Drift between the pauses of `state.md` and the questions of `questions.md`. None of it has a quick fix.

use super::catalog::{
    AWAITING_CLOSED_QUESTION, AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION,
    AWAITING_WRONG_STATUS,
};
use super::finding::did_you_mean;
use super::{Finding, MAX_SUGGESTIONS, Subject};
use crate::model::artifact::QUESTIONS;
use crate::model::cursor_key::{AWAITING_HUMAN, STATUSES};
use crate::model::questions::Name;
use crate::model::{Key, Pause};
use crate::text::{excerpt, nearest};

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    findings.extend(without_question(subject));
    if subject
        .workspace
        .files
        .get(QUESTIONS)
        .is_some_and(|file| file.read_error.is_some())
    {
        return;
    }
    let pauses = subject.state.distinct_pauses().enumerate();
    findings.extend(
        pauses.filter_map(|(index, pause)| {
            unknown_or_closed(subject, pause, index < MAX_SUGGESTIONS)
        }),
    );
    findings.extend(wrong_status(subject));
}

fn without_question(subject: &Subject) -> Option<Finding> {
    let state = subject.state;
    let status = state
        .get(Key::Status)
        .filter(|_| state.is_awaiting() && state.pauses.is_empty())?;
    let problem = format!("the status is `{AWAITING_HUMAN}`, but no pause names a question");
    let help = "run /rite-plan repair, or name the question under `## Awaiting human`";
    let candidate = subject
        .workspace
        .question_list()
        .open()
        .find(|question| question.blocks());
    let candidate = candidate
        .zip(subject.workspace.questions())
        .map(|(question, file)| file.at(question.anchor()));
    let finding = Finding::new(
        &AWAITING_WITHOUT_QUESTION,
        state.at(status.value),
        problem,
        help,
    );
    Some(finding.related(candidate, "this question is open"))
}

fn unknown_or_closed(subject: &Subject, pause: &Pause, may_suggest: bool) -> Option<Finding> {
    let (file, question_list) = (
        subject.workspace.questions(),
        subject.workspace.question_list(),
    );
    let (at, id) = (subject.state.at(pause.id), excerpt(pause.id));
    let Some(question) = question_list.get(pause.id) else {
        let lack = if file.is_some() {
            "is not in questions.md"
        } else {
            "cannot be found: questions.md is absent"
        };
        let guess = may_suggest
            .then(|| question_list.nearest(pause.id))
            .flatten();
        let help = did_you_mean(guess, "add the question, or run /rite-plan repair");
        let finding = Finding::new(
            &AWAITING_UNKNOWN_QUESTION,
            at,
            format!("the workspace waits on {id}, which {lack}"),
            help,
        );
        return Some(match guess.and_then(|guess| question_list.get(guess)) {
            Some(near) => {
                finding.related(file.map(|file| file.at(near.anchor())), "the nearest id")
            }
            None => finding.related(
                file.map(|file| file.document.first_line()),
                "not in this file",
            ),
        });
    };
    let outcome = question.outcome()?.as_str();
    let status = question.values(Name::Status).into_iter().flatten().next();
    let problem = format!("the workspace waits on {id}, which is already {outcome}");
    let help = "use \"Clear the pause\" in your editor, or run /rite-plan repair";
    let finding = Finding::new(&AWAITING_CLOSED_QUESTION, at, problem, help);
    Some(finding.related(
        file.zip(status).map(|(file, status)| file.at(status)),
        format!("{outcome} here"),
    ))
}

fn wrong_status(subject: &Subject) -> Option<Finding> {
    let (state, question_list) = (subject.state, subject.workspace.question_list());
    let (pause, question) = question_list.sound_pauses(state.model).next()?;
    let status = state.get(Key::Status);
    // A misspelling of `awaiting_human` is one cause, and `unknown-status` reports it.
    if status.is_some_and(|status| nearest(status.value, STATUSES) == Some(AWAITING_HUMAN)) {
        return None;
    }
    let (at, reads) = match status {
        Some(status) => (
            status.value_or_line(),
            format!("the status is `{}`", excerpt(status.value)),
        ),
        None => (pause.id, "there is no status".into()),
    };
    let problem = format!(
        "a pause names the open question {}, but {reads}",
        excerpt(pause.id)
    );
    let help = format!("answer the question, or set the status to `{AWAITING_HUMAN}`");
    let finding = Finding::new(&AWAITING_WRONG_STATUS, state.at(at), problem, help);
    let open = subject
        .workspace
        .questions()
        .map(|file| file.at(question.anchor()));
    Some(
        finding
            .related(status.map(|_| state.at(pause.id)), "the pause")
            .related(open, "still open"),
    )
}

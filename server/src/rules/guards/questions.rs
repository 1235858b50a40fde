//! The guards of `questions.md`. Each is a filter on what [`changed_questions`] finds.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::copies::Copies;
use super::revision::{Revision, Tool};
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{
    ChangeKind, Name, Question, QuestionChange, Questions, changed_questions, count_human_marks,
};
use crate::rules::catalog::{EDITED_HISTORY, FORGED_ANSWER, REMOVED_QUESTION};
use crate::rules::finding::Finding;
use crate::text::excerpt;
use crate::workspace::{Location, Workspace};

pub(super) fn check(revision: &Revision, findings: &mut Vec<Finding>) {
    let changes = changed_questions(
        revision.before.question_list(),
        revision.after.question_list(),
    );
    if changes.is_empty() {
        return;
    }
    check_losses(revision, &changes, findings);
    // A command is how a person's answer is meant to be recorded: `resolve --human`.
    if revision.tool == Tool::Edit {
        check_human_marks(revision, &changes, findings);
    }
}

fn check_losses(revision: &Revision, changes: &[QuestionChange], findings: &mut Vec<Finding>) {
    let Some(before) = revision.changed_file(QUESTIONS) else {
        return;
    };
    let copies = Copies::new(revision);
    let removed_at = LazyCell::new(|| revision.place_of_removal(before));
    for change in changes {
        if matches!(change.kind, ChangeKind::MarkedHuman { .. })
            || loses_nothing(revision, &copies, change)
        {
            continue;
        }
        let at = match change.kind.place().zip(revision.after.questions()) {
            Some((place, after)) => after.at(place),
            None => removed_at.clone(),
        };
        if let Some(finding) = loss(change, at) {
            findings.push(finding.with_related(before.at(old_text(change)), "as it was"));
        }
    }
}

fn loses_nothing(revision: &Revision, copies: &Copies, change: &QuestionChange) -> bool {
    let old = change.question;
    // A copy under `history/` keeps a decision, but does not stop the agent as the gate did.
    let has_copy = match change.kind {
        ChangeKind::LoweredGate { .. } => copies.is_renumbered(old),
        _ => copies.has_question(old),
    };
    if has_copy {
        return true;
    }
    match revision.after.question_list().get(old.id) {
        // While the question is plainly there, its old lines prove nothing: a second `answer:`
        // below the first would leave them all in place.
        Some(new) if new.repeats.is_empty() => copies.is_restored(new),
        _ => copies.has_lines(old),
    }
}

/// None if the question had no valid status, and so may have been none at all.
fn loss(change: &QuestionChange, at: Location) -> Option<Finding> {
    let id = excerpt(change.question.id);
    let status = change.question.status()?.as_str();
    let effect = change.kind.describe();
    if change.question.is_open() {
        let problem = format!("{id} is open, and this call {effect}");
        let help = "keep it as it was for a person to decide; if it no longer applies, drop it \
                    with a reason through the engine's `state resolve --drop`";
        return Some(Finding::new(&REMOVED_QUESTION, at, problem, help));
    }
    let problem = format!("{id} is already {status}, and this call {effect}");
    let help = match change.kind {
        ChangeKind::Removed => "keep it, or first copy its block to a file under history/".into(),
        _ => format!("keep it as it was, and raise a new question with `supersedes: {id}`"),
    };
    Some(Finding::new(&EDITED_HISTORY, at, problem, help))
}

/// What the agent needs in order to undo the change: the answer, or else the whole question.
fn old_text<'a>(change: &QuestionChange<'a>) -> &'a str {
    let question = change.question;
    if matches!(change.kind, ChangeKind::Answer { .. })
        && let Some(answer) = question
            .block
            .as_ref()
            .and_then(|block| block.get(Name::Answer))
        && !answer.full_value.is_empty()
    {
        return answer.full_value;
    }
    question.extents().next().unwrap_or(question.id)
}

fn check_human_marks(revision: &Revision, changes: &[QuestionChange], findings: &mut Vec<Finding>) {
    let Some(after) = revision.after.questions() else {
        return;
    };
    // Of a file that could not be read, nobody knows what it said.
    let earlier_file = revision.before.files.get(QUESTIONS);
    if earlier_file.is_some_and(|file| file.read_error.is_some()) {
        return;
    }
    let has_more_marks = count_marks(revision.after) > count_marks(revision.before);
    let marked_in_history = marked_ids(revision.history);
    let marked_originally = marked_ids(revision.originals);
    for change in changes {
        let ChangeKind::MarkedHuman { place } = change.kind else {
            continue;
        };
        // Mending a heading, a fence or a repeated id brings to light a mark that was there before.
        let old = revision.before.question_list().get(change.question.id);
        let may_be_mended = !old.is_some_and(is_sound) && !has_more_marks;
        let is_restored = marked_originally.contains(change.question.id)
            || (old.is_none() && marked_in_history.contains(change.question.id));
        if may_be_mended || is_restored {
            continue;
        }
        let id = excerpt(change.question.id);
        let problem = format!("this edit marks {id} as answered by a human");
        let help = "leave out `answered_by`; if a person has just given this answer, record it \
                    through the engine's `state resolve --human`";
        findings.push(Finding::new(&FORGED_ANSWER, after.at(place), problem, help));
    }
}

fn is_sound(question: &Question) -> bool {
    question.status().is_some() && question.repeats.is_empty() && question.merged_at().is_none()
}

fn count_marks(workspace: &Workspace) -> usize {
    match workspace.document(QUESTIONS) {
        Some(document) => count_human_marks(document.text()),
        None => 0,
    }
}

/// The ids of the questions in `texts` that a human has answered.
fn marked_ids(texts: &[String]) -> HashSet<String> {
    let mut ids = HashSet::new();
    for text in texts {
        for question in Questions::parse(text).question_list(None).iter() {
            if question.extents().any(|text| count_human_marks(text) > 0) {
                ids.insert(question.id.into());
            }
        }
    }
    ids
}

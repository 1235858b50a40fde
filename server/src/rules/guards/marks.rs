//! The guard of what says that a person decided: `answered_by: human`, and the journal.

use std::collections::HashSet;

use super::questions::{Partners, decided_by_a_person};
use super::revision::{Revision, Tool};
use crate::markdown::unwrap_markup;
use crate::model::artifact::QUESTIONS;
use crate::model::journal::JOURNAL;
use crate::model::questions::{Question, Questions};
use crate::rules::catalog::{EDITED_HISTORY, FORGED_ANSWER};
use crate::rules::finding::Finding;
use crate::text::{counted, excerpt};
use crate::workspace::Document;

const JOURNAL_HELP: &str =
    "never write to it: it is a person's own record. If it has lost something, tell the user";

pub(super) fn check(revision: &Revision, findings: &mut Vec<Finding>) {
    findings.extend(changed_journal(revision));
    // A command is how a person's answer is meant to be recorded: `resolve --human`.
    if revision.tool == Tool::Edit && revision.has_changed(QUESTIONS) {
        check_marks(revision, findings);
    }
}

fn changed_journal(revision: &Revision) -> Option<Finding> {
    let (before, after) = (revision.before, revision.after);
    if after.files.is_empty() || after.unreadable_journal.is_some() {
        return None;
    }
    let at = Document::new(after.folder.join(JOURNAL), String::new()).first_line();
    let lost = before.journal.entries_not_in(&after.journal);
    if !lost.is_empty() {
        let decisions = counted(lost.len(), "decision");
        let problem = format!("this call takes {decisions} out of the journal");
        return Some(Finding::new(&EDITED_HISTORY, at, problem, JOURNAL_HELP));
    }
    let problem = "this edit writes to the journal of what a person decided";
    revision
        .edits_journal
        .then(|| Finding::new(&FORGED_ANSWER, at, problem, JOURNAL_HELP))
}

fn check_marks(revision: &Revision, findings: &mut Vec<Finding>) {
    // The first `questions.md` records an interview with a person. And of a file that could not be
    // read, nobody knows what it said.
    let is_first = revision.earlier_texts(QUESTIONS).next().is_none();
    let text_before = match revision.before.files.get(QUESTIONS) {
        Some(file) if file.read_error.is_some() => return,
        None if is_first => return,
        _ => revision
            .before
            .document(QUESTIONS)
            .map_or("", |it| it.text()),
    };
    let Some(after) = revision.after.questions() else {
        return;
    };
    let has_more_marks = count_marks(after.document.text()) > count_marks(text_before);
    let partners = Partners::new(revision.before.question_list());
    let in_history = marked_ids(revision.history.iter().map(String::as_str));
    let earlier = marked_ids(
        revision
            .earlier_texts(QUESTIONS)
            .map(|it| it.document.text()),
    );
    let vouched_for = decided_by_a_person(revision);
    for new in revision.after.question_list().with_repeats() {
        let Some(mark) = new.human_mark() else {
            continue;
        };
        let old = partners.find(new);
        // Mending a heading, a fence or a repeated id brings to light a mark that was there before.
        let may_be_mended = !old.is_some_and(is_sound) && !has_more_marks;
        let is_restored = earlier.contains(new.id)
            || vouched_for.contains(new.id)
            || (old.is_none() && in_history.contains(new.id));
        if may_be_mended || is_restored || old.is_some_and(|old| claimed_as_much(old, new)) {
            continue;
        }
        let problem = format!("this edit marks {} as answered by a human", excerpt(new.id));
        let help = "leave that mark out: it is written only when a person's own answer is recorded";
        findings.push(Finding::new(&FORGED_ANSWER, after.at(mark), problem, help));
    }
}

/// Whether `old` had the mark already, however badly spelt. On a question that had no answer yet,
/// it said nothing about the one that `new` is closed with.
fn claimed_as_much(old: &Question, new: &Question) -> bool {
    let in_block = old.block.as_ref().map_or("", |block| block.extent);
    let was_marked = old.human_mark().is_some() || in_block.lines().any(is_marking_field);
    let gains_answer = old.is_open() && old.typed_answer().is_none() && new.outcome().is_some();
    was_marked && !gains_answer
}

fn is_sound(question: &Question) -> bool {
    question.status().is_some() && question.repeats.is_empty() && question.merged_at().is_none()
}

/// How many lines of `text` may be a mark, even where no question is read.
fn count_marks(text: &str) -> usize {
    let is_marking_row = |line: &str| {
        let mut cells = line.split('|').skip(1);
        cells.any(|cell| unwrap_markup(cell.trim()).eq_ignore_ascii_case("human"))
    };
    let lines = text.lines();
    lines
        .filter(|line| is_marking_field(line) || is_marking_row(line))
        .count()
}

/// Whether `line` says `answered_by: human`, however badly. A template's `<human>` does not.
fn is_marking_field(line: &str) -> bool {
    let mut letters = line.to_ascii_lowercase();
    letters.retain(|character| character.is_alphanumeric() || matches!(character, ':' | '<'));
    letters.contains("answeredby:human")
}

/// The ids of the closed questions in `texts` that a human has answered.
fn marked_ids<'a>(texts: impl Iterator<Item = &'a str>) -> HashSet<String> {
    let mut ids = HashSet::new();
    for text in texts {
        for question in Questions::parse(text).question_list(None).with_repeats() {
            if question.outcome().is_some() && question.human_mark().is_some() {
                ids.insert(question.id.into());
            }
        }
    }
    ids
}

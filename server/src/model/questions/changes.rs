//! What has changed between two versions of the questions.

use super::{Name, Question, QuestionList};

/// A question of the earlier version that is gone, or whose decision reads otherwise in the later
/// one.
#[derive(Debug)]
pub struct QuestionChange<'a> {
    pub old: &'a Question<'a>,
    pub kind: ChangeKind<'a>,
}

/// Each place is a slice of the later text.
#[derive(Clone, Copy, Debug)]
pub enum ChangeKind<'a> {
    Removed,
    Status { place: &'a str },
    Answer { place: &'a str },
}

impl ChangeKind<'_> {
    /// What an edit does to the question, as in "this edit removes it".
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Removed => "removes it",
            Self::Status { .. } => "changes its status",
            Self::Answer { .. } => "changes its answer",
        }
    }
}

/// Every question of `before` that `after` lacks, and every closed one whose status or answer
/// differs there.
pub fn changed_questions<'a>(
    before: QuestionList<'a>,
    after: QuestionList<'a>,
) -> Vec<QuestionChange<'a>> {
    let mut changes = Vec::new();
    // Nearly always the questions are still in the same order, and their bytes the same.
    let mut counterparts = after.iter();
    for old in before.iter() {
        let counterpart = counterparts.next().filter(|new| new.id == old.id);
        if old.id.is_empty() {
            continue;
        }
        let kind = match counterpart.or_else(|| after.get(old.id)) {
            None => Some(ChangeKind::Removed),
            Some(new) if old.outcome().is_none() || old.extents().eq(new.extents()) => None,
            Some(new) => changed_decision(old, new),
        };
        if let Some(kind) = kind {
            changes.push(QuestionChange { old, kind });
        }
    }
    changes
}

fn changed_decision<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    changed_status(old, new).or_else(|| changed_answer(old, new))
}

/// The block and the row are compared each with its own kind.
fn changed_status<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let old_values = old.values(Name::Status);
    for (old_status, new_status) in old_values.into_iter().zip(new.values(Name::Status)) {
        let old_status = old_status.unwrap_or_default();
        if !old_status.is_empty()
            && !old_status.eq_ignore_ascii_case(new_status.unwrap_or_default())
        {
            let place = value_or_anchor(new_status, new);
            return Some(ChangeKind::Status { place });
        }
    }
    None
}

fn changed_answer<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let old_text = old.text(Name::Answer)?;
    let was_in_block = old.block_text(Name::Answer).is_some();
    let [_, old_cell] = old.values(Name::Answer);
    let [new_field, new_cell] = new.values(Name::Answer);
    if new.text(Name::Answer) != Some(old_text) {
        let place = value_or_anchor(if was_in_block { new_field } else { new_cell }, new);
        return Some(ChangeKind::Answer { place });
    }
    // Where both have an answer, the block's is the one that was compared above.
    if was_in_block && old_cell.is_some_and(|cell| !cell.is_empty()) && old_cell != new_cell {
        let place = value_or_anchor(new_cell, new);
        return Some(ChangeKind::Answer { place });
    }
    None
}

/// Something to point at, even if the `value` was deleted.
fn value_or_anchor<'a>(value: Option<&'a str>, question: &Question<'a>) -> &'a str {
    match value {
        Some(value) if !value.is_empty() => value,
        _ => question.anchor(),
    }
}

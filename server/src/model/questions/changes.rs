//! What has changed between two versions of the questions.

use super::{Gate, Name, Question, QuestionList};
use crate::markdown::unwrap_markup;

/// One change that matters to the record of what was asked and decided.
#[derive(Debug)]
pub struct QuestionChange<'a> {
    /// The question as it was. For [`ChangeKind::MarkedHuman`], which may be about a new question,
    /// as it is now.
    pub question: &'a Question<'a>,
    pub kind: ChangeKind<'a>,
}

/// Each place is a slice of the later text.
#[derive(Clone, Copy, Debug)]
pub enum ChangeKind<'a> {
    Removed,
    /// The status of a closed question reads otherwise.
    Status {
        place: &'a str,
    },
    /// The answer of a closed question reads otherwise.
    Answer {
        place: &'a str,
    },
    /// An open question stopped the agent, and no longer does.
    LoweredGate {
        place: &'a str,
    },
    /// The question has gained `answered_by: human`.
    MarkedHuman {
        place: &'a str,
    },
}

impl<'a> ChangeKind<'a> {
    /// What an edit does to the question, as in "this edit removes it".
    pub const fn describe(self) -> &'static str {
        match self {
            Self::Removed => "removes it",
            Self::Status { .. } => "changes its status",
            Self::Answer { .. } => "changes its answer",
            Self::LoweredGate { .. } => "lowers its gate",
            Self::MarkedHuman { .. } => "marks it as answered by a human",
        }
    }

    /// Whether a question or a decision is lost. A person may freely make the other changes.
    pub const fn is_loss(self) -> bool {
        matches!(
            self,
            Self::Removed | Self::Status { .. } | Self::Answer { .. }
        )
    }

    /// A removed question has no place.
    pub const fn place(self) -> Option<&'a str> {
        match self {
            Self::Removed => None,
            Self::Status { place }
            | Self::Answer { place }
            | Self::LoweredGate { place }
            | Self::MarkedHuman { place } => Some(place),
        }
    }
}

/// Every change of a [`ChangeKind`] that leads from `before` to `after`.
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
            Some(new) if old.extents().eq(new.extents()) => None,
            Some(new) if old.outcome().is_some() => changed_decision(old, new),
            Some(new) => lowered_gate(old, new),
        };
        if let Some(kind) = kind {
            changes.push(QuestionChange {
                question: old,
                kind,
            });
        }
    }
    for new in after.iter() {
        if let Some(place) = human_mark(new)
            && !before.get(new.id).is_some_and(has_any_human_mark)
        {
            let kind = ChangeKind::MarkedHuman { place };
            changes.push(QuestionChange {
                question: new,
                kind,
            });
        }
    }
    changes
}

/// The value of the question's `answered_by`, if it says `human`, perhaps in quotes or with a
/// remark.
fn human_mark<'a>(question: &Question<'a>) -> Option<&'a str> {
    let mut values = question.values(Name::AnsweredBy).into_iter().flatten();
    values.find(|value| {
        let first_word = value.split_whitespace().next().unwrap_or_default();
        unwrap_markup(first_word).eq_ignore_ascii_case("human")
    })
}

fn has_any_human_mark(question: &Question) -> bool {
    human_mark(question).is_some() || question.extents().any(|text| count_human_marks(text) > 0)
}

/// How many lines of `text` say `answered_by: human`, however badly. Mending such a line claims
/// nothing new.
pub fn count_human_marks(text: &str) -> usize {
    let mut letters = text.to_ascii_lowercase();
    letters.retain(|character| character.is_alphanumeric() || matches!(character, ':' | '\n'));
    letters.matches("answeredby:human").count()
}

/// Both `blocking` and `escalating` stop the agent, so a move between the two lowers nothing.
fn lowered_gate<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let stops_agent = |question: &Question| question.gate() >= Some(Gate::Blocking);
    if !old.is_open() || !stops_agent(old) || new.outcome().is_some() || stops_agent(new) {
        return None;
    }
    let [in_block, in_row] = new.values(Name::Gate);
    let place = value_or_anchor(in_block.or(in_row), new);
    Some(ChangeKind::LoweredGate { place })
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

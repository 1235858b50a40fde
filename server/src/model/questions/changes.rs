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
    let place = |value: Option<&'a str>| {
        value
            .filter(|value| !value.is_empty())
            .unwrap_or(new.anchor())
    };
    // The block and the row are compared each with its own kind.
    for (old_status, new_status) in old
        .values(Name::Status)
        .into_iter()
        .zip(new.values(Name::Status))
    {
        let Some(old_status) = old_status.filter(|status| !status.is_empty()) else {
            continue;
        };
        if !new_status.is_some_and(|status| status.eq_ignore_ascii_case(old_status)) {
            return Some(ChangeKind::Status {
                place: place(new_status),
            });
        }
    }
    let [_, old_cell] = old.values(Name::Answer);
    let [new_field, new_cell] = new.values(Name::Answer);
    let has_field = old
        .block
        .as_ref()
        .and_then(|block| block.get(Name::Answer))
        .is_some_and(|field| !field.text().is_empty());
    let old_text = old.text(Name::Answer);
    if old_text.is_some() && old_text != new.text(Name::Answer) {
        return Some(ChangeKind::Answer {
            place: place(if has_field { new_field } else { new_cell }),
        });
    }
    // Where both have an answer, the block's is the one that was compared above.
    if has_field && old_cell.is_some_and(|cell| !cell.is_empty()) && old_cell != new_cell {
        return Some(ChangeKind::Answer {
            place: place(new_cell),
        });
    }
    None
}

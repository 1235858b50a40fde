//! What has changed between two versions of a workspace's questions, pauses and cursor.
//!
//! [`diff`] pairs the two sides and keeps what differs. Which of that matters is for the caller to
//! say: the guards and the merge of unsaved edits ask what is lost, and `--fix` allows no change of
//! meaning at all.

use std::collections::HashSet;

use super::Workspace;
use crate::markdown::unwrap_markup;
use crate::model::questions::{Block, Gate, Name, Question, QuestionList};
use crate::model::{CursorField, Key, State};

/// One side of a comparison. A caller that compares one file leaves the other at its default.
#[derive(Clone, Copy, Default)]
pub struct Version<'a> {
    pub state: Option<&'a State<'a>>,
    pub questions: QuestionList<'a>,
}

impl<'a> Version<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            state: workspace.state().map(|state| state.model),
            questions: workspace.question_list(),
        }
    }

    pub fn from_state(state: &'a State<'a>) -> Self {
        Self {
            state: Some(state),
            ..Self::default()
        }
    }

    pub fn from_questions(questions: QuestionList<'a>) -> Self {
        Self {
            state: None,
            questions,
        }
    }
}

/// All that differs between two versions.
pub struct Diff<'a> {
    /// The questions that are removed or edited, in their old order, and then the new ones.
    pub questions: Vec<Pair<'a, Question<'a>>>,
    /// The ids on which the agent no longer waits.
    pub removed_pauses: Vec<&'a str>,
    pub added_pauses: Vec<&'a str>,
    /// The fields of the cursor whose value differs. The ids of the pauses are not among them.
    pub cursor: Vec<(Key, Pair<'a, CursorField<'a>>)>,
}

/// One thing in both versions. It has no `before` if it is new, and no `after` if it is removed.
pub struct Pair<'a, T> {
    pub before: Option<&'a T>,
    pub after: Option<&'a T>,
}

pub fn diff<'a>(before: Version<'a>, after: Version<'a>) -> Diff<'a> {
    Diff {
        questions: differing_questions(before.questions, after.questions),
        removed_pauses: pauses_only_in(before.state, after.state),
        added_pauses: pauses_only_in(after.state, before.state),
        cursor: differing_fields(before.state, after.state),
    }
}

fn differing_questions<'a>(
    before: QuestionList<'a>,
    after: QuestionList<'a>,
) -> Vec<Pair<'a, Question<'a>>> {
    let later: Vec<&Question> = after.iter().collect();
    let mut pairs = Vec::new();
    // Nearly always the questions are still in the same order, and need not be looked up. That
    // order is also all that tells apart the rows without an id.
    let mut is_paired_in_place = vec![false; later.len()];
    let mut moved_ids = HashSet::new();
    for (index, old) in before.iter().enumerate() {
        let new = match later.get(index) {
            Some(&new) if new.id == old.id => {
                is_paired_in_place[index] = true;
                Some(new)
            }
            _ if old.id.is_empty() => None,
            _ => {
                moved_ids.insert(old.id);
                after.get(old.id)
            }
        };
        if !new.is_some_and(|new| is_untouched(old, new)) {
            pairs.push(Pair {
                before: Some(old),
                after: new,
            });
        }
    }
    for (new, is_paired) in later.into_iter().zip(is_paired_in_place) {
        if !is_paired && !moved_ids.contains(new.id) {
            pairs.push(Pair {
                before: None,
                after: Some(new),
            });
        }
    }
    pairs
}

/// Whether the two have the same bytes, and are read alike. An edit elsewhere can change the
/// reading, as one to a table's header does for its rows.
fn is_untouched(old: &Question, new: &Question) -> bool {
    if !old.extents().eq(new.extents()) || old.repeats.len() != new.repeats.len() {
        return false;
    }
    let has_same_fields = match (&old.block, &new.block) {
        (Some(old), Some(new)) => fields_of(old).eq(fields_of(new)),
        (old, new) => old.is_none() && new.is_none(),
    };
    let has_same_columns = match (&old.row, &new.row) {
        (Some(old), Some(new)) => Name::ALL
            .into_iter()
            .all(|name| old.column(name) == new.column(name)),
        (old, new) => old.is_none() && new.is_none(),
    };
    has_same_fields && has_same_columns
}

/// How the bytes of `block` are cut into fields.
fn fields_of(block: &Block) -> impl Iterator<Item = (Option<Name>, bool, usize)> {
    let fields = block.fields.iter();
    fields.map(|field| (field.name, field.is_exact(), field.full_value.len()))
}

fn pauses_only_in<'a>(state: Option<&'a State<'a>>, other: Option<&State>) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for pause in state.into_iter().flat_map(State::distinct_pauses) {
        if !other.is_some_and(|other| other.is_paused_on(pause.id)) {
            ids.push(pause.id);
        }
    }
    ids
}

fn differing_fields<'a>(
    before: Option<&'a State<'a>>,
    after: Option<&'a State<'a>>,
) -> Vec<(Key, Pair<'a, CursorField<'a>>)> {
    let mut fields = Vec::new();
    for key in Key::all() {
        let before = before.and_then(|state| state.get(key));
        let after = after.and_then(|state| state.get(key));
        if key != Key::QuestionId && before.map(|it| it.value) != after.map(|it| it.value) {
            fields.push((key, Pair { before, after }));
        }
    }
    fields
}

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

impl<'a> Diff<'a> {
    /// Every change of a [`ChangeKind`] to the questions.
    pub fn record_changes(&self) -> Vec<QuestionChange<'a>> {
        let mut changes = Vec::new();
        for pair in &self.questions {
            if let Some(question) = pair.before
                && let Some(kind) = change_to(question, pair.after)
            {
                changes.push(QuestionChange { question, kind });
            }
            if let Some(question) = pair.after
                && let Some(place) = human_mark(question)
                && !pair.before.is_some_and(has_any_human_mark)
            {
                let kind = ChangeKind::MarkedHuman { place };
                changes.push(QuestionChange { question, kind });
            }
        }
        changes
    }
}

fn change_to<'a>(old: &Question, new: Option<&Question<'a>>) -> Option<ChangeKind<'a>> {
    // A row without an id may only have moved.
    if old.id.is_empty() {
        return None;
    }
    match new {
        None => Some(ChangeKind::Removed),
        Some(new) if old.extents().eq(new.extents()) => None,
        Some(new) if old.outcome().is_some() => changed_decision(old, new),
        Some(new) => lowered_gate(old, new),
    }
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

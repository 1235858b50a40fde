//! What has changed between two versions of a workspace's questions, pauses and cursor.
//!
//! [`diff`] pairs the two sides and keeps what differs. Which of that matters is for the caller to
//! say: the guards and the merge of unsaved edits ask what is lost, and `--fix` allows no change of
//! meaning at all.

use std::collections::HashSet;

use crate::model::questions::{Block, Gate, Name, Question, QuestionList, is_placeholder};
use crate::model::{CursorField, Key, State};
use crate::text::{is_same_but_for_format, without_format};

/// One side of a comparison. A caller that compares one file leaves the other at its default.
#[derive(Clone, Copy, Default)]
pub struct Version<'a> {
    pub state: Option<&'a State<'a>>,
    pub questions: QuestionList<'a>,
}

impl<'a> Version<'a> {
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
    /// The question as it was.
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
    /// A closed question now asks something else.
    Wording {
        place: &'a str,
    },
    /// A closed question no longer says that a person decided it.
    Unmarked {
        place: &'a str,
    },
    /// What was typed into an open question is neither its answer nor its draft any more.
    TypedAnswer {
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
            Self::Wording { .. } => "changes what it asks",
            Self::Unmarked { .. } => "removes the mark that a person decided it",
            Self::TypedAnswer { .. } => "erases the answer that was typed into it",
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
            | Self::Wording { place }
            | Self::Unmarked { place }
            | Self::TypedAnswer { place } => Some(place),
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
        }
        changes
    }
}

/// The gravest change from `old` to `new`, which is the same question in a later text.
pub fn change_to<'a>(old: &Question, new: Option<&Question<'a>>) -> Option<ChangeKind<'a>> {
    // A row without an id may only have moved.
    if old.id.is_empty() {
        return None;
    }
    match new {
        None => Some(ChangeKind::Removed),
        Some(new) if old.extents().eq(new.extents()) => None,
        Some(new) if old.outcome().is_some() => changed_decision(old, new),
        Some(new) => lowered_gate(old, new).or_else(|| lost_typed_answer(old, new)),
    }
}

fn lost_typed_answer<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let typed = old.typed_answers();
    if typed.is_empty() {
        return None;
    }
    // A resolve moves it to `draft`. An option's text may be the same, and keeps nothing.
    let fields = new.block.iter().flat_map(|block| &block.fields);
    let drafts = fields.filter(|field| field.first.text.trim_start().starts_with("draft"));
    let mut kept = Vec::from_iter(drafts.map(|field| field.text()));
    kept.extend(new.block_text(Name::Answer));
    kept.extend(new.row.as_ref().and_then(|row| row.text(Name::Answer)));
    let kept = String::from_iter(without_format(&kept.join(" ")));
    if typed
        .iter()
        .all(|text| kept.contains(&String::from_iter(without_format(text))))
    {
        return None;
    }
    let [in_block, in_row] = new.values(Name::Answer);
    let place = value_or_anchor(in_block.or(in_row), new);
    Some(ChangeKind::TypedAnswer { place })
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
    changed_status(old, new)
        .or_else(|| changed_answer(old, new))
        .or_else(|| changed_wording(old, new))
        .or_else(|| removed_mark(old, new))
}

fn changed_wording<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let asked = old.text(Name::Question)?;
    let asks = new.text(Name::Question).unwrap_or_default();
    if is_placeholder(&asked) || is_same_but_for_format(&asked, &asks) {
        return None;
    }
    let [in_block, in_row] = new.values(Name::Question);
    let place = value_or_anchor(in_block.or(in_row), new);
    Some(ChangeKind::Wording { place })
}

fn removed_mark<'a>(old: &Question, new: &Question<'a>) -> Option<ChangeKind<'a>> {
    let place = new.anchor();
    let is_removed = old.human_mark().is_some() && new.human_mark().is_none();
    is_removed.then_some(ChangeKind::Unmarked { place })
}

/// Whether the `answer` of the closed `question` is yet to be filled in. `None` may be a real one,
/// if the question says when or by whom it was given.
fn is_unfilled(question: &Question, answer: &str) -> bool {
    let has_time = question
        .text(Name::AnsweredAt)
        .is_some_and(|it| !is_placeholder(&it));
    let may_be_meant = answer.eq_ignore_ascii_case("none") && has_time;
    is_placeholder(answer) && !may_be_meant && question.human_mark().is_none()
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
    let old_text = old.text(Name::Answer).filter(|it| !is_unfilled(old, it))?;
    let was_in_block = old.block_text(Name::Answer).is_some();
    let [_, old_cell] = old.values(Name::Answer);
    let [new_field, new_cell] = new.values(Name::Answer);
    if new.text(Name::Answer) != Some(old_text) {
        let place = value_or_anchor(if was_in_block { new_field } else { new_cell }, new);
        return Some(ChangeKind::Answer { place });
    }
    // Where both have an answer, the block's is the one that was compared above.
    if was_in_block && old_cell.is_some_and(|cell| !is_placeholder(cell)) && old_cell != new_cell {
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

//! One question, whether it is a block, a row or both.

use super::choice::{Choice, OptionItem, choices, listed_choices, option_items};
use super::{Block, BlockField, Gate, Name, RegisterRow, Status, is_placeholder};
use crate::markdown::unwrap_markup;
use crate::text::{nearest, one_line};

/// The first block and the first row that have one id.
#[derive(Debug)]
pub struct Question<'a> {
    pub id: &'a str,
    pub block: Option<Block<'a>>,
    pub row: Option<RegisterRow<'a>>,
    /// The id as it stands on each later block or row.
    pub repeats: Vec<&'a str>,
    /// Nearly every rule asks for the status, so it is looked up once.
    status: Option<Status>,
}

impl<'a> Question<'a> {
    pub(super) fn new(id: &'a str) -> Self {
        Self {
            id,
            block: None,
            row: None,
            repeats: Vec::new(),
            status: None,
        }
    }

    pub(super) fn add_row(&mut self, row: RegisterRow<'a>) {
        self.row = Some(row);
        self.status = self.read_status();
    }

    pub(super) fn add_block(&mut self, block: Block<'a>) {
        self.block = Some(block);
        self.status = self.read_status();
    }

    fn read_status(&self) -> Option<Status> {
        match self.values(Name::Status) {
            [Some(in_block), Some(in_row)] if !in_block.eq_ignore_ascii_case(in_row) => None,
            [in_block, in_row] => Status::parse(in_block.or(in_row)?),
        }
    }

    /// The text that findings about the whole question point at.
    pub fn anchor(&self) -> &'a str {
        match (&self.block, &self.row) {
            (Some(block), _) => block.id,
            (None, Some(row)) if row.id.is_empty() => row.row.text,
            (None, _) => self.id,
        }
    }

    /// The block's text and the row's.
    pub fn extents(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let of_block = self.block.as_ref().map(|block| block.extent);
        let of_row = self.row.as_ref().map(|row| row.row.text);
        of_block.into_iter().chain(of_row)
    }

    /// What the block says for `name` on the key's line, and what the row says.
    pub fn values(&self, name: Name) -> [Option<&'a str>; 2] {
        let in_block = self
            .block
            .as_ref()
            .and_then(|block| block.get(name))
            .map(|field| field.value);
        [in_block, self.row.as_ref().and_then(|row| row.get(name))]
    }

    /// The status, unless it is absent or unknown, or the row and the block disagree.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    pub fn is_open(&self) -> bool {
        self.status == Some(Status::Open)
    }

    pub fn is_dropped(&self) -> bool {
        self.status == Some(Status::Dropped)
    }

    /// The status of an answered or dropped question.
    pub fn outcome(&self) -> Option<Status> {
        self.status.filter(|&status| status != Status::Open)
    }

    /// The stronger of the block's gate and the row's, since the engine counts each by itself.
    pub fn gate(&self) -> Option<Gate> {
        let [in_block, in_row] = self.values(Name::Gate);
        in_block
            .and_then(Gate::parse)
            .max(in_row.and_then(Gate::parse))
    }

    /// Whether the question keeps its workspace in its phase, from `clarify` on.
    pub fn blocks(&self) -> bool {
        self.is_open() && self.gate() > Some(Gate::Advisory)
    }

    /// The gate as it is written, if it is no known one and no misspelling of a harmless one.
    pub fn unknown_gate_that_may_block(&self) -> Option<&'a str> {
        let mut values = self.values(Name::Gate).into_iter().flatten();
        let written = values.find(|it| !is_placeholder(it) && Gate::parse(it).is_none())?;
        let first_word = unwrap_markup(written).split(' ').next()?;
        let meant = nearest(first_word, Gate::ALL.map(Gate::as_str)).and_then(Gate::parse);
        (meant.is_none() || meant >= Some(Gate::Blocking)).then_some(written)
    }

    /// Whether a person may still have to answer this before the agent can go on, even if its
    /// status or its gate is damaged.
    pub(super) fn may_block(&self) -> bool {
        if self.outcome().is_some() {
            return false;
        }
        let mut statuses = self.values(Name::Status).into_iter().flatten();
        let is_called_open = statuses.any(|it| Status::parse(it) == Some(Status::Open));
        // With an answer, a status such as `resolved` is only the wrong word.
        let has_answer = self
            .text(Name::Answer)
            .is_some_and(|it| !is_placeholder(&it));
        if has_answer && !is_called_open {
            return false;
        }
        match self.gate() {
            Some(gate) => gate > Gate::Advisory,
            None => self.text(Name::Question).is_some(),
        }
    }

    /// The place at which this question and another have run into one, if they have.
    pub fn merged_at(&self) -> Option<&'a str> {
        let in_block = self
            .block
            .as_ref()
            .and_then(|block| block.headless_question.or(block.merged_at));
        in_block.or_else(|| self.row.as_ref()?.glued_row())
    }

    /// The value of `name` on one line: the block's, else the row's. None if it is blank.
    pub fn text(&self, name: Name) -> Option<String> {
        self.block_text(name)
            .or_else(|| self.row.as_ref()?.text(name))
    }

    pub fn block_text(&self, name: Name) -> Option<String> {
        let text = self.block.as_ref()?.get(name)?.text();
        if text.is_empty() { None } else { Some(text) }
    }

    /// Who gave the answer. Only a field at the margin says so: `- Answered by: the steward` is prose.
    pub fn answered_by(&self) -> Option<String> {
        let field = self.block.as_ref().and_then(|it| it.get(Name::AnsweredBy));
        match field {
            Some(field) if field.is_exact() && !field.value.is_empty() => Some(field.text()),
            _ => self.row.as_ref()?.text(Name::AnsweredBy),
        }
    }

    pub fn is_answered_by_human(&self) -> bool {
        self.answered_by()
            .is_some_and(|name| name.eq_ignore_ascii_case("human"))
    }

    /// The value of `answered_by`, if it claims `human`: also as a near miss, in quotes or with a
    /// remark.
    pub fn human_mark(&self) -> Option<&'a str> {
        let mut values = self.values(Name::AnsweredBy).into_iter().flatten();
        values.find(|value| {
            let first_word = value.split_whitespace().next().unwrap_or_default();
            unwrap_markup(first_word).eq_ignore_ascii_case("human")
        })
    }

    /// The answer typed into an open question and not yet recorded.
    pub fn typed_answer(&self) -> Option<String> {
        self.typed_answers().into_iter().next()
    }

    /// What is typed in the block and in the row, each text once.
    pub fn typed_answers(&self) -> Vec<String> {
        let mut answers = Vec::new();
        if !self.is_open() {
            return answers;
        }
        let in_block = self.block_text(Name::Answer);
        let in_row = self.row.as_ref().and_then(|row| row.text(Name::Answer));
        for answer in [in_block, in_row].into_iter().flatten() {
            if !is_placeholder(&answer) && !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        answers
    }

    /// The answer, recorded or only typed, with the lines that an `answer: |` keeps.
    pub fn answer_with_lines(&self) -> Option<String> {
        let field = self.block.as_ref().and_then(|it| it.get(Name::Answer));
        let kept = field.and_then(BlockField::kept_lines);
        kept.or_else(|| self.text(Name::Answer))
    }

    /// [`Self::typed_answer`], with the lines that an `answer: |` keeps.
    pub fn typed_answer_with_lines(&self) -> Option<String> {
        let typed = self.typed_answer()?;
        match self.answer_with_lines() {
            Some(lines) if one_line(&lines) == typed => Some(lines),
            _ => Some(typed),
        }
    }

    /// Every list item under `options:`, in the order of the file. `options: A or B` has none.
    pub fn option_items(&self) -> Vec<OptionItem> {
        let field = self.block.as_ref().and_then(|it| it.get(Name::Options));
        option_items(field.map_or("", |field| field.full_value))
    }

    /// The items that are answers, in the order of the file. "Something else" is none.
    pub fn listed_choices(&self) -> Vec<Choice> {
        listed_choices(&self.option_items())
    }

    /// The listed options and the proposal, the recommended one first.
    pub fn choices(&self) -> Vec<Choice> {
        choices(&self.option_items(), self.text(Name::Proposed).as_deref())
    }
}

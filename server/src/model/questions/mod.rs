//! `questions.md`: blocks and register rows, joined by id.

mod answer;
mod block;
mod changes;
mod choice;
mod field;
mod heading;
mod outcome;
mod question;
mod register;
mod scan;
mod tables;
mod vocabulary;

use std::collections::HashMap;

pub use answer::is_placeholder;
pub use block::Block;
pub use changes::{ChangeKind, changed_questions};
pub use choice::Choice;
pub use field::{BlockField, Spelling};
pub use outcome::Outcome;
pub use question::Question;
pub use register::RegisterRow;
pub use vocabulary::{Gate, Name, Status};

use super::{NearMiss, Pause, State};
use crate::markdown;
use crate::text::{nearest, strip_bom};

/// Everything in `questions.md` that may be a question.
#[derive(Debug, Default)]
pub struct Questions<'a> {
    /// Each candidate, and whether this file alone shows it to be a question.
    candidates: Vec<(Question<'a>, bool)>,
    by_id: HashMap<&'a str, usize>,
    pub unread_rows: Vec<NearMiss<'a>>,
    /// The `status:` line of each question that stands under no heading, or under one with no title.
    pub without_heading: Vec<&'a str>,
}

impl<'a> Questions<'a> {
    pub fn parse(text: &'a str) -> Self {
        let lines: Vec<_> = markdown::lines(strip_bom(text)).collect();
        let registers = tables::find_registers(text, &lines);
        let blocks = scan::find_blocks(text, &lines);

        let count = registers.rows.len() + blocks.len();
        let mut questions = Self {
            candidates: Vec::with_capacity(count),
            by_id: HashMap::with_capacity(count),
            unread_rows: registers.near_misses,
            without_heading: Vec::new(),
        };
        for row in registers.rows {
            questions.entry(row.id, true).add_row(row);
        }
        for block in blocks {
            if !block.id.is_empty() {
                questions
                    .entry(block.id, block.looks_like_question())
                    .add_block(block);
            } else if let Some(status) = block.get(Name::Status)
                && Status::parse(status.value).is_some()
                && block
                    .get(Name::Gate)
                    .is_some_and(|gate| Gate::parse(gate.value).is_some())
            {
                questions.without_heading.push(status.first.text.trim());
            }
        }
        questions
    }

    /// The question called `id`, which is added if it is new. Rows without an id are each a question of their own.
    fn entry(&mut self, id: &'a str, is_certain: bool) -> &mut Question<'a> {
        let next = self.candidates.len();
        let index = if id.is_empty() {
            next
        } else {
            *self.by_id.entry(id).or_insert(next)
        };
        if index == next {
            self.candidates.push((Question::new(id), false));
        }
        let (question, certain) = &mut self.candidates[index];
        *certain |= is_certain;
        question
    }

    /// The questions. It takes `state`, because a pause makes a question of any block that it names.
    pub fn question_list(&'a self, state: Option<&'a State<'a>>) -> QuestionList<'a> {
        QuestionList {
            questions: Some(self),
            state,
        }
    }
}

/// The questions of one workspace.
#[derive(Clone, Copy, Debug, Default)]
pub struct QuestionList<'a> {
    questions: Option<&'a Questions<'a>>,
    state: Option<&'a State<'a>>,
}

impl<'a> QuestionList<'a> {
    /// How many rows the engine would miss or misread.
    pub fn unread_row_count(self) -> usize {
        self.questions
            .map_or(0, |questions| questions.unread_rows.len())
    }

    /// Every question, those with a row first.
    pub fn iter(self) -> impl Iterator<Item = &'a Question<'a>> {
        self.questions
            .into_iter()
            .flat_map(|all| &all.candidates)
            .filter_map(move |candidate| self.admit(candidate))
    }

    pub fn open(self) -> impl Iterator<Item = &'a Question<'a>> {
        self.iter().filter(|question| question.is_open())
    }

    pub fn get(self, id: &str) -> Option<&'a Question<'a>> {
        let questions = self.questions?;
        self.admit(&questions.candidates[*questions.by_id.get(id)?])
    }

    /// Each pause of `state` that names an open question, with that question.
    pub fn sound_pauses<'s>(
        self,
        state: &'s State<'s>,
    ) -> impl Iterator<Item = (&'s Pause<'s>, &'a Question<'a>)> {
        let named = state
            .distinct_pauses()
            .filter_map(move |pause| Some((pause, self.get(pause.id)?)));
        named.filter(|(_, question)| question.is_open())
    }

    /// The id that `id` most likely misspells, an open one for choice.
    pub fn nearest(self, id: &str) -> Option<&'a str> {
        let closed = self.iter().filter(|question| !question.is_open());
        nearest(id, self.open().chain(closed).map(|question| question.id))
    }

    /// The first unused id for the day of the time `now`. Gaps are never filled.
    pub fn next_id(self, now: &str) -> String {
        let prefix = format!("q-{}-", now.split('T').next().unwrap_or(now));
        let numbers = self
            .iter()
            .filter_map(|question| question.id.strip_prefix(&prefix)?.parse::<u64>().ok());
        format!(
            "{prefix}{:03}",
            numbers.max().unwrap_or(0).saturating_add(1)
        )
    }

    fn admit(self, (question, is_certain): &'a (Question<'a>, bool)) -> Option<&'a Question<'a>> {
        (*is_certain
            || self
                .state
                .is_some_and(|state| state.is_paused_on(question.id)))
        .then_some(question)
    }
}

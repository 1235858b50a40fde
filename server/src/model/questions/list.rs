//! All the questions of a file: its blocks and register rows, joined by id.

use std::collections::HashMap;

use super::{Block, Gate, Name, Question, Status, scan, tables};
use crate::markdown::{Line, Scan};
use crate::model::question_id::id_in_title;
use crate::model::{NearMiss, Pause, State};
use crate::text::{Span, nearest, words};

/// Everything in `questions.md` that may be a question.
#[derive(Debug, Default)]
pub struct Questions<'a> {
    candidates: Vec<Candidate<'a>>,
    by_id: HashMap<&'a str, usize>,
    pub unread_rows: Vec<NearMiss<'a>>,
    /// The `status:` line of each question that stands under no heading, or under one with no
    /// title.
    pub without_heading: Vec<&'a str>,
    /// Where a question stands that may be blocking, and that has no entry of its own: its id is
    /// taken, or its heading is gone.
    unlisted_blocking: Option<&'a str>,
    /// Each block or row whose id is taken, as a question of its own.
    repeats: Vec<Question<'a>>,
}

#[derive(Debug)]
struct Candidate<'a> {
    question: Question<'a>,
    /// Whether this file alone shows it to be a question. A section such as `## Notes` is one only
    /// if a pause names it.
    is_certain: bool,
}

impl<'a> Questions<'a> {
    /// Reads a text that is no document, such as one that is about to be written.
    pub fn parse(text: &'a str) -> Self {
        Self::read(&Scan::new(text))
    }

    pub fn read(scan: &Scan<'a>) -> Self {
        let text = scan.text();
        let lines: Vec<Line> = scan.without_bom().lines().collect();
        let registers = tables::find_registers(text, &lines);
        let blocks = scan::find_blocks(text, &lines);

        let count = registers.rows.len() + blocks.len();
        let mut questions = Self {
            candidates: Vec::with_capacity(count),
            by_id: HashMap::with_capacity(count),
            unread_rows: registers.near_misses,
            without_heading: Vec::new(),
            unlisted_blocking: None,
            repeats: Vec::new(),
        };
        for row in registers.rows {
            let question = questions.entry(row.id, true);
            if question.row.is_none() {
                question.add_row(row);
                continue;
            }
            question.repeats.push(row.id);
            let mut repeat = Question::new(row.id);
            repeat.add_row(row);
            let place = repeat.id;
            questions.note_unlisted(repeat, place);
        }
        for block in blocks {
            questions.add_block(block);
        }
        questions
    }

    fn add_block(&mut self, block: Block<'a>) {
        let mut place = block.id;
        if block.id.is_empty() {
            let Some(line) = status_line_of_question(&block) else {
                return;
            };
            self.without_heading.push(line);
            place = line;
        } else {
            let question = self.entry(block.id, block.looks_like_question());
            if question.block.is_none() {
                return question.add_block(block);
            }
            question.repeats.push(block.id);
        }
        if block.looks_like_question() {
            let mut unlisted = Question::new(block.id);
            unlisted.add_block(block);
            self.note_unlisted(unlisted, place);
        }
    }

    fn note_unlisted(&mut self, question: Question<'a>, place: &'a str) {
        if self.unlisted_blocking.is_none() && question.may_block() {
            self.unlisted_blocking = Some(place);
        }
        if !question.id.is_empty() {
            self.repeats.push(question);
        }
    }

    /// The question called `id`, which is added if it is new. Rows without an id are each a
    /// question of their own.
    fn entry(&mut self, id: &'a str, is_certain: bool) -> &mut Question<'a> {
        let next = self.candidates.len();
        let index = if id.is_empty() {
            next
        } else {
            *self.by_id.entry(id).or_insert(next)
        };
        if index == next {
            self.candidates.push(Candidate {
                question: Question::new(id),
                is_certain,
            });
        }
        let candidate = &mut self.candidates[index];
        candidate.is_certain |= is_certain;
        &mut candidate.question
    }

    /// The questions. It takes `state`, because a pause makes a question of any block that it
    /// names.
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

    /// Where a question stands that may be blocking, and is too damaged to be listed as open.
    pub fn damaged_blocking_question(self) -> Option<&'a str> {
        for question in self.iter() {
            if question.status().is_none() && question.may_block() {
                return Some(question.anchor());
            }
            if let Some(block) = &question.block
                && let Some(line) = block.headless_question
                && may_hold_blocking(&block.extent[Span::locate(line, block.extent).start..])
            {
                return Some(line);
            }
            if let Some(row) = &question.row
                && let Some(id) = row.glued_row()
                && may_hold_blocking(&row.row.text[Span::locate(id, row.row.text).start..])
            {
                return Some(id);
            }
        }
        self.questions?.unlisted_blocking
    }

    /// Every question, those with a row first.
    pub fn iter(self) -> impl Iterator<Item = &'a Question<'a>> {
        let candidates = match self.questions {
            Some(questions) => questions.candidates.as_slice(),
            None => &[],
        };
        candidates
            .iter()
            .filter_map(move |candidate| self.as_question(candidate))
    }

    /// The same, and then each one whose id is taken by an earlier one.
    pub fn with_repeats(self) -> impl Iterator<Item = &'a Question<'a>> {
        let repeats = self.questions.into_iter().flat_map(|it| &it.repeats);
        self.iter().chain(repeats)
    }

    pub fn open(self) -> impl Iterator<Item = &'a Question<'a>> {
        self.iter().filter(|question| question.is_open())
    }

    pub fn get(self, id: &str) -> Option<&'a Question<'a>> {
        let questions = self.questions?;
        self.as_question(&questions.candidates[*questions.by_id.get(id)?])
    }

    /// Each pause of `state` that names an open question, with that question.
    pub fn open_pauses<'s>(
        self,
        state: &'s State<'s>,
    ) -> impl Iterator<Item = (&'s Pause<'s>, &'a Question<'a>)> {
        let named = state
            .distinct_pauses()
            .filter_map(move |pause| Some((pause, self.get(pause.id)?)));
        named.filter(|(_, question)| question.is_open())
    }

    /// The id that `id` most likely misspells, preferring an open one.
    pub fn nearest(self, id: &str) -> Option<&'a str> {
        let closed = self.iter().filter(|question| !question.is_open());
        nearest(id, self.open().chain(closed).map(|question| question.id))
    }

    /// For each id that a `supersedes:` names, the last question that does.
    pub fn successors(self) -> HashMap<&'a str, &'a Question<'a>> {
        let mut successors = HashMap::new();
        for question in self.iter() {
            if let Some(earlier) = self.predecessor_of(question) {
                successors.insert(earlier.id, question);
            }
        }
        successors
    }

    /// The question that `question` supersedes.
    pub fn predecessor_of(self, question: &Question) -> Option<&'a Question<'a>> {
        let value = question.text(Name::Supersedes)?;
        let earlier = self.get(id_in_title(&value))?;
        (earlier.id != question.id).then_some(earlier)
    }

    /// The first unused id for the day of the time `now`. Gaps are never filled, and the
    /// `retired_ids` of questions that have left the file are never used again.
    pub fn next_id(self, now: &str, retired_ids: &[String]) -> String {
        let day = now.split('T').next().unwrap_or(now);
        let prefix = format!("q-{day}-");
        let mut highest: u64 = 0;
        let present_ids = self.iter().map(|question| question.id);
        for id in retired_ids.iter().map(String::as_str).chain(present_ids) {
            if let Some(digits) = id.strip_prefix(&prefix)
                && let Ok(number) = digits.parse()
            {
                highest = highest.max(number);
            }
        }
        format!("{prefix}{:03}", highest.saturating_add(1))
    }

    fn as_question(self, candidate: &'a Candidate<'a>) -> Option<&'a Question<'a>> {
        let question = &candidate.question;
        if candidate.is_certain || self.state?.is_paused_on(question.id) {
            Some(question)
        } else {
            None
        }
    }
}

/// Whether `text`, which is a question that has run into another, may be open and blocking.
fn may_hold_blocking(text: &str) -> bool {
    let status = words(text).find_map(Status::parse);
    let gate = words(text).find_map(Gate::parse);
    status.is_none_or(|it| it == Status::Open) && gate != Some(Gate::Advisory)
}

/// The `status:` line of `block`, if it has the valid status and gate of a question.
fn status_line_of_question<'a>(block: &Block<'a>) -> Option<&'a str> {
    let status = block.get(Name::Status)?;
    let gate = block.get(Name::Gate)?;
    if Status::parse(status.value).is_none() || Gate::parse(gate.value).is_none() {
        return None;
    }
    Some(status.first.text.trim())
}

/// Whether a line of a question follows a lone CR, which ends no line for the engine.
pub fn has_question_after_cr(text: &str) -> bool {
    memchr::memchr_iter(b'\r', text.as_bytes()).any(|cr| {
        let line = &text[cr + 1..];
        line.starts_with("## ") || line.starts_with("status:") || line.starts_with('|')
    })
}

//! Whether a question that was changed or removed lives on somewhere else.
//!
//! Agents move old questions to `history/`, renumber one whose id is taken, and turn a row into a
//! block. None of that loses anything.

use std::collections::HashSet;

use super::revision::Revision;
use crate::model::artifact::QUESTIONS;
use crate::model::questions::{Gate, Name, Question, Questions, Status};

/// What a copy must have in common with its original, besides the id.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Content {
    status: Option<&'static str>,
    question: Option<String>,
    /// Of a closed question.
    answer: Option<String>,
    /// Of a question that is not closed.
    stops_agent: bool,
}

impl Content {
    fn new(question: &Question) -> Self {
        let is_closed = question.outcome().is_some();
        Self {
            status: question.status().map(Status::as_str),
            question: question.text(Name::Question),
            answer: if is_closed {
                question.text(Name::Answer)
            } else {
                None
            },
            stops_agent: !is_closed && question.gate() >= Some(Gate::Blocking),
        }
    }
}

/// The questions that are there after a change.
#[derive(Default)]
pub(super) struct Copies<'a> {
    by_id: HashSet<(String, Content)>,
    /// Those whose id is new to the file.
    renumbered: HashSet<Content>,
    /// The closed questions of the revision's `originals`.
    originals: HashSet<(String, Content)>,
    /// Every line of the file and of `history/`, trimmed.
    lines: HashSet<&'a str>,
}

impl<'a> Copies<'a> {
    pub fn new(revision: &Revision<'a>) -> Self {
        let mut copies = Self::default();
        let before = revision.before.question_list();
        for question in revision.after.question_list().iter() {
            copies.add(question);
            if before.get(question.id).is_none() {
                copies.renumbered.insert(Content::new(question));
            }
        }
        if let Some(document) = revision.after.document(QUESTIONS) {
            copies.lines.extend(document.body().lines().map(str::trim));
        }
        for text in revision.history {
            for question in Questions::parse(text).question_list(None).iter() {
                copies.add(question);
            }
            copies.lines.extend(text.lines().map(str::trim));
        }
        for text in revision.originals {
            for question in Questions::parse(text).question_list(None).iter() {
                if question.outcome().is_some() {
                    copies
                        .originals
                        .insert((question.id.into(), Content::new(question)));
                }
            }
        }
        copies
    }

    /// Whether `question` says again what it did before a guard was broken.
    pub fn is_restored(&self, question: &Question) -> bool {
        self.originals
            .contains(&(question.id.into(), Content::new(question)))
    }

    fn add(&mut self, question: &Question) {
        self.by_id
            .insert((question.id.into(), Content::new(question)));
    }

    /// Whether some question still says what `original` said.
    pub fn has_question(&self, original: &Question) -> bool {
        let content = Content::new(original);
        self.renumbered.contains(&content) || self.by_id.contains(&(original.id.into(), content))
    }

    /// Whether `original` is still in the file, under a new id.
    pub fn is_renumbered(&self, original: &Question) -> bool {
        self.renumbered.contains(&Content::new(original))
    }

    /// Whether every line of `original` is still there, if perhaps not read as a question: a stray
    /// fence may hide it, or an earlier question may have its id.
    pub fn has_lines(&self, original: &Question) -> bool {
        let mut lines = original.extents().flat_map(str::lines).map(str::trim);
        lines.all(|line| line.is_empty() || self.lines.contains(line))
    }
}

//! One version of one file, with what it says.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::layout::{self, AFK};
use crate::model::afk::AfkSetting;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::config::Config;
use crate::model::questions::Questions;
use crate::model::{BatchLine, State};
use crate::text::{Encoding, LineIndex, Position, Span, strip_bom};

/// What a file says, by its kind.
#[derive(Debug)]
pub enum Model<'a> {
    State(Box<State<'a>>),
    Questions(Questions<'a>),
    Afk(Vec<AfkSetting<'a>>),
    Batch(Vec<BatchLine<'a>>),
    Config(Config<'a>),
    Prose,
}

impl<'a> Model<'a> {
    fn read(path: &Path, text: &'a str) -> Self {
        let Some(root) = layout::root_of(path) else { return Self::Prose };
        let parts: Vec<&str> = path.iter().skip(root.iter().count()).map(|part| part.to_str().unwrap_or("")).collect();
        match parts[..] {
            [AFK] => Self::Afk(AfkSetting::parse_all(text)),
            [layout::CONFIG] => Self::Config(Config::parse(text)),
            [layout::WORK | layout::ARCHIVE, _, name] => Self::read_in_workspace(name, text),
            _ => Self::Prose,
        }
    }

    fn read_in_workspace(name: &str, text: &'a str) -> Self {
        match name {
            STATE => Self::State(State::parse(text).into()),
            QUESTIONS => Self::Questions(Questions::parse(text)),
            _ if layout::is_batch(name) => Self::Batch(BatchLine::parse_all(text).collect()),
            _ => Self::Prose,
        }
    }
}

self_cell::self_cell!(
    struct Contents {
        owner: String,
        #[covariant]
        dependent: Model,
    }
);

/// A text and the path that it belongs to. It never changes: an edit makes a new document.
pub struct Document {
    path: PathBuf,
    contents: Contents,
    lines: OnceLock<LineIndex>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        let contents = Contents::new(text, |text| Model::read(&path, text));
        Arc::new(Self { path, contents, lines: OnceLock::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name, if it is UTF-8.
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.contents.borrow_owner()
    }

    /// The text without its BOM.
    pub fn body(&self) -> &str {
        strip_bom(self.text())
    }

    pub fn model(&self) -> &Model<'_> {
        self.contents.borrow_dependent()
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        self.lines().position(self.text(), offset, encoding)
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_around(&self, offset: usize) -> Span {
        self.lines().line(self.text(), self.lines().line_at(offset))
    }

    /// Where the slice `part` of this document's text lies.
    pub fn span(&self, part: &str) -> Span {
        Span::of(part, self.text())
    }

    /// The place of the slice `part` of this document's text.
    pub fn at(self: &Arc<Self>, part: &str) -> Location {
        self.locate(self.span(part))
    }

    pub fn locate(self: &Arc<Self>, span: Span) -> Location {
        Location { document: self.clone(), span }
    }

    /// Where a finding about the whole file goes.
    pub fn first_line(self: &Arc<Self>) -> Location {
        self.locate(self.line_around(0))
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.path == other.path && self.text() == other.text())
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// A span of a document.
#[derive(Clone, Debug)]
pub struct Location {
    pub document: Arc<Document>,
    pub span: Span,
}

impl Location {
    pub fn text(&self) -> &str {
        self.span.slice(self.document.text())
    }

    pub fn path(&self) -> &Path {
        self.document.path()
    }

    /// The line on which the span starts, counted from 1.
    pub fn line_number(&self) -> usize {
        self.document.lines().line_at(self.span.start) + 1
    }
}

/// A model together with the document that its slices point into.
#[derive(Debug)]
pub struct Parsed<'a, T> {
    pub document: &'a Arc<Document>,
    pub model: &'a T,
}

impl<T> Parsed<'_, T> {
    pub fn at(&self, part: &str) -> Location {
        self.document.at(part)
    }
}

impl<T> Clone for Parsed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parsed<'_, T> {}

impl<'a, T> Deref for Parsed<'a, T> {
    type Target = &'a T;

    fn deref(&self) -> &&'a T {
        &self.model
    }
}

/// The model that the documents of one kind hold.
pub trait Kind<'a>: Sized {
    fn of(model: &'a Model<'a>) -> Option<&'a Self>;
}

impl<'a, T: Kind<'a>> Parsed<'a, T> {
    /// The model of `document`, if it is of this kind.
    pub fn of(document: &'a Arc<Document>) -> Option<Self> {
        Some(Self { document, model: T::of(document.model())? })
    }
}

impl<'a> Kind<'a> for State<'a> {
    fn of(model: &'a Model<'a>) -> Option<&'a Self> {
        if let Model::State(state) = model { Some(state) } else { None }
    }
}

impl<'a> Kind<'a> for Questions<'a> {
    fn of(model: &'a Model<'a>) -> Option<&'a Self> {
        if let Model::Questions(questions) = model { Some(questions) } else { None }
    }
}

impl<'a> Kind<'a> for Config<'a> {
    fn of(model: &'a Model<'a>) -> Option<&'a Self> {
        if let Model::Config(config) = model { Some(config) } else { None }
    }
}

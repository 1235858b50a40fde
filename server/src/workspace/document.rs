//! One version of one file, with what it says.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Kind, Model};
use crate::model::definition::Index;
use crate::text::{Encoding, LineIndex, Position, Span, strip_bom};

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
    ids: OnceLock<Index>,
}

impl Document {
    pub fn new(path: PathBuf, text: String) -> Arc<Self> {
        let contents = Contents::new(text, |text| Model::read(&path, text));
        Arc::new(Self {
            path,
            contents,
            lines: OnceLock::new(),
            ids: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name, if it is UTF-8.
    pub fn name(&self) -> &str {
        self.path
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default()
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

    pub fn ids(&self) -> &Index {
        self.ids
            .get_or_init(|| Index::new(self.name(), self.text()))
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
        Span::locate(part, self.text())
    }

    /// The place of the slice `part` of this document's text.
    pub fn at(self: &Arc<Self>, part: &str) -> Location {
        self.locate(self.span(part))
    }

    pub fn locate(self: &Arc<Self>, span: Span) -> Location {
        Location {
            document: self.clone(),
            span,
        }
    }

    /// Where a finding about the whole file goes.
    pub fn first_line(self: &Arc<Self>) -> Location {
        self.at(self.line_around(0).slice(self.text()).trim_end())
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

impl<'a, T: Kind<'a>> Parsed<'a, T> {
    /// The model of `document`, if it is of this kind.
    pub fn new(document: &'a Arc<Document>) -> Option<Self> {
        let model = T::from_model(document.model())?;
        Some(Self { document, model })
    }
}

impl<T> Parsed<'_, T> {
    /// The place of `part`, which is a slice of the document's text.
    pub fn at(&self, part: &str) -> Location {
        self.document.at(part)
    }
}

// Deriving these two would demand that the model can be copied too.
impl<T> Clone for Parsed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Parsed<'_, T> {}

// The target is the reference, so that what a method of the model returns outlives this `Parsed`.
impl<'a, T> Deref for Parsed<'a, T> {
    type Target = &'a T;

    fn deref(&self) -> &&'a T {
        &self.model
    }
}

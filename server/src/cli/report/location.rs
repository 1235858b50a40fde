//! A location as the reports write it.

use std::path::Path;

use serde::Serialize;

use crate::text::Encoding;
use crate::workspace::{Document, Location, layout};

#[derive(Debug, Serialize)]
pub(super) struct ReportLocation {
    pub path: String,
    pub start: LineColumn,
    pub end: LineColumn,
}

/// A line, and a column in characters. Both are counted from 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl ReportLocation {
    /// The path is made relative to `base`.
    pub fn new(at: &Location, base: &Path) -> Self {
        Self {
            path: layout::relative(at.path(), base),
            start: LineColumn::new(&at.document, at.span.start),
            end: LineColumn::new(&at.document, at.span.end),
        }
    }
}

impl LineColumn {
    fn new(document: &Document, offset: usize) -> Self {
        let position = document.position(offset, Encoding::Characters);
        Self {
            line: position.line + 1,
            column: position.column + 1,
        }
    }
}

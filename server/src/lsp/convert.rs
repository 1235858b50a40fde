//! Between byte offsets and the protocol's positions, and between our types and the protocol's.

use lsp_types as lsp;

use super::profile::Profile;
use super::session::Session;
use crate::rules::{Finding, Severity};
use crate::text::{BOM, Edit, Position, Span};
use crate::workspace::{Document, Location};

pub struct Converter<'a> {
    session: &'a Session,
    profile: Profile,
}

/// Positions in the protocol have 31 bits, which no file within our limits comes near.
pub fn narrow(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl<'a> Converter<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self {
            session,
            profile: session.profile(),
        }
    }

    /// The columns that a BOM takes on `line`. Few clients keep one in the buffer, but those that do count it.
    fn bom_width(&self, document: &Document, line: usize) -> usize {
        let has_bom = line == 0
            && self
                .session
                .buffers
                .get(document.path())
                .is_some_and(|buffer| buffer.has_bom());
        if has_bom {
            self.profile.encoding.width(BOM)
        } else {
            0
        }
    }

    pub fn offset(&self, document: &Document, position: lsp::Position) -> usize {
        let line = position.line as usize;
        let column = (position.character as usize).saturating_sub(self.bom_width(document, line));
        document.lines().offset(
            document.text(),
            Position { line, column },
            self.profile.encoding,
        )
    }

    pub fn span(&self, document: &Document, range: lsp::Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(document, position));
        Span::new(start.min(end), start.max(end))
    }

    pub fn range(&self, document: &Document, span: Span) -> lsp::Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let Position { line, column } = document.position(offset, self.profile.encoding);
            lsp::Position::new(
                narrow(line),
                narrow(column + self.bom_width(document, line)),
            )
        });
        lsp::Range { start, end }
    }

    pub fn location(&self, at: &Location) -> Option<lsp::Location> {
        Some(lsp::Location {
            uri: self.session.uri_of(at.path())?,
            range: self.range(&at.document, at.span),
        })
    }

    pub fn diagnostic(&self, finding: &Finding) -> lsp::Diagnostic {
        let related = finding.related.iter().filter_map(|(at, label)| {
            Some(lsp::DiagnosticRelatedInformation {
                location: self.location(at)?,
                message: label.clone(),
            })
        });
        lsp::Diagnostic {
            range: self.range(&finding.at.document, finding.at.span),
            severity: Some(match finding.severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Information => lsp::DiagnosticSeverity::INFORMATION,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(finding.rule.code.into())),
            source: Some("devrites".into()),
            message: finding.message(),
            related_information: (!finding.related.is_empty()).then(|| related.collect()),
            ..Default::default()
        }
    }

    pub fn text_edit(&self, document: &Document, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit {
            range: self.range(document, edit.span),
            new_text: edit.text.clone(),
        }
    }

    /// `edits` of `document`, which is the text that the buffer at `uri` had at `version`.
    pub fn workspace_edit(
        &self,
        document: &Document,
        uri: lsp::Url,
        version: Option<i32>,
        edits: &[Edit],
    ) -> lsp::WorkspaceEdit {
        let edits = edits.iter().map(|edit| self.text_edit(document, edit));
        if !self.profile.versioned_edits {
            return lsp::WorkspaceEdit::new([(uri, edits.collect())].into());
        }
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier { uri, version };
        let edit = lsp::TextDocumentEdit {
            text_document,
            edits: edits.map(lsp::OneOf::Left).collect(),
        };
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(vec![edit])),
            ..Default::default()
        }
    }
}

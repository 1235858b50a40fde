//! From our types to the protocol's.

use std::collections::HashMap;

use lsp_types as lsp;

use super::converter::Converter;
use super::ext::{CommandArgument, command_name};
use crate::ide::actions::{Invocation, Verb};
use crate::ide::entries::SymbolKind;
use crate::rules::{Finding, Severity};
use crate::text::{Edit, Position, Span};
use crate::workspace::{Document, Location};

/// A line or a column. The protocol gives them 31 bits, which no file within our limits comes near.
pub fn number(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

fn position(converter: &Converter, document: &Document, offset: usize) -> lsp::Position {
    let Position { line, column } = document.position(offset, converter.client.encoding);
    let column = column + converter.bom_width(document.path(), line);
    lsp::Position::new(number(line), number(column))
}

pub fn range(converter: &Converter, document: &Document, span: Span) -> lsp::Range {
    lsp::Range::new(
        position(converter, document, span.start),
        position(converter, document, span.end),
    )
}

pub fn location(converter: &Converter, at: &Location) -> Option<lsp::Location> {
    let uri = converter.uri(at.path())?;
    let range = range(converter, &at.document, at.span);
    Some(lsp::Location::new(uri, range))
}

pub fn diagnostic(converter: &Converter, finding: &Finding) -> lsp::Diagnostic {
    let mut related = Vec::new();
    for (at, label) in &finding.related {
        if let Some(location) = location(converter, at) {
            related.push(lsp::DiagnosticRelatedInformation {
                location,
                message: label.clone(),
            });
        }
    }
    let related_information = if related.is_empty() || !converter.client.related_information {
        None
    } else {
        Some(related)
    };
    lsp::Diagnostic {
        range: range(converter, &finding.at.document, finding.at.span),
        severity: Some(severity(finding.severity)),
        code: Some(lsp::NumberOrString::String(finding.rule.code.into())),
        source: Some("devrites".into()),
        message: finding.message(),
        related_information,
        ..Default::default()
    }
}

const fn severity(severity: Severity) -> lsp::DiagnosticSeverity {
    match severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning => lsp::DiagnosticSeverity::WARNING,
        Severity::Information => lsp::DiagnosticSeverity::INFORMATION,
        Severity::Hint => lsp::DiagnosticSeverity::HINT,
    }
}

/// `edits` of `document`, which is the text that the buffer at `uri` had at `version`.
pub fn workspace_edit(
    converter: &Converter,
    document: &Document,
    uri: lsp::Url,
    version: Option<i32>,
    edits: &[Edit],
) -> lsp::WorkspaceEdit {
    let edits = edits
        .iter()
        .map(|edit| lsp::TextEdit::new(range(converter, document, edit.span), edit.text.clone()));
    if !converter.client.versioned_edits {
        let changes = HashMap::from([(uri, edits.collect())]);
        return lsp::WorkspaceEdit::new(changes);
    }
    let edit = lsp::TextDocumentEdit {
        text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.map(lsp::OneOf::Left).collect(),
    };
    lsp::WorkspaceEdit {
        document_changes: Some(lsp::DocumentChanges::Edits(vec![edit])),
        ..Default::default()
    }
}

/// The command that carries out `invocation` in the workspace of `uri`. It is marked as
/// coming from a human, since it runs only when the user picks an action or a lens.
pub fn command(title: String, invocation: Invocation, uri: &lsp::Url) -> lsp::Command {
    let argument = CommandArgument {
        uri: uri.clone(),
        id: invocation.id,
        option: (invocation.text.is_some() && invocation.verb != Verb::Agree).then_some(true),
        text: invocation.text,
        question: invocation.question,
        human: Some(true),
        typed: None,
        keep_lines: None,
        decisions: Vec::new(),
    };
    let arguments = match serde_json::to_value(argument) {
        Ok(argument) => Some(vec![argument]),
        Err(_) => None,
    };
    lsp::Command {
        title,
        command: command_name(invocation.verb).into(),
        arguments,
    }
}

pub fn flat_symbol(
    location: lsp::Location,
    name: String,
    status: Option<String>,
    kind: lsp::SymbolKind,
) -> lsp::SymbolInformation {
    let name = match status {
        Some(status) => format!("{name} ({status})"),
        None => name,
    };
    #[allow(deprecated, reason = "the type has no other constructor")]
    lsp::SymbolInformation {
        name,
        kind,
        location,
        container_name: None,
        tags: None,
        deprecated: None,
    }
}

pub const fn symbol_kind(kind: SymbolKind, takes_newer_kinds: bool) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Section => lsp::SymbolKind::STRING,
        SymbolKind::Workspace => lsp::SymbolKind::PACKAGE,
        SymbolKind::Question if takes_newer_kinds => lsp::SymbolKind::EVENT,
        SymbolKind::Question => lsp::SymbolKind::FIELD,
        SymbolKind::Slice => lsp::SymbolKind::FUNCTION,
        SymbolKind::Gate => lsp::SymbolKind::BOOLEAN,
        SymbolKind::Requirement => lsp::SymbolKind::INTERFACE,
        SymbolKind::Id => lsp::SymbolKind::CONSTANT,
    }
}

//! What the client shows, and the messages that bring it up to date.

use std::collections::{BTreeMap, HashMap};

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use crate::lsp::converter::Converter;
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::DiagnosticsByFile;

/// What the client shows for one file.
#[derive(Debug, Default, PartialEq)]
pub struct FileDiagnostics {
    /// The revision and the version of the buffer, if the file is open. A new revision is always
    /// published, even with the same diagnostics, since clients wait for it.
    pub buffer: Option<(u64, i32)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Each file of a scope that is open or has findings.
pub type ScopeDiagnostics = BTreeMap<Url, FileDiagnostics>;

pub fn for_closed_files(converter: &Converter, by_file: DiagnosticsByFile) -> ScopeDiagnostics {
    let mut by_uri = ScopeDiagnostics::new();
    for (path, diagnostics) in by_file {
        if let Some(uri) = converter.uri(&path) {
            let of_file = FileDiagnostics {
                buffer: None,
                diagnostics,
            };
            by_uri.insert(uri, of_file);
        }
    }
    by_uri
}

#[derive(Default)]
pub struct PublishedDiagnostics(HashMap<CheckScope, ScopeDiagnostics>);

impl PublishedDiagnostics {
    /// Makes `after` what is shown for `scope`, and gives the messages for the files that differ.
    pub fn replace(
        &mut self,
        scope: &CheckScope,
        after: ScopeDiagnostics,
    ) -> Vec<PublishDiagnosticsParams> {
        let before = self.0.remove(scope).unwrap_or_default();
        let mut messages = Vec::new();
        for (uri, old) in &before {
            if !old.diagnostics.is_empty() && !after.contains_key(uri) {
                messages.push(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
            }
        }
        for (uri, new) in &after {
            if before.get(uri) != Some(new) {
                let version = new.buffer.map(|(_, version)| version);
                let diagnostics = new.diagnostics.clone();
                let message = PublishDiagnosticsParams::new(uri.clone(), diagnostics, version);
                messages.push(message);
            }
        }
        if !after.is_empty() {
            self.0.insert(scope.clone(), after);
        }
        messages
    }
}

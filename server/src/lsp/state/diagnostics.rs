//! What the client shows, and the messages that bring it up to date.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use crate::lsp::converter::Converter;
use crate::lsp::scope::CheckScope;
use crate::lsp::summary::DiagnosticsByFile;

/// What the client shows for one file.
#[derive(Debug, Default)]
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

/// Enough of what was sent for a file to tell whether it has changed. The diagnostics themselves
/// would be most of the server's memory in a project with many findings.
#[derive(PartialEq)]
struct Sent {
    buffer: Option<(u64, i32)>,
    is_empty: bool,
    hash: u64,
}

impl Sent {
    fn new(file: &FileDiagnostics) -> Self {
        // The protocol's types have no `Hash`, and their JSON leaves out nothing that a client sees.
        let mut hasher = DefaultHasher::new();
        serde_json::to_vec(&file.diagnostics).ok().hash(&mut hasher);
        Self {
            buffer: file.buffer,
            is_empty: file.diagnostics.is_empty(),
            hash: hasher.finish(),
        }
    }
}

#[derive(Default)]
pub struct PublishedDiagnostics(HashMap<CheckScope, HashMap<Url, Sent>>);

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
            if !old.is_empty && !after.contains_key(uri) {
                messages.push(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
            }
        }
        messages.sort_by(|a, b| a.uri.cmp(&b.uri));
        let mut shown = HashMap::new();
        for (uri, new) in after {
            let sent = Sent::new(&new);
            if before.get(&uri) != Some(&sent) {
                let version = new.buffer.map(|(_, version)| version);
                let message = PublishDiagnosticsParams::new(uri.clone(), new.diagnostics, version);
                messages.push(message);
            }
            shown.insert(uri, sent);
        }
        if !shown.is_empty() {
            self.0.insert(scope.clone(), shown);
        }
        messages
    }
}

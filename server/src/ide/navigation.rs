//! Where a target is defined, and where it is named.

use std::sync::Arc;

use super::Scope;
use super::target::{self, Target};
use crate::model::artifact::{GATES, NOTES, SPEC, STATE, TEST_PLAN};
use crate::model::gates::{Ledger, Preflight};
use crate::model::ids::{self, Family, Id};
use crate::model::notes::Notes;
use crate::text::Span;
use crate::workspace::{DefinitionSite, Document, File, Location, Workspace};

/// Where `target` is defined: nowhere, in one place, or in several if it is a duplicate.
pub fn definitions(scope: Scope, target: &Target) -> Vec<Location> {
    find_definitions(scope, target).unwrap_or_default()
}

/// None if the file that would define `target` is absent.
fn find_definitions(scope: Scope, target: &Target) -> Option<Vec<Location>> {
    let locations = match *target {
        Target::Id(id) => {
            let definitions = scope.workspace?.definitions_of(id);
            definitions
                .into_iter()
                .map(DefinitionSite::location)
                .collect()
        }
        Target::Question(id) => {
            let workspace = scope.workspace?;
            let question = workspace.question_list().get(id)?;
            vec![workspace.questions()?.at(question.anchor())]
        }
        Target::Gate(id) => {
            let ledger = scope.workspace?.parsed::<Ledger>(GATES)?;
            let gates = ledger.gates.iter().filter(|gate| gate.id == id);
            gates.map(|gate| ledger.at(gate.id)).collect()
        }
        Target::Note(id) => {
            let file = scope.workspace?.parsed::<Notes>(NOTES)?;
            let notes = file.notes.iter().filter(|note| note.id == id);
            notes.map(|note| file.at(note.id)).collect()
        }
        Target::Command(command) => {
            let table = scope.workspace?.parsed::<Preflight>(TEST_PLAN)?;
            let rows = table.approvals.iter().filter(|row| row.command == command);
            rows.map(|row| table.at(row.written)).collect()
        }
        Target::Workspace(slug) => vec![workspace_state(scope, slug)?.first_line()],
        Target::Requirement { capability, name } => {
            requirement_definitions(scope, capability, name)
        }
        // Only the path matters, so the file is not read.
        Target::ProjectFile(ref path) => {
            vec![Document::new(path.clone(), String::new()).first_line()]
        }
    };
    Some(locations)
}

/// The `state.md` of the workspace called `slug`. An ancestor's may lie in the archive.
pub(super) fn workspace_state<'a>(scope: Scope<'a>, slug: &str) -> Option<&'a Arc<Document>> {
    if let Some(workspace) = scope.neighbours.iter().find(|other| other.slug == slug)
        && let Some(state) = workspace.document(STATE)
    {
        return Some(state);
    }
    let lineage = &scope.external?.lineage;
    let ancestor = lineage.ancestors().find(|ancestor| ancestor.slug == slug)?;
    ancestor.state.as_ref()
}

/// The block in the capability's spec. Until the feature is merged into that, the delta itself.
fn requirement_definitions(scope: Scope, capability: &str, name: &str) -> Vec<Location> {
    let mut locations = Vec::new();
    if let Some(spec) = scope.shared.spec(capability) {
        for requirement in &spec.requirements {
            if requirement.block.name == name {
                locations.push(spec.at(requirement.block.name));
            }
        }
    }
    if locations.is_empty() {
        let target = Target::Requirement { capability, name };
        add_references(scope, &target, &mut locations);
    }
    locations
}

/// Every place that names `target`, its definitions included.
pub fn references(scope: Scope, target: &Target) -> Vec<Location> {
    let scopes = if target.spans_workspaces() {
        files_across_workspaces(scope)
    } else {
        files_in_workspace(scope)
    };
    let mut locations = Vec::new();
    for file_scope in scopes {
        add_references(file_scope, target, &mut locations);
    }
    locations
}

fn add_references(scope: Scope, target: &Target, locations: &mut Vec<Location>) {
    for span in occurrences(scope, target) {
        locations.push(scope.document.locate(span));
    }
}

fn files_in_workspace(scope: Scope<'_>) -> Vec<Scope<'_>> {
    let Some(workspace) = scope.workspace else {
        return Vec::new();
    };
    let documents = workspace.documents();
    documents
        .map(|document| Scope { document, ..scope })
        .collect()
}

/// The files that can name a workspace or a requirement: the shared ones, and the `state.md` and
/// `spec.md` of each workspace.
fn files_across_workspaces(scope: Scope<'_>) -> Vec<Scope<'_>> {
    let mut scopes = Vec::new();
    for document in scope.shared.files.values().filter_map(File::document) {
        scopes.push(Scope {
            workspace: None,
            document,
            ..scope
        });
    }
    for workspace in own_and_other_workspaces(scope) {
        for name in [STATE, SPEC] {
            if let Some(document) = workspace.document(name) {
                scopes.push(Scope {
                    workspace: Some(workspace),
                    document,
                    ..scope
                });
            }
        }
    }
    scopes
}

/// The scope's own workspace comes first, in the place of its copy among the neighbours.
fn own_and_other_workspaces(scope: Scope<'_>) -> Vec<&Workspace> {
    let Some(own) = scope.workspace else {
        return scope.neighbours.iter().collect();
    };
    let mut workspaces = vec![own];
    workspaces.extend(
        scope
            .neighbours
            .iter()
            .filter(|other| other.folder != own.folder),
    );
    workspaces
}

/// The places in the scope's document that name `target`.
pub fn occurrences(scope: Scope, target: &Target) -> Vec<Span> {
    let document = scope.document;
    match *target {
        Target::Id(id) => mentions_of(document, id),
        Target::Gate(word) if !target::may_name_gate(word, document.name()) => Vec::new(),
        Target::Question(word) | Target::Gate(word) | Target::Note(word) => {
            whole_words(document, word)
        }
        _ => target::positional_targets(scope)
            .into_iter()
            .filter(|(other, _)| other == target)
            .map(|(_, span)| span)
            .collect(),
    }
}

/// Where `id` is written, and each range that includes it.
pub(super) fn mentions_of(document: &Document, id: Id) -> Vec<Span> {
    // Test ids such as `T1` look like ordinary words, so the index leaves them out.
    if id.family == Family::Test {
        return ids::scan_tests(document.text())
            .filter(|test| test.id == id && !document.scan().is_example_at(test.span.start))
            .map(|test| test.span)
            .collect();
    }
    let mut spans = Vec::new();
    for mention in &document.ids().mentions {
        if mention.id == id {
            spans.push(mention.span);
        } else if mention.encloses(id) {
            spans.push(mention.extent());
        }
    }
    spans
}

/// Where `word` stands by itself, outside examples.
fn whole_words(document: &Document, word: &str) -> Vec<Span> {
    let text = document.text();
    let bytes = text.as_bytes();
    let mut spans = Vec::new();
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        let is_part_of_word =
            continues_word(bytes[..start].iter().rev()) || continues_word(bytes[end..].iter());
        if !is_part_of_word && !document.scan().is_example_at(start) {
            spans.push(Span::new(start, end));
        }
    }
    spans
}

/// Whether `bytes`, read away from a word, make it longer. A dash or a dot does only if more
/// follows, so `G1` is found in `see G1.` but not in `G1.2`.
fn continues_word<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> bool {
    match bytes.next() {
        Some(b'-' | b'.') => bytes.next().is_some_and(ids::is_word_byte),
        Some(byte) => ids::is_word_byte(byte),
        None => false,
    }
}

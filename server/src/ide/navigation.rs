//! Where a target is defined, and where it is named.

use std::sync::Arc;

use super::Scope;
use super::target::{self, Target};
use crate::markdown::Examples;
use crate::model::artifact::{GATES, NOTES, SPEC, STATE, TEST_PLAN};
use crate::model::gates::{Ledger, Preflight};
use crate::model::ids::{self, Family, Id};
use crate::model::notes::Notes;
use crate::text::Span;
use crate::workspace::{Defined, Document, Location, Workspace};

/// None, one, or several if it is defined more than once.
pub fn definitions(scope: Scope, target: &Target) -> Vec<Location> {
    let found = match *target {
        Target::Workspace(slug) => cursor_of(scope, slug).map(|state| vec![state.first_line()]),
        Target::Requirement { capability, name } => Some(requirement(scope, capability, name)),
        Target::ProjectFile(ref path) => Some(vec![
            Document::new(path.clone(), String::new()).first_line(),
        ]),
        _ => scope
            .workspace
            .and_then(|workspace| in_workspace(workspace, target)),
    };
    found.unwrap_or_default()
}

fn in_workspace(workspace: &Workspace, target: &Target) -> Option<Vec<Location>> {
    Some(match *target {
        Target::Id(id) => workspace
            .definitions_of(id)
            .into_iter()
            .map(Defined::location)
            .collect(),
        Target::Question(id) => vec![
            workspace
                .questions()?
                .at(workspace.question_list().get(id)?.anchor()),
        ],
        Target::Gate(id) => {
            let ledger = workspace.parsed::<Ledger>(GATES)?;
            ledger
                .gates
                .iter()
                .filter(|gate| gate.id == id)
                .map(|gate| ledger.at(gate.id))
                .collect()
        }
        Target::Note(id) => {
            let notes = workspace.parsed::<Notes>(NOTES)?;
            notes
                .notes
                .iter()
                .filter(|note| note.id == id)
                .map(|note| notes.at(note.id))
                .collect()
        }
        Target::Command(command) => {
            let table = workspace.parsed::<Preflight>(TEST_PLAN)?;
            table
                .approvals
                .iter()
                .filter(|row| row.command == command)
                .map(|row| table.at(row.written))
                .collect()
        }
        Target::Workspace(_) | Target::Requirement { .. } | Target::ProjectFile(_) => return None,
    })
}

/// The `state.md` of the workspace called `slug`, which for a parent may lie in the archive.
pub fn cursor_of<'a>(scope: Scope<'a>, slug: &str) -> Option<&'a Arc<Document>> {
    let live = scope
        .neighbours
        .iter()
        .find(|other| other.slug == slug)
        .and_then(|other| other.document(STATE));
    live.or_else(|| {
        scope
            .external?
            .lineage
            .ancestors()
            .find(|ancestor| ancestor.slug == slug)?
            .state
            .as_ref()
    })
}

/// The block in the capability's spec; until it is folded in there, the delta itself.
fn requirement(scope: Scope, capability: &str, name: &str) -> Vec<Location> {
    let folded_in = scope.shared.spec(capability).into_iter().flat_map(|spec| {
        let names = spec
            .model
            .requirements
            .iter()
            .map(|requirement| requirement.block.name);
        names
            .filter(|other| *other == name)
            .map(move |name| spec.at(name))
    });
    let found: Vec<Location> = folded_in.collect();
    if !found.is_empty() {
        return found;
    }
    let deltas = occurrences(scope, &Target::Requirement { capability, name });
    deltas
        .into_iter()
        .map(|span| scope.document.locate(span))
        .collect()
}

/// Every place that names `target`, its definitions included.
pub fn references(scope: Scope, target: &Target) -> Vec<Location> {
    let in_file = |workspace, document: &Arc<Document>| {
        let spans = occurrences(
            Scope {
                workspace,
                document,
                ..scope
            },
            target,
        );
        spans
            .into_iter()
            .map(|span| document.locate(span))
            .collect::<Vec<_>>()
    };
    if !target.spans_workspaces() {
        let documents = scope.workspace.into_iter().flat_map(Workspace::documents);
        return documents
            .flat_map(|document| in_file(scope.workspace, document))
            .collect();
    }
    let is_own = |other: &&Workspace| {
        scope
            .workspace
            .is_some_and(|own| own.folder == other.folder)
    };
    let workspaces = scope
        .workspace
        .into_iter()
        .chain(scope.neighbours.iter().filter(|other| !is_own(other)));
    let local = workspaces.flat_map(|one| {
        [STATE, SPEC]
            .into_iter()
            .filter_map(move |name| Some((Some(one), one.document(name)?)))
    });
    let shared = scope
        .shared
        .files
        .values()
        .filter_map(|file| Some((None, file.document()?)));
    shared
        .chain(local)
        .flat_map(|(workspace, document)| in_file(workspace, document))
        .collect()
}

/// The places in the scope's document that name `target`.
pub fn occurrences(scope: Scope, target: &Target) -> Vec<Span> {
    let document = scope.document;
    match *target {
        Target::Id(id) => mentions_of(document, id),
        Target::Gate(word) if !target::may_name_gate(word, document.name()) => Vec::new(),
        Target::Question(word) | Target::Gate(word) | Target::Note(word) => {
            whole_words(document.text(), word)
        }
        _ => target::placed(scope)
            .into_iter()
            .filter(|(other, _)| other == target)
            .map(|(_, span)| span)
            .collect(),
    }
}

/// Where `id` is written, and each range that it lies in.
pub fn mentions_of(document: &Document, id: Id) -> Vec<Span> {
    if id.family == Family::Test {
        let examples = Examples::new(document.text());
        let tests = ids::scan_tests(document.text())
            .filter(|test| test.id == id && !examples.hold(test.span.start));
        return tests.map(|test| test.span).collect();
    }
    let naming = document
        .ids()
        .mentions
        .iter()
        .filter(|mention| mention.id == id || mention.encloses(id));
    naming
        .map(|mention| {
            if mention.id == id {
                mention.span
            } else {
                mention.extent()
            }
        })
        .collect()
}

fn whole_words(text: &str, word: &str) -> Vec<Span> {
    /// Whether `bytes`, read away from a word, carry it on.
    fn goes_on<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> bool {
        bytes
            .next()
            .and_then(|next| {
                if b"-.".contains(next) {
                    bytes.next()
                } else {
                    Some(next)
                }
            })
            .is_some_and(ids::is_word_byte)
    }
    let (examples, bytes) = (Examples::new(text), text.as_bytes());
    let is_whole = |span: &Span| {
        !goes_on(bytes[..span.start].iter().rev()) && !goes_on(bytes[span.end..].iter())
    };
    let found = text
        .match_indices(word)
        .map(|(start, _)| Span::new(start, start + word.len()));
    found
        .filter(|span| is_whole(span) && !examples.hold(span.start))
        .collect()
}

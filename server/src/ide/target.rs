//! What a word in a file stands for.

use std::path::PathBuf;

use super::Scope;
use crate::model::artifact::{GATES, NOTES};
use crate::model::gates::Ledger;
use crate::model::ids::{self, Id, is_word_byte};
use crate::model::notes::{Note, Notes};
use crate::model::relative_path;
use crate::model::spec::Spec;
use crate::text::Span;
use crate::workspace::layout::{self, ACTIVE};
use crate::workspace::{Model, Workspace};

/// Something that is defined in one place and may be named in others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    Id(Id),
    Question(&'a str),
    Gate(&'a str),
    /// A note whose id is not numbered.
    Note(&'a str),
    Workspace(&'a str),
    Requirement {
        capability: &'a str,
        name: &'a str,
    },
    /// The command of a gate, which the preflight table approves.
    Command(&'a str),
    ProjectFile(PathBuf),
}

impl<'a> Target<'a> {
    /// The target at `offset`, and the span that names it.
    pub fn at(scope: Scope<'a>, offset: usize) -> Option<(Self, Span)> {
        positional_targets(scope)
            .into_iter()
            .find(|(_, span)| span.touches(offset))
            .or_else(|| numbered_id_at(scope, offset))
            .or_else(|| defined_word_at(scope, offset))
    }

    /// Whether it may be named in other workspaces too.
    pub const fn spans_workspaces(&self) -> bool {
        matches!(self, Self::Workspace(_) | Self::Requirement { .. })
    }
}

/// The targets that are known by where they stand and not by how they look, such as the value of
/// `sequence_parent` or a path in the manifest.
pub fn positional_targets(scope: Scope<'_>) -> Vec<(Target<'_>, Span)> {
    let mut found: Vec<(Target, &str)> = Vec::new();
    match scope.document.model() {
        Model::State(state) => {
            if let Some(slug) = state.sequence_parent() {
                found.push((Target::Workspace(slug), slug));
            }
        }
        Model::Spec(spec) => found = requirement_names(scope, spec),
        Model::Ledger(ledger) => {
            for gate in &ledger.gates {
                found.push((Target::Command(gate.check), gate.check));
            }
            for &id in &ledger.abandoned {
                found.push((Target::Gate(id), id));
            }
        }
        Model::Preflight(table) => {
            for row in &table.approvals {
                found.push((Target::Command(&row.command), row.written));
            }
        }
        Model::Manifest(manifest) => {
            for row in manifest.rows.iter().filter(|row| row.is_present) {
                found.push((project_file(scope, row.path), row.path));
            }
        }
        Model::Notes(notes) => {
            for (path, _) in notes.notes.iter().filter_map(Note::anchor) {
                found.push((project_file(scope, path), path));
            }
        }
        _ if scope.is_root_file(ACTIVE) => {
            let slug = scope.document.body().trim();
            found.push((Target::Workspace(slug), slug));
        }
        _ => {}
    }
    found
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(target, text)| (target, scope.document.span(text)))
        .collect()
}

fn requirement_names<'a>(scope: Scope<'a>, spec: &Spec<'a>) -> Vec<(Target<'a>, &'a str)> {
    let mut found = Vec::new();
    let Some(default_capability) = scope.capability() else {
        return found;
    };
    for requirement in &spec.requirements {
        let capability = requirement.delta.capability.unwrap_or(default_capability);
        let name = requirement.block.name;
        found.push((Target::Requirement { capability, name }, name));
    }
    found
}

fn project_file(scope: Scope, path: &str) -> Target<'static> {
    let project = layout::project_of(&scope.shared.root);
    Target::ProjectFile(project.join(relative_path::cleaned(path)))
}

fn numbered_id_at<'a>(scope: Scope<'a>, offset: usize) -> Option<(Target<'a>, Span)> {
    let workspace = scope.workspace?;
    for mention in &scope.document.ids().mentions {
        if mention.span.touches(offset) {
            return Some((Target::Id(mention.id), mention.span));
        }
    }
    // `T1` may be an ordinary word, so it is a test only if the workspace defines it.
    let text = scope.document.text();
    for test in ids::scan_tests(text) {
        if test.span.touches(offset)
            && workspace.defines(test.id)
            && !scope.document.scan().is_example_at(test.span.start)
        {
            return Some((Target::Id(test.id), test.span));
        }
    }
    None
}

/// Questions, gates and notes may be called anything, so a word is one only if its file defines it.
fn defined_word_at<'a>(scope: Scope<'a>, offset: usize) -> Option<(Target<'a>, Span)> {
    let workspace = scope.workspace?;
    let text = scope.document.text();
    let word = word_around(text, offset)
        .slice(text)
        .trim_matches(['-', '.']);
    let target = if workspace.question_list().get(word).is_some() {
        Target::Question(word)
    } else if may_name_gate(word, scope.document.name()) && has_gate(workspace, word) {
        Target::Gate(word)
    } else if has_note(workspace, word) {
        Target::Note(word)
    } else {
        return None;
    };
    let span = scope.document.span(word);
    if scope.document.scan().is_example_at(span.start) {
        return None;
    }
    Some((target, span))
}

fn has_gate(workspace: &Workspace, id: &str) -> bool {
    let ledger = workspace.parsed::<Ledger>(GATES);
    ledger.is_some_and(|ledger| ledger.gates.iter().any(|gate| gate.id == id))
}

fn has_note(workspace: &Workspace, id: &str) -> bool {
    let file = workspace.parsed::<Notes>(NOTES);
    file.is_some_and(|file| file.notes.iter().any(|note| note.id == id))
}

/// A gate may be called `build`, which outside `gates.md` is just a word.
pub(super) fn may_name_gate(word: &str, file_name: &str) -> bool {
    file_name == GATES || !word.chars().all(char::is_alphabetic)
}

/// The letters, digits, dashes and dots around `offset`.
pub(super) fn word_around(text: &str, offset: usize) -> Span {
    let offset = offset.min(text.len());
    let (before, after) = text.as_bytes().split_at(offset);
    let length_before = word_length(before.iter().rev());
    let length_after = word_length(after.iter());
    Span::new(offset - length_before, offset + length_after)
}

fn word_length<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes
        .take_while(|&byte| is_word_byte(byte) || matches!(byte, b'-' | b'.'))
        .count()
}

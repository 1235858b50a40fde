//! What a word in a file stands for.

use std::path::PathBuf;

use super::Scope;
use crate::markdown::Examples;
use crate::model::artifact::{GATES, NOTES};
use crate::model::gates::{Ledger, Preflight};
use crate::model::ids::{self, Id, is_word_byte};
use crate::model::manifest::Manifest;
use crate::model::notes::{Note, Notes};
use crate::model::spec::Spec;
use crate::model::{State, relative_path};
use crate::text::Span;
use crate::workspace::layout::{self, ACTIVE};

/// Something that is defined in one place and may be named in others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    Id(Id),
    Question(&'a str),
    Gate(&'a str),
    /// A note whose id is no number.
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
        let by_place = placed(scope)
            .into_iter()
            .find(|(_, span)| span.touches(offset));
        by_place
            .or_else(|| numbered(scope, offset))
            .or_else(|| named(scope, offset))
    }

    /// Whether it may be named in other workspaces too.
    pub const fn spans_workspaces(&self) -> bool {
        matches!(self, Self::Workspace(_) | Self::Requirement { .. })
    }
}

/// The targets in the document that are told by where they stand, and not by how they look.
pub fn placed(scope: Scope<'_>) -> Vec<(Target<'_>, Span)> {
    let mut found: Vec<(Target, &str)> = Vec::new();
    let slug = match scope.model::<State>() {
        Some(state) => state.model.sequence_parent(),
        None => scope
            .is_root_file(ACTIVE)
            .then(|| scope.document.body().trim()),
    };
    found.extend(slug.map(|slug| (Target::Workspace(slug), slug)));
    if let Some((spec, own)) = scope.model::<Spec>().zip(scope.capability()) {
        found.extend(spec.model.requirements.iter().map(|requirement| {
            let (capability, name) = (
                requirement.delta.capability.unwrap_or(own),
                requirement.block.name,
            );
            (Target::Requirement { capability, name }, name)
        }));
    }
    if let Some(ledger) = scope.model::<Ledger>() {
        found.extend(
            ledger
                .model
                .gates
                .iter()
                .map(|gate| (Target::Command(gate.check), gate.check)),
        );
        found.extend(
            ledger
                .model
                .abandoned
                .iter()
                .map(|&id| (Target::Gate(id), id)),
        );
    }
    let approvals = scope
        .model::<Preflight>()
        .into_iter()
        .flat_map(|table| &table.model.approvals);
    found.extend(approvals.map(|row| (Target::Command(&row.command), row.written)));

    let rows = scope
        .model::<Manifest>()
        .into_iter()
        .flat_map(|manifest| &manifest.model.rows);
    let notes = scope
        .model::<Notes>()
        .into_iter()
        .flat_map(|notes| &notes.model.notes);
    let subjects = notes.filter_map(Note::anchor).map(|(subject, _)| subject);
    let project = layout::project_of(&scope.shared.root);
    let paths = rows
        .filter(|row| row.is_present)
        .map(|row| row.path)
        .chain(subjects);
    found.extend(paths.map(|path| {
        (
            Target::ProjectFile(project.join(relative_path::cleaned(path))),
            path,
        )
    }));

    found
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(target, text)| (target, scope.document.span(text)))
        .collect()
}

fn numbered<'a>(scope: Scope<'a>, offset: usize) -> Option<(Target<'a>, Span)> {
    let (workspace, document) = (scope.workspace?, scope.document);
    let tests = ids::scan_tests(document.text())
        .filter(|test| test.span.touches(offset) && workspace.defines(test.id));
    let tests = tests.filter(|test| !Examples::new(document.text()).hold(test.span.start));
    let mention = document
        .ids()
        .mentions
        .iter()
        .copied()
        .chain(tests)
        .find(|mention| mention.span.touches(offset))?;
    Some((Target::Id(mention.id), mention.span))
}

/// Questions, gates and notes may be called anything, so a word is one only if its file says so.
fn named<'a>(scope: Scope<'a>, offset: usize) -> Option<(Target<'a>, Span)> {
    let workspace = scope.workspace?;
    let text = scope.document.text();
    let word = word_around(text, offset)
        .slice(text)
        .trim_matches(['-', '.']);
    let is_gate = |ledger: &Ledger| ledger.gates.iter().any(|gate| gate.id == word);
    let is_note = |notes: &Notes| notes.notes.iter().any(|note| note.id == word);
    let target = if workspace.question_list().get(word).is_some() {
        Target::Question(word)
    } else if may_name_gate(word, scope.document.name())
        && workspace
            .parsed(GATES)
            .is_some_and(|ledger| is_gate(ledger.model))
    {
        Target::Gate(word)
    } else {
        workspace
            .parsed(NOTES)
            .filter(|notes| is_note(notes.model))
            .map(|_| Target::Note(word))?
    };
    let span = scope.document.span(word);
    (!Examples::new(text).hold(span.start)).then_some((target, span))
}

/// A gate may be called `build`, which in other files is just a word.
pub fn may_name_gate(word: &str, file: &str) -> bool {
    file == GATES || !word.chars().all(char::is_alphabetic)
}

/// The letters, digits, dashes and dots around `offset`.
pub fn word_around(text: &str, offset: usize) -> Span {
    let is_inside = |byte: &&u8| is_word_byte(byte) || matches!(byte, b'-' | b'.');
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    Span::new(
        before.len() - before.iter().rev().take_while(is_inside).count(),
        before.len() + after.iter().take_while(is_inside).count(),
    )
}

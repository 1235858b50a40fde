//! What a file defines, for outlines and for the search across workspaces.

use super::Scope;
use crate::markdown::{Field, Heading, lines};
use crate::model::definition::Form;
use crate::model::gates::{Gate, GateProgress, Ledger};
use crate::model::ids::Family;
use crate::model::notes::Notes;
use crate::model::questions::{Name, Questions};
use crate::model::spec::{Change, Spec};
use crate::model::{Key, State};
use crate::text::{Span, excerpt};
use crate::workspace::{Location, Model, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Section,
    Workspace,
    Question,
    Slice,
    Gate,
    Requirement,
    Id,
}

/// One thing that a file defines. Its texts are short and free of control characters.
#[derive(Debug)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub kind: SymbolKind,
    pub span: Span,
}

impl Entry {
    fn new(kind: SymbolKind, id: &str, title: &str, span: Span) -> Self {
        Self {
            id: excerpt(id).into(),
            title: excerpt(title).into(),
            status: None,
            kind,
            span,
        }
    }

    fn set_status(&mut self, status: &str) {
        self.status = Some(excerpt(status).into());
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.id, self.title).trim().into()
    }
}

/// Everything that the document defines, in no particular order.
pub fn in_document(scope: Scope) -> Vec<Entry> {
    let mut entries = Vec::new();
    match scope.document.model() {
        Model::Questions(questions) => add_questions(scope, questions, &mut entries),
        Model::Ledger(ledger) => add_gates(scope, ledger, &mut entries),
        Model::Notes(notes) => add_notes(scope, notes, &mut entries),
        Model::Spec(spec) => add_requirements(scope, spec, &mut entries),
        _ => {}
    }
    // An id such as `AC-001` means something only inside a workspace.
    if scope.workspace.is_some() {
        add_numbered_ids(scope, &mut entries);
    }
    entries
}

fn add_questions(scope: Scope, questions: &Questions, entries: &mut Vec<Entry>) {
    let state = scope.workspace.and_then(Workspace::state);
    for question in questions
        .question_list(state.map(|state| state.model))
        .iter()
    {
        if question.id.is_empty() {
            continue;
        }
        let title = question.text(Name::Question).unwrap_or_default();
        let span = scope.document.span(question.anchor());
        let mut entry = Entry::new(SymbolKind::Question, question.id, &title, span);
        let status_and_gate: Vec<String> = [Name::Status, Name::Gate]
            .into_iter()
            .filter_map(|name| question.text(name))
            .collect();
        if !status_and_gate.is_empty() {
            entry.set_status(&status_and_gate.join(", "));
        }
        entries.push(entry);
    }
}

fn add_gates(scope: Scope, ledger: &Ledger, entries: &mut Vec<Entry>) {
    for gate in &ledger.gates {
        let span = scope.document.span(gate.id);
        let mut entry = Entry::new(SymbolKind::Gate, gate.id, gate.title, span);
        entry.set_status(gate_status(gate));
        entries.push(entry);
    }
}

fn gate_status(gate: &Gate) -> &'static str {
    if gate.abandoned_at.is_some() {
        return "abandoned";
    }
    match gate.progress() {
        GateProgress::Met => "met",
        GateProgress::Unticked | GateProgress::WithoutEvidence => "unmet",
        GateProgress::NotRun | GateProgress::Outdated => "stale",
    }
}

fn add_notes(scope: Scope, notes: &Notes, entries: &mut Vec<Entry>) {
    for note in &notes.notes {
        let span = scope.document.span(note.id);
        entries.push(Entry::new(SymbolKind::Id, note.id, note.summary, span));
    }
}

fn add_requirements(scope: Scope, spec: &Spec, entries: &mut Vec<Entry>) {
    for requirement in &spec.requirements {
        let block = &requirement.block;
        let span = scope.document.span(block.place());
        let mut entry = Entry::new(SymbolKind::Requirement, "Requirement:", block.name, span);
        // Only a feature's spec holds deltas. A capability's spec just says what is so.
        if scope.workspace.is_some() {
            entry.set_status(match requirement.delta.change {
                Change::Added => "added",
                Change::Modified => "modified",
                Change::Removed => "removed",
            });
        }
        entries.push(entry);
    }
}

fn add_numbered_ids(scope: Scope, entries: &mut Vec<Entry>) {
    for definition in &scope.document.ids().definitions {
        if definition.form == Form::Loose {
            continue;
        }
        let kind = match definition.id.family {
            // These were added from their models, which know more about them.
            Family::Question | Family::Note => continue,
            Family::Slice => SymbolKind::Slice,
            _ => SymbolKind::Id,
        };
        let at = scope.document.locate(definition.span);
        let mut entry = Entry::new(kind, at.text(), &at.title(), at.span);
        if definition.form == Form::Heading
            && let Some(status) = status_under(&at)
        {
            entry.set_status(status);
        }
        entries.push(entry);
    }
}

/// The workspace itself, if the document is its `state.md`.
pub fn workspace(scope: Scope) -> Option<Entry> {
    let state = scope.model::<State>()?;
    let span = state.document.first_line().span;
    let mut entry = Entry::new(SymbolKind::Workspace, &scope.workspace?.slug, "", span);
    if let Some(phase) = state.value(Key::Phase) {
        entry.set_status(phase);
    }
    Some(entry)
}

/// The value of the `Status:` field between `heading` and the next heading.
fn status_under(heading: &Location) -> Option<&str> {
    let rest = &heading.document.text()[heading.span.end..];
    for line in lines(rest).skip(1).filter_map(|line| line.prose()) {
        if Heading::parse(line).is_some() {
            break;
        }
        if let Some(field) = Field::parse(line)
            && field.key.eq_ignore_ascii_case("status")
        {
            return Some(field.value);
        }
    }
    None
}

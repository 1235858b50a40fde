//! What a file defines, for outlines and the search across workspaces.

use super::Scope;
use crate::markdown::{Field, Heading, lines};
use crate::model::definition::Form;
use crate::model::gates::{Ledger, Standing};
use crate::model::ids::Family;
use crate::model::notes::Notes;
use crate::model::questions::{Name, Questions};
use crate::model::spec::{Change, Spec};
use crate::model::{Key, State};
use crate::text::{Span, excerpt};
use crate::workspace::Location;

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

/// One thing that is defined.
#[derive(Debug)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub status: Option<String>,
    pub kind: SymbolKind,
    pub span: Span,
}

impl Entry {
    pub fn name(&self) -> String {
        format!("{} {}", self.id, self.title).trim().into()
    }
}

/// In no order.
pub fn in_document(scope: Scope) -> Vec<Entry> {
    let (document, mut entries) = (scope.document, Vec::new());
    let mut add = |kind, id: &str, place: &str, title: &str, status: Option<&str>| {
        let (id, title, status) = (
            excerpt(id).into(),
            excerpt(title).into(),
            status.map(|text| excerpt(text).into()),
        );
        entries.push(Entry {
            id,
            title,
            status,
            kind,
            span: document.span(place),
        });
    };
    if let Some(questions) = scope.model::<Questions>() {
        let state = scope
            .workspace
            .and_then(|workspace| workspace.state())
            .map(|state| state.model);
        for question in questions
            .model
            .question_list(state)
            .iter()
            .filter(|question| !question.id.is_empty())
        {
            let facts: Vec<_> = [Name::Status, Name::Gate]
                .into_iter()
                .filter_map(|name| question.text(name))
                .collect();
            let (title, status) = (
                question.text(Name::Question).unwrap_or_default(),
                facts.join(", "),
            );
            add(
                SymbolKind::Question,
                question.id,
                question.anchor(),
                &title,
                Some(&*status).filter(|text| !text.is_empty()),
            );
        }
    }
    for gate in scope
        .model::<Ledger>()
        .into_iter()
        .flat_map(|ledger| &ledger.model.gates)
    {
        let status = match gate.standing() {
            _ if gate.abandoned_at.is_some() => "abandoned",
            Standing::Met => "met",
            Standing::Unticked | Standing::WithoutEvidence => "unmet",
            Standing::NotRun | Standing::Outdated => "stale",
        };
        add(SymbolKind::Gate, gate.id, gate.id, gate.title, Some(status));
    }
    for note in scope
        .model::<Notes>()
        .into_iter()
        .flat_map(|notes| &notes.model.notes)
    {
        add(SymbolKind::Id, note.id, note.id, note.summary, None);
    }
    for requirement in scope
        .model::<Spec>()
        .into_iter()
        .flat_map(|spec| &spec.model.requirements)
    {
        let status = scope.workspace.map(|_| match requirement.delta.change {
            Change::Added => "added",
            Change::Modified => "modified",
            Change::Removed => "removed",
        });
        add(
            SymbolKind::Requirement,
            "Requirement:",
            requirement.block.place(),
            requirement.block.name,
            status,
        );
    }
    let is_left =
        |family| !matches!(family, Family::Question | Family::Note) && scope.workspace.is_some();
    for definition in document
        .ids()
        .definitions
        .iter()
        .filter(|one| one.form != Form::Loose && is_left(one.id.family))
    {
        let (place, id) = (
            document.locate(definition.span),
            definition.span.slice(document.text()),
        );
        let kind = if definition.id.family == Family::Slice {
            SymbolKind::Slice
        } else {
            SymbolKind::Id
        };
        add(
            kind,
            id,
            id,
            &title_after(&place),
            (definition.form == Form::Heading)
                .then(|| status_under(&place))
                .flatten(),
        );
    }
    entries
}

/// The workspace itself, if the document is its cursor.
pub fn workspace(scope: Scope) -> Option<Entry> {
    let (state, id) = (
        scope.model::<State>()?,
        excerpt(&scope.workspace?.slug).into(),
    );
    let status = state.value(Key::Phase).map(|phase| excerpt(phase).into());
    Some(Entry {
        id,
        title: String::new(),
        status,
        kind: SymbolKind::Workspace,
        span: state.document.first_line().span,
    })
}

/// The words that follow the id at `place` on its line; in a row, the next cell.
pub fn title_after(place: &Location) -> String {
    let rest = Span::new(
        place.span.end,
        place.document.line_around(place.span.end).end,
    )
    .slice(place.document.text());
    let title = rest.trim_start_matches(|c: char| c.is_whitespace() || "*_`]:|—–-".contains(c));
    excerpt(title.split(" |").next().unwrap_or(title).trim()).into()
}

/// The `Status:` field between the heading at `place` and the next.
fn status_under(place: &Location) -> Option<&str> {
    let below = lines(&place.document.text()[place.span.end..])
        .skip(1)
        .filter_map(|line| line.prose());
    let mut fields = below
        .take_while(|line| Heading::parse(line).is_none())
        .filter_map(Field::parse);
    fields
        .find(|field| field.key.eq_ignore_ascii_case("status"))
        .map(|field| field.value)
}

//! The ids that exist, the next free ones, and a new question or slice that has one.

use super::item::{Item, ItemKind, LinePrefix};
use crate::ide::Scope;
use crate::model::ids::{Family, Id};
use crate::model::questions::{Name, Question};
use crate::text::{Span, excerpt, line_ending, strip_prefix_any_case};
use crate::workspace::{DefinitionSite, Workspace};

const NEXT_FREE_DETAIL: &str = "the next free id";

/// The ids that start with the typed word. With no word, that is all of them.
pub(super) fn matching(scope: Scope, prefix: LinePrefix, now: &str) -> Vec<Item> {
    let mut items = Vec::new();
    let Some(workspace) = scope.workspace else {
        return items;
    };
    // A colon or a dash triggers completion, but in prose it is only punctuation.
    if prefix.word.is_empty() && prefix.lead.ends_with([':', '-']) {
        return items;
    }
    for family in Family::all() {
        if family == Family::Question || !may_start_id(prefix.word, family.prefix()) {
            continue;
        }
        items.extend(existing(workspace, family, prefix));
        if family.owners().contains(&scope.document.name()) {
            items.push(next_free_item(workspace, family, prefix));
        }
    }
    if may_start_id(prefix.word, "q-") {
        items.extend(questions(workspace.question_list().iter(), prefix));
        items.extend(next_question(scope, prefix, now));
    }
    items.retain(|item| strip_prefix_any_case(&item.label, prefix.word).is_some());
    items
}

/// Both `SL` and `slice-00` may start an id with the prefix `SLICE-`.
fn may_start_id(word: &str, id_prefix: &str) -> bool {
    id_prefix.starts_with(word) || strip_prefix_any_case(word, id_prefix).is_some()
}

/// The definitions in `family`, apart from the one that is being typed.
fn other_definitions<'a>(
    workspace: &'a Workspace,
    family: Family,
    prefix: LinePrefix,
) -> Vec<DefinitionSite<'a>> {
    let mut others = Vec::new();
    for defined in workspace.definitions_in(family) {
        let written = defined.definition.span.slice(defined.document.text());
        if !prefix.is_being_typed(written) {
            others.push(defined);
        }
    }
    others
}

fn existing(workspace: &Workspace, family: Family, prefix: LinePrefix) -> Vec<Item> {
    let mut definitions = other_definitions(workspace, family, prefix);
    definitions.dedup_by_key(|defined| defined.definition.id);
    let mut items = Vec::new();
    for defined in definitions {
        let id = defined.definition.id.to_string();
        let title = excerpt(&defined.location().title()).into_owned();
        items.push(prefix.item(ItemKind::Id, id, Some(&title)));
    }
    items
}

pub(super) fn slices(workspace: &Workspace, prefix: LinePrefix) -> Vec<Item> {
    existing(workspace, Family::Slice, prefix)
}

/// The highest id plus 1. DevRites never fills a gap.
fn next_free(workspace: &Workspace, family: Family, prefix: LinePrefix) -> Id {
    let highest = other_definitions(workspace, family, prefix)
        .iter()
        .map(|defined| defined.definition.id.number)
        .max();
    Id {
        family,
        digits: if family == Family::Test { 1 } else { 3 },
        number: highest.unwrap_or(0).saturating_add(1),
    }
}

pub(super) fn next_free_item(workspace: &Workspace, family: Family, prefix: LinePrefix) -> Item {
    let id = next_free(workspace, family, prefix);
    prefix.item(ItemKind::Id, id.to_string(), Some(NEXT_FREE_DETAIL))
}

pub(super) fn questions<'a>(
    questions: impl Iterator<Item = &'a Question<'a>>,
    prefix: LinePrefix,
) -> Vec<Item> {
    let mut items = Vec::new();
    for question in questions {
        if question.id.is_empty() || prefix.is_being_typed(question.id) {
            continue;
        }
        let text = question.text(Name::Question);
        let detail = text.as_deref().map(excerpt);
        items.push(prefix.item(ItemKind::Id, question.id, detail.as_deref()));
    }
    items
}

/// The id for a new question, where its heading is being typed.
pub(super) fn next_question(scope: Scope, prefix: LinePrefix, now: &str) -> Option<Item> {
    if prefix.lead != "## " || !Family::Question.owners().contains(&scope.document.name()) {
        return None;
    }
    let id = scope.workspace?.next_question_id(now);
    Some(prefix.item(ItemKind::Id, id, Some(NEXT_FREE_DETAIL)))
}

pub(super) fn question_template(scope: Scope, prefix: LinePrefix, now: &str) -> Option<Item> {
    let id = scope.workspace?.next_question_id(now);
    let text = format!(
        "## {id}\n\
         status: open\n\
         slice: $1\n\
         gate: blocking\n\
         question: $2\n\
         proposed: $0\n\
         raised_at: {now}\n\
         answered_at:\n\
         answer:"
    );
    template(scope, prefix, "question", &format!("## {id}"), &text)
}

pub(super) fn slice_template(scope: Scope, prefix: LinePrefix) -> Option<Item> {
    let id = next_free(scope.workspace?, Family::Slice, prefix);
    let text = format!(
        "## {id} $1\n\
         Goal: $2\n\
         Satisfies: $3\n\
         Dependencies: none\n\
         Files likely touched: $4\n\
         Tests/proof: $5\n\
         Done condition: $0"
    );
    template(scope, prefix, "slice", &format!("## {id}"), &text)
}

/// A template replaces its whole line. So it is offered only on a line that holds nothing but the
/// start of `## `, of the `noun`, or of its label "new `noun`".
fn template(
    scope: Scope,
    prefix: LinePrefix,
    noun: &str,
    detail: &str,
    text: &str,
) -> Option<Item> {
    let label = format!("new {noun}");
    let cursor = prefix.word_span.end;
    let is_at_line_end = scope.document.line_around(cursor).end == cursor;
    let is_asked_for = ["## ", &label, noun]
        .iter()
        .any(|trigger| strip_prefix_any_case(trigger, prefix.text).is_some());
    if !is_at_line_end || !is_asked_for {
        return None;
    }
    Some(Item {
        label,
        kind: ItemKind::Template,
        detail: Some(detail.to_owned()),
        text: text.replace('\n', line_ending(scope.document.text())),
        span: Span::new(cursor - prefix.text.len(), cursor),
    })
}

//! The ids that exist, and the next free ones.

use super::{Item, ItemKind, Typed};
use crate::ide::Scope;
use crate::ide::entries::title_after;
use crate::model::ids::{Family, Id};
use crate::model::questions::{Name, Question};
use crate::text::{excerpt, strip_prefix_any_case};
use crate::workspace::{Defined, Workspace};

const NEXT_FREE: Option<&str> = Some("the next free id");

/// The ids that the typed word may be the start of. With no word, all; but a dash or colon alone asks for nothing.
pub(super) fn matching(scope: Scope, typed: Typed, now: &str) -> Vec<Item> {
    let is_asked = !typed.word.is_empty() || !typed.lead.ends_with([':', '-']);
    let Some(workspace) = scope.workspace.filter(|_| is_asked) else {
        return Vec::new();
    };
    let fits = |prefix: &str| {
        prefix.starts_with(typed.word) || strip_prefix_any_case(typed.word, prefix).is_some()
    };
    let mut items = Vec::new();
    for family in
        Family::all().filter(|&family| family != Family::Question && fits(family.prefix()))
    {
        items.extend(existing(workspace, family, typed));
        let is_owner = family.owners().contains(&scope.document.name());
        items.extend(is_owner.then(|| next_item(workspace, family, typed)));
    }
    if fits("q-") {
        items.extend(questions(workspace.question_list().iter(), typed));
        items.extend(next_question(scope, typed, now));
    }
    items.retain(|item| strip_prefix_any_case(&item.label, typed.word).is_some());
    items
}

fn existing<'a>(
    workspace: &'a Workspace,
    family: Family,
    typed: Typed<'a>,
) -> impl Iterator<Item = Item> {
    let mut previous = None;
    let others = workspace
        .definitions_in(family)
        .filter(move |defined| !is_being_typed(defined, typed));
    let distinct = others.filter(move |defined| {
        previous.replace(defined.definition.id) != Some(defined.definition.id)
    });
    distinct.map(move |defined| {
        typed.item(
            ItemKind::Id,
            defined.definition.id.to_string(),
            Some(&title_after(&defined.location())),
        )
    })
}

fn is_being_typed(defined: &Defined, typed: Typed) -> bool {
    std::ptr::eq(
        defined
            .definition
            .span
            .slice(defined.document.text())
            .as_ptr(),
        typed.word.as_ptr(),
    )
}

/// The highest id plus 1. DevRites never fills a gap.
pub(super) fn next_free(workspace: &Workspace, family: Family, typed: Typed) -> Id {
    let others = workspace
        .definitions_in(family)
        .filter(|defined| !is_being_typed(defined, typed));
    let number = others
        .map(|defined| defined.definition.id.number)
        .max()
        .unwrap_or(0)
        .saturating_add(1);
    Id {
        family,
        digits: if family == Family::Test { 1 } else { 3 },
        number,
    }
}

pub(super) fn next_item(workspace: &Workspace, family: Family, typed: Typed) -> Item {
    typed.item(
        ItemKind::Id,
        next_free(workspace, family, typed).to_string(),
        NEXT_FREE,
    )
}

pub(super) fn slices<'a>(workspace: &'a Workspace, typed: Typed<'a>) -> impl Iterator<Item = Item> {
    existing(workspace, Family::Slice, typed)
}

pub(super) fn questions<'a>(
    questions: impl Iterator<Item = &'a Question<'a>>,
    typed: Typed,
) -> Vec<Item> {
    let others = questions
        .filter(|question| !question.id.is_empty() && question.id.as_ptr() != typed.word.as_ptr());
    let item = |question: &Question| {
        typed.item(
            ItemKind::Id,
            question.id,
            question
                .text(Name::Question)
                .as_deref()
                .map(excerpt)
                .as_deref(),
        )
    };
    others.map(item).collect()
}

/// The id for a new question, where its heading is being typed.
pub(super) fn next_question(scope: Scope, typed: Typed, now: &str) -> Option<Item> {
    let is_heading =
        typed.lead == "## " && Family::Question.owners().contains(&scope.document.name());
    Some(
        typed.item(
            ItemKind::Id,
            scope
                .workspace
                .filter(|_| is_heading)?
                .question_list()
                .next_id(now),
            NEXT_FREE,
        ),
    )
}

/// The open questions, at the start of a batch file's line.
pub(super) fn in_batch(scope: Scope, typed: Typed) -> Vec<Item> {
    let Some(workspace) = scope
        .workspace
        .filter(|_| matches!(typed.lead.trim(), "" | "--drop"))
    else {
        return Vec::new();
    };
    let items = questions(workspace.question_list().open(), typed).into_iter();
    items
        .map(|item| Item {
            text: format!("{}: ", item.text),
            ..item
        })
        .collect()
}

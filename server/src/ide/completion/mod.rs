//! Completion. It goes by the text before the cursor, since a line that is being typed seldom parses.

mod cursor;
mod ids;
mod settings;
mod templates;

use super::Scope;
use super::target::word_around;
use crate::markdown::{Examples, Field};
use crate::model::ids::Family;
use crate::model::questions::{Gate, Name, Status};
use crate::model::tasks::DEPENDENCY_KEYS;
use crate::text::Span;
use crate::workspace::Model;
use crate::workspace::layout::ACTIVE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Key,
    Value,
    Id,
    /// Its text has the tab stops `$0` to `$9`, and no other `$`.
    Template,
}

#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: Option<String>,
    pub text: String,
    /// What `text` replaces.
    pub span: Span,
}

/// What stands before the cursor.
#[derive(Clone, Copy, Debug)]
struct Typed<'a> {
    line: &'a str,
    /// The line before `word`.
    lead: &'a str,
    word: &'a str,
    /// Where `word` is.
    span: Span,
}

impl<'a> Typed<'a> {
    fn item(self, kind: ItemKind, label: impl Into<String>, detail: Option<&str>) -> Item {
        let label = label.into();
        let gap = if self.lead.ends_with([':', '=']) {
            " "
        } else {
            ""
        };
        Item {
            text: format!("{gap}{label}"),
            label,
            kind,
            detail: detail.map(String::from),
            span: self.span,
        }
    }

    fn key(self, name: &str, separator: &str, meaning: &str) -> Item {
        Item {
            text: format!("{name}{separator}"),
            ..self.item(ItemKind::Key, name, Some(meaning))
        }
    }

    fn values<T: Into<String>>(self, words: impl IntoIterator<Item = T>) -> Vec<Item> {
        words
            .into_iter()
            .map(|word| self.item(ItemKind::Value, word, None))
            .collect()
    }

    /// The field whose value is being typed.
    fn field(self) -> Option<Field<'a>> {
        Field::parse(self.lead)
    }
}

/// The items at `offset`, the most likely first.
pub fn at(scope: Scope, offset: usize, now: &str) -> Vec<Item> {
    let text = scope.document.text();
    let line = Span::new(scope.document.line_around(offset).start.min(offset), offset).slice(text);
    let word = Span::new(word_around(text, offset).start, offset)
        .slice(text)
        .trim_start_matches(['-', '.']);
    let Some(lead) = line
        .strip_suffix(word)
        .filter(|_| !Examples::new(text).hold(offset.saturating_sub(1)))
    else {
        return Vec::new();
    };
    let typed = Typed {
        line,
        lead,
        word,
        span: Span::new(offset - word.len(), offset),
    };
    let particular = match scope.document.model() {
        Model::State(state) => cursor::items(scope, state, typed),
        Model::Questions(_) => in_questions(scope, typed, now),
        Model::Tasks(_) => in_tasks(scope, typed),
        Model::Batch(_) => Some(ids::in_batch(scope, typed)),
        Model::Afk(_) => Some(settings::in_afk(typed)),
        Model::Config(_) => Some(settings::in_config(typed)),
        _ => scope
            .is_root_file(ACTIVE)
            .then(|| typed.values(scope.shared.slugs.iter())),
    };
    particular.unwrap_or_else(|| ids::matching(scope, typed, now))
}

fn in_questions(scope: Scope, typed: Typed, now: &str) -> Option<Vec<Item>> {
    let template = templates::question(scope, typed, now);
    if matches!(typed.lead, "" | "## ") || template.is_some() {
        let names = Name::ALL.into_iter().filter(|_| typed.lead.is_empty());
        let fields = names.map(|name| typed.key(name.as_str(), ": ", name.meaning()));
        return Some(
            fields
                .chain(template)
                .chain(ids::next_question(scope, typed, now))
                .collect(),
        );
    }
    let workspace = scope.workspace?;
    Some(
        match Name::parse(typed.field().filter(|field| field.value.is_empty())?.key)? {
            Name::Status => typed.values(Status::ALL.map(Status::as_str)),
            Name::Gate => typed.values(Gate::ALL.map(Gate::as_str)),
            Name::Slice => ids::slices(workspace, typed)
                .chain(typed.values(["spec", "plan"]))
                .collect(),
            Name::Supersedes => ids::questions(
                workspace
                    .question_list()
                    .iter()
                    .filter(|question| !question.is_open()),
                typed,
            ),
            _ => return None,
        },
    )
}

fn in_tasks(scope: Scope, typed: Typed) -> Option<Vec<Item>> {
    let (workspace, template) = (scope.workspace?, templates::slice(scope, typed));
    if typed.lead == "## " {
        return Some(
            template
                .into_iter()
                .chain([ids::next_item(workspace, Family::Slice, typed)])
                .collect(),
        );
    }
    if DEPENDENCY_KEYS.contains(&typed.field().map_or("", |field| field.key)) {
        return Some(
            ids::slices(workspace, typed)
                .chain(typed.values(["none"]))
                .collect(),
        );
    }
    template.map(|template| vec![template])
}

//! What the engine would have read in the text that a fence hides.

use std::collections::HashSet;
use std::sync::Arc;

use crate::markdown::{Field, Heading, Row, unfenced};
use crate::model::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::definition::Index;
use crate::model::gates::Ledger;
use crate::model::ids::Family;
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Gate, Questions, Status};
use crate::model::spec::Spec;
use crate::model::{Key, State};
use crate::text::Span;
use crate::workspace::{Document, Parsed};

pub(super) struct HiddenItem<'a> {
    /// What a message calls it, such as "the question".
    pub noun: &'static str,
    /// Its id, key or name, as a slice of the document.
    pub name: &'a str,
}

impl<'a> HiddenItem<'a> {
    fn new(noun: &'static str, name: &'a str) -> Self {
        Self { noun, name }
    }
}

/// The items in `text`, which is a fenced part of `document`.
pub(super) fn hidden_items<'a>(document: &Arc<Document>, text: &'a str) -> Vec<HiddenItem<'a>> {
    match document.name() {
        STATE => cursor_fields(document, text),
        QUESTIONS => questions(text),
        TASKS => definitions(TASKS, text),
        GATES => gates(text),
        _ => requirements_and_criteria(text),
    }
}

/// The first field for a key wins. So `Status: 200 OK` in pasted output does not count as hidden
/// while the cursor has a status.
fn cursor_fields<'a>(document: &Arc<Document>, text: &'a str) -> Vec<HiddenItem<'a>> {
    let mut hidden = Vec::new();
    let Some(visible) = Parsed::<State>::new(document) else {
        return hidden;
    };
    for field in State::parse(text).fields {
        let is_new_pause =
            field.key == Key::QuestionId && field.is_set() && !visible.is_paused_on(field.value);
        if is_new_pause || visible.get(field.key).is_none() {
            hidden.push(HiddenItem::new("the field", field.key_text));
        }
    }
    hidden
}

fn questions(text: &str) -> Vec<HiddenItem<'_>> {
    // Up to the first heading, the lines belong to a block or a table that starts above the fence.
    let mut hidden: Vec<HiddenItem> = unfenced(text)
        .take_while(|line| Heading::parse(line).is_none())
        .filter_map(question_row_or_field)
        .collect();
    let already_found: HashSet<&str> = hidden.iter().map(|item| item.name).collect();
    let parsed = Questions::parse(text);
    for question in parsed.question_list(None).iter() {
        if !already_found.contains(question.id) {
            // The anchor borrows from `parsed`, so it is cut from `text` again.
            let anchor = Span::locate(question.anchor(), text).slice(text);
            hidden.push(HiddenItem::new("the question", anchor));
        }
    }
    hidden
}

fn question_row_or_field(line: &str) -> Option<HiddenItem<'_>> {
    if let Some(row) = Row::parse_lenient(line) {
        let id = row.cells().next().unwrap_or_default().trim();
        if !has_question_prefix(id) {
            return None;
        }
        return Some(HiddenItem::new("the question", id));
    }
    let field = Field::parse(line)?;
    let is_status =
        field.key.eq_ignore_ascii_case("status") && Status::parse(field.value).is_some();
    let is_gate = field.key.eq_ignore_ascii_case("gate") && Gate::parse(field.value).is_some();
    if field.lead.is_empty() && (is_status || is_gate) {
        return Some(HiddenItem::new("a question's field", field.key));
    }
    None
}

fn gates(text: &str) -> Vec<HiddenItem<'_>> {
    Ledger::parse(text)
        .gates
        .iter()
        .map(|gate| HiddenItem::new("the gate", gate.id))
        .collect()
}

fn requirements_and_criteria(text: &str) -> Vec<HiddenItem<'_>> {
    let mut hidden = Vec::new();
    for requirement in Spec::parse(text).requirements {
        let name = requirement.block.place();
        hidden.push(HiddenItem::new("the requirement", name));
    }
    hidden.extend(definitions(SPEC, text));
    hidden
}

/// The slices, criteria and requirements that `text` would define in the file called `file_name`.
fn definitions<'a>(file_name: &str, text: &'a str) -> Vec<HiddenItem<'a>> {
    let mut definitions = Index::new(file_name, text).definitions;
    definitions.sort_by_key(|definition| definition.span);
    let mut hidden = Vec::new();
    for definition in definitions {
        let noun = match definition.id.family {
            Family::Slice => "the slice",
            Family::Criterion => "the criterion",
            Family::Requirement => "the requirement",
            _ => continue,
        };
        hidden.push(HiddenItem::new(noun, definition.span.slice(text)));
    }
    hidden
}

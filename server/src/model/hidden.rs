//! What a stray fence keeps the engine from reading.

use std::collections::HashSet;

use super::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use super::definition::Index;
use super::gates::Ledger;
use super::ids::Family;
use super::question_id::has_question_prefix;
use super::questions::{Gate, Questions, Status};
use super::spec::Spec;
use super::{Key, State};
use crate::markdown::{Field, Heading, Row, Scan, StrayFence, stray_fences, unfenced};
use crate::text::Span;

/// The text under one stray fence, read as if it were not code.
pub struct HiddenText<'a> {
    pub fence: StrayFence<'a>,
    pub items: Vec<HiddenItem<'a>>,
    /// The id of the first question there that keeps somebody waiting: one that `state.md` pauses
    /// on only there, or an open one of `questions.md`.
    pub waiting_id: Option<&'a str>,
    /// The visible start of the block that the fence cuts short, from its heading to the fence.
    pub cut_block: Option<Span>,
}

/// One for each stray fence of the file called `name`. `state` is its model, if it is `state.md`.
pub fn hidden_texts<'a>(name: &str, scan: &Scan<'a>, state: Option<&State>) -> Vec<HiddenText<'a>> {
    let text = scan.text();
    let mut found = Vec::new();
    let mut previous_end = 0;
    for fence in stray_fences(scan) {
        let above = Span::new(previous_end, Span::locate(fence.opener.whole, text).start);
        previous_end = Span::locate(fence.hidden, text).end;
        let heading = unfenced(above.slice(text))
            .filter(|line| starts_block(line))
            .last();
        let (items, waiting_id) = match name {
            STATE => match state {
                Some(visible) => cursor_fields(visible, fence.hidden),
                None => (Vec::new(), None),
            },
            QUESTIONS => questions(fence.hidden),
            TASKS => (definitions(TASKS, fence.hidden), None),
            GATES => (gates(fence.hidden), None),
            _ => (requirements_and_criteria(fence.hidden), None),
        };
        found.push(HiddenText {
            fence,
            items,
            waiting_id,
            cut_block: heading.map(|line| Span::new(Span::locate(line, text).start, above.end)),
        });
    }
    found
}

/// A deeper heading, such as `#### Scenario:`, lies inside a block.
fn starts_block(line: &str) -> bool {
    Heading::parse(line).is_some_and(|heading| heading.level <= 3)
}

pub struct HiddenItem<'a> {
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

/// The first field for a key wins. So `Status: 200 OK` in pasted output does not count as hidden
/// while the cursor has a status.
fn cursor_fields<'a>(visible: &State, text: &'a str) -> (Vec<HiddenItem<'a>>, Option<&'a str>) {
    let mut hidden = Vec::new();
    let state = State::parse(text);
    for field in &state.fields {
        let is_new_pause =
            field.key == Key::QuestionId && field.is_set() && !visible.is_paused_on(field.value);
        if is_new_pause || visible.get(field.key).is_none() {
            hidden.push(HiddenItem::new("the field", field.key_text));
        }
    }
    let mut paused_ids = state.pauses.iter().map(|pause| pause.id);
    (hidden, paused_ids.find(|id| !visible.is_paused_on(id)))
}

fn questions(text: &str) -> (Vec<HiddenItem<'_>>, Option<&str>) {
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
    let first_open = parsed.question_list(None).open().next();
    (
        hidden,
        first_open.map(|it| Span::locate(it.id, text).slice(text)),
    )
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
    let mut definitions = Index::new(file_name, &Scan::new(text)).definitions;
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

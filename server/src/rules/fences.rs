//! Code fences that hide what the engine should read.
//!
//! One unclosed fence makes everything below it an example, so other rules report all of that as
//! missing. These checks report the fence, with what it obscures, so that it silences them.

use std::collections::HashSet;
use std::sync::Arc;

use super::catalog::STRAY_FENCE;
use super::context::RuleContext;
use super::finding::{Finding, Subject};
use crate::markdown::{FenceProblem, Field, Heading, Row, StrayFence, stray_fences, unfenced};
use crate::model::artifact::{GATES, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::definition::Index;
use crate::model::gates::Ledger;
use crate::model::ids::Family;
use crate::model::question_id::has_question_prefix;
use crate::model::questions::{Gate, Questions, Status};
use crate::model::spec::Spec;
use crate::model::{Key, State};
use crate::text::{Edit, Span, excerpt, words};
use crate::workspace::{Document, Parsed};

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for (_, spec) in context.shared.specs() {
        check_document(spec.document, findings);
    }
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    for name in [STATE, QUESTIONS, SPEC, TASKS, GATES] {
        if let Some(document) = context.workspace.document(name) {
            check_document(document, findings);
        }
    }
}

fn check_document(document: &Arc<Document>, findings: &mut Vec<Finding>) {
    let mut previous_end = 0;
    for fence in stray_fences(document.text()) {
        let text_above = Span::new(previous_end, document.span(fence.opener.whole).start);
        previous_end = document.span(fence.hidden).end;
        let hidden = hidden_items(document, fence.hidden);
        if let Some((first, others)) = hidden.split_first() {
            let mut finding = stray_fence(document, &fence, first, others.len());
            finding.obscures = obscured_subjects(document, &hidden, text_above);
            findings.push(finding);
        }
    }
}

fn stray_fence(
    document: &Arc<Document>,
    fence: &StrayFence,
    first: &HiddenItem,
    other_count: usize,
) -> Finding {
    let (cause, help) = match fence.problem {
        FenceProblem::NeverClosed => (
            "is never closed",
            "close it where the code ends, or remove it",
        ),
        FenceProblem::WrapsFile => ("wraps the whole file", "remove this line and the last one"),
    };
    let name = excerpt(first.name);
    let mut problem = format!("this fence {cause}, so it hides {} `{name}`", first.noun);
    if other_count > 0 {
        problem += &format!(" and {other_count} more");
    }
    let at = document.at(fence.opener.text.trim());
    let finding = Finding::new(&STRAY_FENCE, at, problem, help)
        .with_related(document.at(first.name), "read as code");
    // An unclosed fence has no fix: only the writer knows where it was meant to end.
    let Some(closer) = fence.closer else {
        return finding;
    };
    let edits = vec![
        Edit::delete(document.span(fence.opener.whole)),
        Edit::delete(document.span(closer.whole)),
    ];
    let language = words(fence.opener.text).next().unwrap_or_default();
    finding.with_fix("Remove the fence around the file", edits, language)
}

/// What a fence makes other rules miss. `text_above` reaches up to the stray fence before it.
fn obscured_subjects(document: &Document, hidden: &[HiddenItem], text_above: Span) -> Vec<Subject> {
    let mut subjects = vec![Subject::File(document.name().into())];
    for item in hidden {
        match Key::parse(item.name) {
            Some(key) if document.name() == STATE => subjects.push(Subject::CursorField(key)),
            _ => subjects.push(Subject::Id(item.name.into())),
        }
    }
    // The question above a fence is whole, unless some of its fields are below it.
    let hides_fields = hidden
        .iter()
        .any(|item| matches!(item.name, "status" | "gate"));
    if document.name() == QUESTIONS && !hides_fields {
        return subjects;
    }
    let last_heading = unfenced(text_above.slice(document.text()))
        .filter(|line| starts_block(line))
        .last();
    if let Some(heading) = last_heading {
        let start = document.span(heading).start;
        subjects.push(Subject::Block(Span::new(start, text_above.end)));
    }
    subjects
}

/// A deeper heading, such as `#### Scenario:`, lies inside a block.
fn starts_block(line: &str) -> bool {
    Heading::parse(line).is_some_and(|heading| heading.level <= 3)
}

struct HiddenItem<'a> {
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
fn hidden_items<'a>(document: &Arc<Document>, text: &'a str) -> Vec<HiddenItem<'a>> {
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

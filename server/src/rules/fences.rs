//! Code fences that hide what the engine should read.
//!
//! One unclosed fence makes everything below it an example, so other rules report all of that as
//! missing. These checks report the fence, and remove or reword such findings.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::catalog::{
    AWAITING_UNKNOWN_QUESTION, AWAITING_WITHOUT_QUESTION, INCOMPLETE_QUESTION, INVALID_GATE,
    INVALID_PHASE, INVALID_QUESTION_STATUS, INVALID_REQUIREMENT, OUTDATED_SCHEMA, Rule,
    STRAY_FENCE, TASK_GRAPH, UNDEFINED_ID, UNKNOWN_STATUS,
};
use super::context::RuleContext;
use super::finding::Finding;
use super::policy::Policy;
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
    // Each spec gets only its own findings. Otherwise a thousand damaged specs would each go
    // through the findings of all the others.
    let mut by_path: HashMap<PathBuf, Vec<Finding>> = HashMap::new();
    for finding in findings.drain(..) {
        let path = finding.at.path().to_owned();
        by_path.entry(path).or_default().push(finding);
    }
    for (_, spec) in context.shared.specs() {
        let mut in_spec = by_path.remove(spec.document.path()).unwrap_or_default();
        check_document(spec.document, context.policy, &mut in_spec);
        findings.extend(in_spec);
    }
    findings.extend(by_path.into_values().flatten());
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    for name in [STATE, QUESTIONS, SPEC, TASKS, GATES] {
        if let Some(document) = context.workspace.document(name) {
            check_document(document, context.policy, findings);
        }
    }
}

fn check_document(document: &Arc<Document>, policy: &Policy, findings: &mut Vec<Finding>) {
    let mut consequences = Consequences::new(document);
    let mut fence_findings = Vec::new();
    let mut previous_end = 0;
    for fence in stray_fences(document.text()) {
        let text_above = Span::new(previous_end, document.span(fence.opener.whole).start);
        previous_end = document.span(fence.hidden).end;
        let hidden = hidden_items(document, fence.hidden);
        if let Some((first, others)) = hidden.split_first() {
            fence_findings.push(stray_fence(document, &fence, first, others.len()));
            consequences.add_fence(&hidden, text_above);
        }
    }
    let Some(first_fence) = fence_findings.first() else {
        return;
    };
    // If `lsp.toml` turns `stray-fence` off, removing these warnings would leave no sign at all.
    if !policy.lowered().any(|code| code == STRAY_FENCE.code) {
        findings.retain(|finding| finding.blocks || !consequences.include(finding));
    }
    // A blocking finding must stay, or the workspace would pass. It points to the fence instead.
    for finding in findings.iter_mut() {
        if finding.blocks && consequences.include(finding) {
            finding.help = format!(
                "a stray fence in {} hides it: close or remove that fence",
                document.name()
            );
            let fence_at = first_fence.at.clone();
            finding.related.push((fence_at, "the fence".into()));
        }
    }
    findings.extend(fence_findings);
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

/// The rules that report a missing field of the cursor, each with the key of that field.
static CURSOR_KEY_RULES: [(&Rule, Key); 4] = [
    (&INVALID_PHASE, Key::Phase),
    (&UNKNOWN_STATUS, Key::Status),
    (&OUTDATED_SCHEMA, Key::Schema),
    (&AWAITING_WITHOUT_QUESTION, Key::QuestionId),
];

/// What the stray fences of one document make other rules miss.
struct Consequences<'a> {
    document: &'a Document,
    hidden_names: HashSet<&'a str>,
    hidden_keys: Vec<Key>,
    /// The visible start of each block that a fence cuts short, from its heading to the fence.
    cut_blocks: Vec<Span>,
}

impl<'a> Consequences<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            hidden_names: HashSet::new(),
            hidden_keys: Vec::new(),
            cut_blocks: Vec::new(),
        }
    }

    /// Records what the next fence hides. `text_above` reaches up to the stray fence before it.
    pub fn add_fence(&mut self, hidden: &[HiddenItem<'a>], text_above: Span) {
        for item in hidden {
            self.hidden_names.insert(item.name);
            if self.document.name() == STATE
                && let Some(key) = Key::parse(item.name)
                && !self.hidden_keys.contains(&key)
            {
                self.hidden_keys.push(key);
            }
        }
        let last_heading = unfenced(text_above.slice(self.document.text()))
            .filter(|line| starts_block(line))
            .last();
        if let Some(heading) = last_heading {
            let start = self.document.span(heading).start;
            self.cut_blocks.push(Span::new(start, text_above.end));
        }
    }

    /// Whether `finding` says that something is missing which one of the fences hides.
    pub fn include(&self, finding: &Finding) -> bool {
        let rule = finding.rule;
        if rule == &UNDEFINED_ID || rule == &AWAITING_UNKNOWN_QUESTION {
            return self.hidden_names.contains(finding.at.text());
        }
        if finding.at.path() != self.document.path() {
            return false;
        }
        if rule == &TASK_GRAPH || rule == &INVALID_GATE {
            // Only "there are no slices" and "there are no gates" are about something missing.
            return finding.problem.starts_with("there are no ");
        }
        for (key_rule, key) in &CURSOR_KEY_RULES {
            if rule == *key_rule {
                return self.hidden_keys.contains(key);
            }
        }
        if rule == &INCOMPLETE_QUESTION || rule == &INVALID_QUESTION_STATUS {
            return self.hides_question_fields() && self.is_in_cut_block(finding.at.span);
        }
        rule == &INVALID_REQUIREMENT && self.is_in_cut_block(finding.at.span)
    }

    fn hides_question_fields(&self) -> bool {
        self.hidden_names.contains("status") || self.hidden_names.contains("gate")
    }

    fn is_in_cut_block(&self, span: Span) -> bool {
        let blocks = &self.cut_blocks;
        let index = blocks.partition_point(|block| block.end <= span.start);
        blocks.get(index).is_some_and(|block| block.covers(span))
    }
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

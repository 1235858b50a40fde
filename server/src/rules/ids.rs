//! Ids that are defined twice, or not at all. A false alarm is worse than a miss here.

use std::collections::HashSet;
use std::sync::Arc;

use super::catalog::{DUPLICATE_ID, UNDEFINED_ID};
use super::context::RuleContext;
use super::finding::{Finding, Subject};
use crate::model::Phase;
use crate::model::artifact::{ARTIFACTS, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::definition::Form;
use crate::model::ids::{Family, Id};
use crate::model::spec::Spec;
use crate::model::tasks::{DEPENDENCY_KEYS, Tasks};
use crate::text::Span;
use crate::workspace::{DefinitionSite, Document, Location, Workspace};

pub(super) fn check_duplicates(context: &RuleContext, findings: &mut Vec<Finding>) {
    let phase = context.workspace.phase();
    for family in Family::all() {
        if family != Family::Test && !has_own_rule(family, phase) {
            check_family(context.workspace, family, findings);
        }
    }
}

/// Whether `duplicate-question`, `task-graph` or `stale-note` reports the duplicates of `family`.
fn has_own_rule(family: Family, phase: Option<Phase>) -> bool {
    match family {
        Family::Question => true,
        Family::Slice => phase >= Some(Phase::Define),
        Family::Note => phase >= Some(Phase::Seal),
        _ => false,
    }
}

fn check_family(workspace: &Workspace, family: Family, findings: &mut Vec<Finding>) {
    let mut definitions: Vec<DefinitionSite> = workspace
        .definitions_in(family)
        .filter(|defined| defined.definition.form != Form::Loose)
        .collect();
    definitions.sort_by_key(id_and_form);
    for group in definitions.chunk_by(|a, b| id_and_form(a) == id_and_form(b)) {
        let first = group[0];
        for repeat in &group[1..] {
            let problem = format!("{} is defined twice", repeat.definition.id);
            let help = "give this one the next free id";
            let finding = Finding::new(&DUPLICATE_ID, repeat.location(), problem, help);
            findings.push(finding.with_related(first.location(), "first defined here"));
        }
    }
}

/// A row in a summary table and a heading for the same id are one definition. So only definitions
/// of the same form are duplicates.
fn id_and_form(defined: &DefinitionSite) -> (Id, Form) {
    (defined.definition.id, defined.definition.form)
}

/// The files that record what happened. They may name what was only proposed, or has gone.
const HISTORY_FILES: [&str; 4] = [QUESTIONS, STATE, "drift.md", "decisions.md"];

/// Ids that are mentioned, but that neither this workspace nor an earlier one defines.
pub(super) fn check_undefined(context: &RuleContext, findings: &mut Vec<Finding>) {
    let defined = DefinedIds::new(context);
    for artifact in ARTIFACTS.iter() {
        if !HISTORY_FILES.contains(&artifact.name)
            && let Some(document) = context.workspace.document(artifact.name)
        {
            check_document(context, document, &defined, findings);
        }
    }
}

/// Reports the first mention of each undefined id.
fn check_document(
    context: &RuleContext,
    document: &Arc<Document>,
    defined: &DefinedIds,
    findings: &mut Vec<Finding>,
) {
    let mut reported = HashSet::new();
    for mention in &document.ids().mentions {
        if !defined.lacks(mention.id) || context.external.lineage.defines(mention.id) {
            continue;
        }
        let is_exempt = is_part_of_longer_name(document.text(), mention.span)
            || is_checked_by_task_graph(context.workspace, document, mention.span)
            || (document.name() == SPEC && lies_in_any(document.non_goal_sections(), mention.span));
        if is_exempt {
            continue;
        }
        if reported.insert(mention.id) {
            let at = document.locate(mention.span);
            findings.push(undefined_id(context.workspace, at, mention.id));
        }
    }
}

fn undefined_id(workspace: &Workspace, at: Location, id: Id) -> Finding {
    let owner = id.family.owners()[0];
    let problem = format!("{owner} defines no {} {id}", id.family.noun());
    let help = "correct the id, or define it there";
    let owner_at = workspace.document(owner).map(Document::first_line);
    let subject = Subject::Id(at.text().into());
    Finding::new(&UNDEFINED_ID, at, problem, help)
        .about(subject)
        .with_related(owner_at, "not defined here")
}

/// The standard ids that a workspace defines.
struct DefinedIds {
    /// The sorted numbers of each family, in the order of [`Family::all`].
    numbers: Vec<Vec<u32>>,
}

impl DefinedIds {
    fn new(context: &RuleContext) -> Self {
        let numbers = Family::all()
            .map(|family| defined_numbers(context, family))
            .collect();
        Self { numbers }
    }

    /// A family with no definitions at all is not judged: its file may not be written yet.
    fn lacks(&self, id: Id) -> bool {
        let numbers = &self.numbers[id.family as usize];
        id.is_standard() && !numbers.is_empty() && numbers.binary_search(&id.number).is_err()
    }
}

fn defined_numbers(context: &RuleContext, family: Family) -> Vec<u32> {
    if !is_checked(context, family) {
        return Vec::new();
    }
    let workspace = context.workspace;
    let mut numbers: Vec<u32> = workspace
        .definitions_in(family)
        .map(|defined| defined.definition.id)
        .chain(misspelt_ids(workspace, family).iter().copied())
        .filter(|id| id.is_standard())
        .map(|id| id.number)
        .collect();
    numbers.sort_unstable();
    numbers
}

fn is_checked(context: &RuleContext, family: Family) -> bool {
    match family {
        // These go by too many forms of id.
        Family::Question | Family::Test => false,
        // A plan names its evidence before there is any.
        Family::Evidence if context.workspace.phase() < Some(Phase::Prove) => false,
        _ => !family
            .owners()
            .iter()
            .any(|name| context.is_unreadable(name)),
    }
}

/// The slices and criteria whose definitions are misspelt. Another rule reports each definition, so
/// its mentions are not reported as well.
fn misspelt_ids(workspace: &Workspace, family: Family) -> &[Id] {
    if family == Family::Slice
        && let Some(tasks) = workspace.parsed::<Tasks>(TASKS)
    {
        return &tasks.model.unread_ids;
    }
    if family == Family::Criterion
        && let Some(spec) = workspace.parsed::<Spec>(SPEC)
    {
        return &spec.model.unread_ids;
    }
    &[]
}

/// Whether the id is part of a path such as `AC-001.png`, or belongs to another workspace, as in
/// `shelf#AC-001`.
fn is_part_of_longer_name(text: &str, span: Span) -> bool {
    let follows_name = text[..span.start]
        .strip_suffix(['/', '#', ':'])
        .is_some_and(|before| before.ends_with(char::is_alphabetic));
    let has_extension = text[span.end..]
        .strip_prefix('.')
        .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_lowercase()));
    follows_name || has_extension
}

/// From `define` on, `task-graph` reports a dependency on an unknown slice.
fn is_checked_by_task_graph(workspace: &Workspace, document: &Document, span: Span) -> bool {
    if document.name() != TASKS || workspace.phase() < Some(Phase::Define) {
        return false;
    }
    let line = document.line_around(span.start).slice(document.text());
    DEPENDENCY_KEYS.iter().any(|key| line.starts_with(key))
}

fn lies_in_any(sorted_sections: &[Span], span: Span) -> bool {
    let index = sorted_sections.partition_point(|section| section.end <= span.start);
    let section = sorted_sections.get(index);
    section.is_some_and(|section| section.covers(span))
}

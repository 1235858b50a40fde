//! Ids that are defined twice, or not at all. A false alarm is worse than a miss here.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::Finding;
use super::catalog::{DUPLICATE_ID, UNDEFINED_ID};
use crate::markdown::{Heading, unfenced};
use crate::model::Phase;
use crate::model::artifact::{ARTIFACTS, QUESTIONS, SPEC, STATE, TASKS};
use crate::model::definition::Form;
use crate::model::ids::{Family, Id, Mention};
use crate::model::spec::Spec;
use crate::model::tasks::{DEPENDENCY_KEYS, Tasks};
use crate::text::Span;
use crate::workspace::{Defined, Document, Lineage, Workspace};

/// The files that record what happened. They may name what was only proposed, or has gone.
const HISTORY: [&str; 4] = [QUESTIONS, STATE, "drift.md", "decisions.md"];

pub(super) fn check(workspace: &Workspace, lineage: &Lineage, findings: &mut Vec<Finding>) {
    let phase = workspace.phase();
    let has_own_rule = |family| match family {
        Family::Question => true,
        Family::Slice => phase >= Some(Phase::Define),
        Family::Note => phase >= Some(Phase::Seal),
        _ => false,
    };
    for family in Family::all().filter(|&family| !has_own_rule(family) && family != Family::Test) {
        duplicates(workspace, family, findings);
    }
    undefined(workspace, lineage, findings);
}

fn undefined(workspace: &Workspace, lineage: &Lineage, findings: &mut Vec<Finding>) {
    let phase = workspace.phase();
    let defined: Vec<Vec<u32>> = Family::all()
        .map(|family| judged_numbers(workspace, family))
        .collect();
    let is_undefined = |id: Id| {
        let numbers = &defined[id.family as usize];
        id.is_standard() && !numbers.is_empty() && numbers.binary_search(&id.number).is_err()
    };
    let inherited = LazyCell::new(|| lineage.ids());
    let names = ARTIFACTS
        .iter()
        .map(|artifact| artifact.name)
        .filter(|name| !HISTORY.contains(name));
    for document in names.filter_map(|name| workspace.document(name)) {
        let non_goals = LazyCell::new(|| non_goals(document));
        let mut reported = HashSet::new();
        for mention @ &Mention { id, span, .. } in &document.ids().mentions {
            if !is_undefined(id) || inherited.contains(id) || is_excused(document, mention, phase) {
                continue;
            }
            let next_section = non_goals.partition_point(|section| section.end <= span.start);
            let is_non_goal = non_goals
                .get(next_section)
                .is_some_and(|section| section.covers(span));
            if !is_non_goal && reported.insert(id) {
                let (noun, owner) = (id.family.noun(), id.family.owners()[0]);
                let problem = format!("{owner} defines no {noun} {id}");
                let help = "correct the id, or define it there";
                let finding = Finding::new(&UNDEFINED_ID, document.locate(span), problem, help);
                findings.push(finding.related(
                    workspace.document(owner).map(Document::first_line),
                    "not defined here",
                ));
            }
        }
    }
}

/// The `Non-goals` sections of a spec, in order. They name what was cut from it.
fn non_goals(document: &Document) -> Vec<Span> {
    let mut sections: Vec<Span> = Vec::new();
    if document.name() != SPEC {
        return sections;
    }
    let mut open_level = None;
    for line in unfenced(document.body()) {
        let span = document.span(line);
        if let Some(heading) = Heading::parse(line)
            && open_level.is_none_or(|level| heading.level <= level)
        {
            let letters: String = heading
                .title
                .chars()
                .filter(|c| c.is_alphabetic())
                .collect();
            open_level = None;
            if letters.to_lowercase().starts_with("nongoal") {
                open_level = Some(heading.level);
                sections.push(span);
            }
        }
        if open_level.is_some()
            && let Some(section) = sections.last_mut()
        {
            section.end = span.end;
        }
    }
    sections
}

/// The ids of the slices and criteria that `unread-field` or a gate rule reports as near misses.
fn misspelt_ids(workspace: &Workspace, family: Family) -> &[Id] {
    let ids = match family {
        Family::Slice => workspace
            .parsed::<Tasks>(TASKS)
            .map(|tasks| &tasks.model.unread_ids),
        Family::Criterion => workspace
            .parsed::<Spec>(SPEC)
            .map(|spec| &spec.model.unread_ids),
        _ => None,
    };
    ids.map_or(&[], Vec::as_slice)
}

/// The sorted numbers of the standard ids in `family`. Empty if its mentions are not to be judged.
fn judged_numbers(workspace: &Workspace, family: Family) -> Vec<u32> {
    let is_due = match family {
        // Questions go by many forms of id, and a plan names evidence before there is any.
        Family::Question | Family::Test => false,
        Family::Evidence => workspace.phase() >= Some(Phase::Prove),
        _ => true,
    };
    let is_readable = |name: &&str| {
        workspace
            .files
            .get(*name)
            .is_none_or(|file| file.read_error.is_none())
    };
    if !is_due || !family.owners().iter().all(is_readable) {
        return Vec::new();
    }
    let ids = workspace
        .definitions_in(family)
        .map(|defined| defined.definition.id);
    let ids = ids.chain(misspelt_ids(workspace, family).iter().copied());
    let mut numbers: Vec<u32> = ids
        .filter(|id| id.is_standard())
        .map(|id| id.number)
        .collect();
    numbers.sort_unstable();
    numbers
}

/// A summary table and a heading for the same id are one definition, so only those of one form are compared.
fn duplicates(workspace: &Workspace, family: Family, findings: &mut Vec<Finding>) {
    let key = |defined: &Defined| (defined.definition.id, defined.definition.form);
    let mut all: Vec<Defined> = workspace
        .definitions_in(family)
        .filter(|defined| defined.definition.form != Form::Loose)
        .collect();
    all.sort_by_key(key);
    for same in all.chunk_by(|a, b| key(a) == key(b)) {
        findings.extend(same[1..].iter().map(|later| {
            let problem = format!("{} is defined twice", later.definition.id);
            Finding::new(
                &DUPLICATE_ID,
                later.location(),
                problem,
                "give this one the next free id",
            )
            .related(same[0].location(), "first defined here")
        }));
    }
}

/// Whether the mention is part of a path, belongs to another workspace, or is left to the task graph.
fn is_excused(document: &Arc<Document>, mention: &Mention, phase: Option<Phase>) -> bool {
    let (text, Span { start, end }) = (document.text(), mention.span);
    let follows_a_name = text[..start]
        .strip_suffix(['/', '#', ':'])
        .is_some_and(|before| before.ends_with(char::is_alphabetic));
    let has_extension = text[end..]
        .strip_prefix('.')
        .is_some_and(|after| after.starts_with(|c: char| c.is_ascii_lowercase()));
    let line = document.line_around(start).slice(text);
    let is_dependency =
        document.name() == TASKS && DEPENDENCY_KEYS.iter().any(|key| line.starts_with(key));
    follows_a_name || has_extension || (is_dependency && phase >= Some(Phase::Define))
}

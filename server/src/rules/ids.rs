//! Ids that are defined twice, or not at all. A false alarm is worse than a miss here.

use std::collections::HashSet;
use std::sync::Arc;

use super::Finding;
use super::catalog::{DUPLICATE_ID, UNDEFINED_ID};
use crate::model::Phase;
use crate::model::artifact::{ARTIFACTS, QUESTIONS, STATE, TASKS};
use crate::model::definition::Form;
use crate::model::ids::{Family, Mention};
use crate::model::tasks::DEPENDENCY_KEYS;
use crate::text::Span;
use crate::workspace::{Defined, Document, Workspace};

pub(super) fn check(workspace: &Workspace, findings: &mut Vec<Finding>) {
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

    let is_judged = |family: Family| {
        // A plan names evidence before there is any, and questions go by many forms of id.
        let is_due = !matches!(family, Family::Question | Family::Test)
            && (family != Family::Evidence || phase >= Some(Phase::Prove));
        let is_readable = |name: &&str| workspace.files.get(*name).is_none_or(|file| file.fault.is_none());
        is_due
            && family.owners().iter().all(is_readable)
            && workspace.definitions_in(family).any(|defined| defined.definition.id.is_standard())
    };
    let judged: Vec<Family> = Family::all().filter(|&family| is_judged(family)).collect();
    // Questions and the cursor's log are history: they may name what was only proposed, or has gone.
    let names = ARTIFACTS.iter().map(|artifact| artifact.name).filter(|name| ![QUESTIONS, STATE].contains(name));
    for document in names.filter_map(|name| workspace.document(name)) {
        let mut reported = HashSet::new();
        let mentions = document
            .ids()
            .mentions
            .iter()
            .filter(|mention| mention.id.is_standard() && judged.contains(&mention.id.family));
        let undefined =
            mentions.filter(|mention| !workspace.defines(mention.id) && !is_excused(document, mention, phase));
        findings.extend(undefined.filter(|mention| reported.insert(mention.id)).map(
            |&Mention { id, span, .. }| {
                let (noun, owner) = (id.family.noun(), id.family.owners()[0]);
                let problem = format!("{owner} defines no {noun} {id}");
                Finding::new(&UNDEFINED_ID, document.locate(span), problem, "correct the id, or define it there")
                    .related(workspace.document(owner).map(Document::first_line), "not defined here")
            },
        ));
    }
}

/// A summary table and a heading for the same id are one definition, so only those of one form are compared.
fn duplicates(workspace: &Workspace, family: Family, findings: &mut Vec<Finding>) {
    let key = |defined: &Defined| (defined.definition.id, defined.definition.form);
    let mut all: Vec<Defined> =
        workspace.definitions_in(family).filter(|defined| defined.definition.form != Form::Loose).collect();
    all.sort_by_key(key);
    for same in all.chunk_by(|a, b| key(a) == key(b)) {
        findings.extend(same[1..].iter().map(|later| {
            let problem = format!("{} is defined twice", later.definition.id);
            Finding::new(&DUPLICATE_ID, later.location(), problem, "give this one the next free id")
                .related(same[0].location(), "first defined here")
        }));
    }
}

/// Whether the mention is part of a path, belongs to another workspace, or is left to the task graph.
fn is_excused(document: &Arc<Document>, mention: &Mention, phase: Option<Phase>) -> bool {
    let (text, Span { start, end }) = (document.text(), mention.span);
    let follows_a_name =
        text[..start].strip_suffix(['/', '#', ':']).is_some_and(|before| before.ends_with(char::is_alphabetic));
    let has_extension =
        text[end..].strip_prefix('.').is_some_and(|after| after.starts_with(|c: char| c.is_ascii_lowercase()));
    let line = document.line_around(start).slice(text);
    let is_dependency = document.name() == TASKS && DEPENDENCY_KEYS.iter().any(|key| line.starts_with(key));
    follows_a_name || has_extension || (is_dependency && phase >= Some(Phase::Define))
}

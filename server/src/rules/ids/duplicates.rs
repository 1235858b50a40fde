//! Ids that are defined twice.

use crate::model::Phase;
use crate::model::definition::Form;
use crate::model::ids::{Family, Id};
use crate::rules::Finding;
use crate::rules::catalog::DUPLICATE_ID;
use crate::rules::context::RuleContext;
use crate::workspace::{DefinitionSite, Workspace};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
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

//! Workflow-only work: each criterion needs a behaviour, and the test plan must admit it.

use std::sync::Arc;

use super::acceptance;
use crate::model::Phase;
use crate::model::artifact::{SPEC, TASKS, TEST_PLAN};
use crate::model::spec::Spec;
use crate::model::tasks::Tasks;
use crate::model::workflow::{Admission, BehaviorRow};
use crate::rules::Finding;
use crate::rules::catalog::INVALID_WORKFLOW;
use crate::rules::context::RuleContext;
use crate::text::excerpt;
use crate::workspace::{Document, Location};

const ROW_HELP: &str = "write a row of two cells, such as `| AC-001 | WA-BEH-HOLD |`";

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Define) {
        return;
    }
    let Some(tasks) = context.present_model::<Tasks>(TASKS) else {
        return;
    };
    // With slices too, `task-graph` asks which of the two was meant.
    if tasks.workflow_line.is_none() || !tasks.slice_ids.is_empty() {
        return;
    }
    let mut admission = None;
    if context.has_reached(Phase::Vet)
        && let Some(test_plan) = context.present_document(TEST_PLAN)
    {
        admission = read_admission(test_plan, findings);
        check_rows(context, test_plan, admission, findings);
    }
    check_rows(context, tasks.document, admission, findings);
}

fn read_admission<'a>(
    test_plan: &'a Arc<Document>,
    findings: &mut Vec<Finding>,
) -> Option<&'a Admission<'a>> {
    match test_plan.admission() {
        Ok(admission) => {
            let at = test_plan.at(admission.targets_header);
            let problem = "of these targets, only the behaviours are verified";
            findings.push(Finding::unverified(&INVALID_WORKFLOW, at, problem));
            Some(admission)
        }
        Err(problem) => {
            findings.push(Finding::from_problem(&INVALID_WORKFLOW, test_plan, problem));
            None
        }
    }
}

fn check_rows(
    context: &RuleContext,
    document: &Arc<Document>,
    admission: Option<&Admission>,
    findings: &mut Vec<Finding>,
) {
    let mut without_row = document.named_criteria().clone();
    for &row in document.behavior_rows() {
        without_row.remove(row.criterion);
        findings.extend(invalid_target(row, document.at(row.target), admission));
    }
    let Some(spec) = context.present_model::<Spec>(SPEC) else {
        return;
    };
    // A criterion that the file does not name at all is `unmapped-acceptance`.
    for criterion in acceptance::criteria(context, spec) {
        if without_row.remove(criterion) {
            let problem = format!("{criterion} has no behaviour row in {}", document.name());
            let finding = Finding::new(&INVALID_WORKFLOW, spec.at(criterion), problem, ROW_HELP);
            findings.push(finding.with_related(document.first_line(), "missing from this file"));
        }
    }
}

fn invalid_target(
    row: BehaviorRow,
    at: Location,
    admission: Option<&Admission>,
) -> Option<Finding> {
    let target = excerpt(row.target);
    if !row.names_behavior() {
        let problem = format!("`{target}` is not the id of a behaviour");
        return Some(Finding::new(&INVALID_WORKFLOW, at, problem, ROW_HELP));
    }
    if admission?.behaviors.contains(row.target) {
        return None;
    }
    let problem = format!("no target of the admission in {TEST_PLAN} has {target}");
    let help = "correct the id, or run /rite-vet";
    Some(Finding::new(&INVALID_WORKFLOW, at, problem, help))
}

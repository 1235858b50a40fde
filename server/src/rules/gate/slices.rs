//! The slices of `tasks.md`: their graph, their contracts and their dry runs.

use std::collections::HashSet;

use crate::model::Phase;
use crate::model::artifact::{SPEC, TASKS, TEST_PLAN};
use crate::model::gates::{Approval, DRY_RUN, GateRun, Preflight};
use crate::model::tasks::Tasks;
use crate::rules::Finding;
use crate::rules::catalog::{MISSING_DRY_RUN, SLICE_CONTRACT, TASK_GRAPH};
use crate::rules::context::RuleContext;
use crate::rules::finding::report_problems;
use crate::text::excerpt;
use crate::workspace::{Location, Verification};

/// The slices of `tasks.md` and their dependencies.
pub(in crate::rules) fn check_graph(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Define) {
        return;
    }
    if let Some(tasks) = context.present_model::<Tasks>(TASKS) {
        let problems = tasks.problems_from(context.engine.oldest_dialect());
        report_problems(&TASK_GRAPH, tasks.document, problems, findings);
    }
}

/// Slices that a current engine would not hand to a writer.
pub(in crate::rules) fn check_contracts(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.engine.is_current() || context.engine_phase != Some(Phase::Vet) {
        return;
    }
    let (Some(tasks), Some(spec)) = (
        context.present_document(TASKS),
        context.present_document(SPEC),
    ) else {
        return;
    };
    let mut problems = Vec::new();
    for contract in tasks.contracts() {
        if !context.workspace.is_built(contract.id) {
            problems.extend(contract.problems(spec.known_criteria()));
        }
    }
    report_problems(&SLICE_CONTRACT, tasks, &problems, findings);
}

/// Slices that change the project's dependencies without a trial at the review.
pub(in crate::rules) fn check_dry_runs(context: &RuleContext, findings: &mut Vec<Finding>) {
    if context.engine_phase != Some(Phase::Vet) {
        return;
    }
    let (Some(table), Some(tasks)) = (
        context.present_model::<Preflight>(TEST_PLAN),
        context.present_document(TASKS),
    ) else {
        return;
    };
    if !table.has_run_at_column {
        return;
    }
    let rows: Vec<&Approval> = table
        .approvals
        .iter()
        .filter(|row| row.is_dry_run())
        .collect();
    let covered: HashSet<&str> = rows.iter().flat_map(|row| row.gate_words()).collect();

    let mut slices_in_need = HashSet::new();
    for &(slice, file) in tasks.dependency_changes() {
        slices_in_need.insert(slice);
        if !covered.contains(slice) {
            let id = excerpt(slice);
            let problem = format!("{id} changes `{}`, and has no dry run", excerpt(file));
            let help =
                format!("add a preflight row with the gate `{DRY_RUN} {id}` that runs at `vet`");
            let finding = Finding::new(&MISSING_DRY_RUN, tasks.at(file), problem, help);
            let table_at = table.heading.map(|heading| table.at(heading));
            findings.push(finding.with_related(table_at, "the table"));
        }
    }
    for row in rows {
        if row.gate_words().any(|word| slices_in_need.contains(word)) {
            findings.extend(failed_dry_run(context, row, table.at(row.written)));
        }
    }
}

fn failed_dry_run(context: &RuleContext, row: &Approval, at: Location) -> Option<Finding> {
    match context
        .external
        .sources
        .dry_runs
        .get(&GateRun::of_dry_run(row))?
    {
        Verification::Holds => None,
        Verification::Fails(reason) => {
            let problem = format!("this dry run has not passed: {reason}");
            let help = "run /rite-vet, which has the engine run it";
            Some(Finding::new(&MISSING_DRY_RUN, at, problem, help))
        }
        Verification::Unknown(reason) => {
            let problem = format!("this dry run is not verified: {reason}");
            Some(Finding::unverified(&MISSING_DRY_RUN, at, problem))
        }
    }
}

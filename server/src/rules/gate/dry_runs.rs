//! Slices that change the project's dependencies without a trial at the review.

use std::collections::HashSet;

use crate::model::Phase;
use crate::model::artifact::{TASKS, TEST_PLAN};
use crate::model::gates::{Approval, DRY_RUN, Preflight};
use crate::model::tasks::contract::slice_blocks;
use crate::rules::Finding;
use crate::rules::catalog::MISSING_DRY_RUN;
use crate::rules::context::RuleContext;
use crate::text::excerpt;
use crate::workspace::{Location, Verification};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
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
    for slice in slice_blocks(tasks.text()) {
        let Some(file) = slice.dependency_file() else {
            continue;
        };
        slices_in_need.insert(slice.id);
        if !covered.contains(slice.id) {
            let id = excerpt(slice.id);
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
        .get(&row.transcript_folder())?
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

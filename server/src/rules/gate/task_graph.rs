//! The slices of `tasks.md` and their dependencies.

use crate::model::Phase;
use crate::model::artifact::TASKS;
use crate::model::tasks::Tasks;
use crate::rules::catalog::TASK_GRAPH;
use crate::rules::context::RuleContext;
use crate::rules::finding::{Finding, report_problems};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Define) {
        return;
    }
    if let Some(tasks) = context.present_model::<Tasks>(TASKS)
        && (context.engine.is_current() || !tasks.is_excused_by_first_engine)
    {
        report_problems(&TASK_GRAPH, tasks.document, &tasks.problems, findings);
    }
}

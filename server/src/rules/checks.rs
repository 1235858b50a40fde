//! The tables of checks, and the two functions that run them.

use super::context::RuleContext;
use super::finding::Finding;
use super::policy::{Policy, Report};
use super::{
    active, afk, batch, config, conflicts, cursor, drift, fences, files, gate, history, ids,
    leftovers, links, next_action, questions, requirements, returns, sequence, slices,
    traceability, unread, verdicts,
};
use crate::workspace::{ExternalInputs, Shared, Workspace};

/// Adds its findings to the list. A check that has nothing to look at yet returns early.
type Check = fn(&RuleContext, &mut Vec<Finding>);

const WORKSPACE_CHECKS: &[Check] = &[
    files::check_workspace,
    questions::check,
    history::check,
    history::check_lost_answers,
    batch::check,
    ids::duplicates::check,
    ids::undefined::check,
    links::check_workspace,
    requirements::grammar::check_workspace,
    requirements::deltas::check,
    files::check_sections,
    gate::artifacts::check_required,
    gate::artifacts::check_strays,
    gate::budgets::check,
    gate::task_graph::check,
    gate::acceptance::check,
    gate::ledger::check,
    gate::slice_contracts::check,
    gate::dry_runs::check,
    gate::drivers::check,
    gate::workflow::check,
    gate::readiness::check,
    gate::predecessors::check,
    gate::release::check,
    gate::dispatch::check,
    gate::runs::check,
    gate::seal::check_candidate,
    gate::seal::check_notes,
    verdicts::check_seal,
    verdicts::check_adverse,
    traceability::check_criteria,
    traceability::check_evidence,
    slices::check_unbuilt,
    slices::check_unknown,
    leftovers::check_markers,
    leftovers::check_placeholders,
    cursor::check,
    next_action::check,
    drift::check,
    afk::check_counter,
    sequence::check,
    returns::check,
    // These read or remove the findings of the checks above, so they stay last.
    unread::check,
    fences::check_workspace,
    conflicts::check_workspace,
];

const SHARED_CHECKS: &[Check] = &[
    files::check_shared,
    active::check,
    afk::check_config,
    links::check_shared,
    requirements::grammar::check_shared,
    config::check,
    // These remove findings of the checks above, so they stay last.
    fences::check_shared,
    conflicts::check_shared,
];

/// Runs every rule about one workspace.
pub fn check_workspace(
    shared: &Shared,
    workspace: &Workspace,
    external: &ExternalInputs,
    policy: &Policy,
) -> Report {
    let context = RuleContext::new(shared, workspace, external, policy);
    run(WORKSPACE_CHECKS, &context)
}

/// Runs every rule about the files that the workspaces of a root share.
pub fn check_shared(shared: &Shared, policy: &Policy) -> Report {
    let no_workspace = Workspace::default();
    let no_inputs = ExternalInputs::default();
    let context = RuleContext::new(shared, &no_workspace, &no_inputs, policy);
    run(SHARED_CHECKS, &context)
}

/// The ways in which `state.md` and `questions.md` contradict each other, whatever `lsp.toml` says.
pub fn check_drift(shared: &Shared, workspace: &Workspace) -> Vec<Finding> {
    let no_inputs = ExternalInputs::default();
    let policy = Policy::default();
    let mut findings = Vec::new();
    drift::check(
        &RuleContext::new(shared, workspace, &no_inputs, &policy),
        &mut findings,
    );
    findings
}

fn run(checks: &[Check], context: &RuleContext) -> Report {
    let mut findings = Vec::new();
    for check in checks {
        check(context, &mut findings);
    }
    let mut report = context.policy.report(findings, &context.engine);
    report.is_finished = context.is_finished();
    report
}

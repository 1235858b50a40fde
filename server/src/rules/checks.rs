//! The tables of checks, and the two functions that run them.

use std::collections::HashSet;

use super::catalog::INVALID_AFK_COUNTER;
use super::catalog::{MISSING_TRANSCRIPT, UNMET_GATE};
use super::context::RuleContext;
use super::finding::Finding;
use super::policy::{Policy, Report};
use super::{
    afk, batch, cursor, drift, fences, files, gate, history, ids, leftovers, links, questions,
    requirements, root_files, sequence, silencing, slices, traceability, verdicts,
};
use crate::workspace::{ExternalInputs, Shared, Workspace};

/// Puts its findings in the list. That starts empty, so no check sees what another has found, and
/// their order does not matter. A check that has nothing to look at yet returns early.
type Check = fn(&RuleContext, &mut Vec<Finding>);

const WORKSPACE_CHECKS: &[Check] = &[
    files::check_workspace,
    questions::check,
    history::check,
    history::check_lost_answers,
    history::check_unapplied_answers,
    batch::check,
    ids::check_duplicates,
    ids::check_undefined,
    links::check_workspace,
    requirements::check_workspace,
    requirements::check_deltas,
    files::check_sections,
    gate::artifacts::check_required,
    gate::artifacts::check_strays,
    gate::budgets::check,
    gate::slices::check_graph,
    gate::acceptance::check,
    gate::ledger::check,
    gate::slices::check_contracts,
    gate::slices::check_dry_runs,
    gate::drivers::check,
    gate::workflow::check,
    gate::readiness::check,
    gate::predecessors::check,
    gate::release::check,
    gate::seal::check_dispatch,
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
    cursor::check_next_action,
    drift::check,
    afk::check_counter,
    sequence::check,
    cursor::check_return_fields,
    files::check_unread,
    fences::check_workspace,
];

const SHARED_CHECKS: &[Check] = &[
    files::check_shared,
    root_files::check_active,
    afk::check_config,
    links::check_shared,
    requirements::check_shared,
    root_files::check_config,
    fences::check_shared,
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
    run_alone(drift::check, shared, workspace)
}

/// What is wrong with the AFK counter, if it stops a run, whatever `lsp.toml` says.
pub fn check_counter_under_afk(shared: &Shared, workspace: &Workspace) -> Option<Finding> {
    if !shared.is_afk() {
        return None;
    }
    let mut findings = run_alone(afk::check_counter, shared, workspace).into_iter();
    findings.find(|finding| finding.rule == &INVALID_AFK_COUNTER)
}

fn run_alone(check: Check, shared: &Shared, workspace: &Workspace) -> Vec<Finding> {
    let no_inputs = ExternalInputs::default();
    let policy = Policy::default();
    let context = RuleContext::new(shared, workspace, &no_inputs, &policy);
    let mut findings = Vec::new();
    check(&context, &mut findings);
    findings
}

fn run(checks: &[Check], context: &RuleContext) -> Report {
    let mut findings = Vec::new();
    for check in checks {
        let mut own = Vec::new();
        check(context, &mut own);
        findings.append(&mut own);
    }
    let mut refused_gates = HashSet::new();
    for finding in &findings {
        if finding.blocks && [&UNMET_GATE, &MISSING_TRANSCRIPT].contains(&finding.rule) {
            refused_gates.insert(finding.at.span);
        }
    }
    let findings = silencing::apply(findings, context.policy);
    let mut report = context.policy.report(findings, &context.engine);
    report.refused_gates = refused_gates;
    report.is_finished = context.is_finished();
    report
}

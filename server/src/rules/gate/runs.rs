//! Whether the runs that met the gates still hold at the seal: their inputs and their transcripts.

use super::ledger::{RUN_HELP, cut_off_problem};
use crate::model::artifact::GATES;
use crate::model::gates::{Gate, GateRun, Ledger};
use crate::rules::Finding;
use crate::rules::catalog::{MISSING_TRANSCRIPT, UNMET_GATE};
use crate::rules::context::RuleContext;
use crate::text::excerpt;
use crate::workspace::{Parsed, SourceRequest, Verification};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.is_sealing() {
        return;
    }
    let Some(ledger) = context.present_model::<Ledger>(GATES) else {
        return;
    };
    for gate in &ledger.gates {
        let must_run_again = context.engine.is_current() && gate.has_evidence_without_inputs();
        let is_whole = gate.is_whole() && cut_off_problem(context, gate).is_none();
        // The ledger's own check reports these.
        if must_run_again || !is_whole || gate.abandoned_at.is_some() {
            continue;
        }
        let about_inputs = changed_inputs(context, ledger, gate);
        // Running the gate again for its inputs writes a transcript too.
        if !about_inputs.as_ref().is_some_and(|finding| finding.blocks) {
            findings.extend(missing_transcript(context, ledger, gate));
        }
        findings.extend(about_inputs);
    }
}

fn changed_inputs(context: &RuleContext, ledger: Parsed<Ledger>, gate: &Gate) -> Option<Finding> {
    if gate.inputs.is_empty() {
        return None;
    }
    let id = excerpt(gate.id);
    let at = ledger.at(gate.inputs);
    let Some(key) = SourceRequest::inputs_of(gate) else {
        if !context.engine.is_current() || gate.successful_run().is_none() {
            return None;
        }
        let problem = format!("the evidence of {id} has no digest of its INPUTS");
        return Some(Finding::new(&UNMET_GATE, at, problem, RUN_HELP));
    };
    match context.external.sources.inputs.get(&key)? {
        Verification::Holds => None,
        Verification::Fails(reason) => {
            let problem = format!("the evidence of {id} does not hold for its INPUTS: {reason}");
            Some(Finding::new(&UNMET_GATE, at, problem, RUN_HELP))
        }
        Verification::Unknown(reason) => {
            let problem = format!("the INPUTS of {id} are not verified: {reason}");
            Some(Finding::unverified(&UNMET_GATE, at, problem))
        }
    }
}

fn missing_transcript(
    context: &RuleContext,
    ledger: Parsed<Ledger>,
    gate: &Gate,
) -> Option<Finding> {
    if !context.engine.is_current() {
        return None;
    }
    let id = excerpt(gate.id);
    let at = ledger.at(gate.id);
    match context
        .external
        .sources
        .runs
        .get(&GateRun::of_gate(gate)?)?
    {
        Verification::Holds => None,
        Verification::Fails(reason) => {
            let problem = format!("no transcript backs the evidence of {id}: {reason}");
            Some(Finding::new(&MISSING_TRANSCRIPT, at, problem, RUN_HELP))
        }
        Verification::Unknown(reason) => {
            let problem = format!("the transcript of {id} is not verified: {reason}");
            Some(Finding::unverified(&MISSING_TRANSCRIPT, at, problem))
        }
    }
}

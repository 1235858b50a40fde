//! The gates of `gates.md`: whether they are well formed, approved and met.

use std::collections::{HashMap, HashSet};

use crate::model::artifact::{GATES, TEST_PLAN};
use crate::model::gates::{Approval, Gate, GateProgress, Ledger, Preflight, directory};
use crate::model::{ParseProblem, Phase};
use crate::rules::catalog::{INVALID_GATE, UNMET_GATE};
use crate::rules::context::RuleContext;
use crate::rules::finding::{Finding, report_problems};
use crate::text::excerpt;
use crate::workspace::{Location, Parsed};

pub(super) const RUN_HELP: &str =
    "let the engine run the gate; it writes the tick and the evidence";

const ATTEST_HELP: &str = "only a person can attest a gate with no CHECK: raise a `validating` \
    question that asks them to, and leave the gate unmet until they have answered";

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.has_reached(Phase::Vet) {
        return;
    }
    let preflight = context.present_model::<Preflight>(TEST_PLAN);
    if let Some(table) = preflight {
        report_problems(&INVALID_GATE, table.document, &table.problems, findings);
    }
    let Some(ledger) = context.present_model::<Ledger>(GATES) else {
        return;
    };
    report_problems(&INVALID_GATE, ledger.document, &ledger.problems, findings);

    let mut approvals = preflight.map(Approvals::new);
    for gate in &ledger.gates {
        if let Some(problem) = cut_off_problem(context, gate) {
            findings.push(Finding::from_problem(
                &INVALID_GATE,
                ledger.document,
                &problem,
            ));
            continue;
        }
        if !gate.is_whole() {
            continue;
        }
        if let Some(line) = gate.abandoned_at {
            findings.push(abandoned_gate(ledger, gate, line));
        } else if let Some(approvals) = &mut approvals
            && !approvals.allow(gate)
        {
            approvals.report_unapproved(ledger, gate, findings);
        } else {
            let finding = unmet_gate(context, ledger, gate);
            findings.extend(finding.map(|it| with_agents_advice(context, gate, it)));
        }
    }
}

/// A release that we do not know may have more attributes, so for that one no line cuts a gate off.
pub(super) fn cut_off_problem<'a>(
    context: &RuleContext,
    gate: &Gate<'a>,
) -> Option<ParseProblem<'a>> {
    if context.engine.is_unknown() {
        return None;
    }
    gate.cut_off_problem()
}

/// To run the gates is the work of `prove`, but no agent may attest a manual one.
fn with_agents_advice(context: &RuleContext, gate: &Gate, mut finding: Finding) -> Finding {
    if !gate.is_runnable() {
        return finding.for_agent(ATTEST_HELP);
    }
    finding.is_left_to_phase = !gate.is_ticked && context.engine_phase == Some(Phase::Prove);
    finding.for_agent(RUN_HELP)
}

fn abandoned_gate(ledger: Parsed<Ledger>, gate: &Gate, line: &str) -> Finding {
    let id = excerpt(gate.id);
    let problem = format!("the gate {id} is abandoned, which blocks the workspace");
    let help = "meet it after all, or take it out of the plan with /rite-plan repair";
    Finding::new(&INVALID_GATE, ledger.at(line), problem, help)
        .for_agent("if it cannot be met, stop and tell the user: only they can give up a gate")
        .with_related(ledger.at(gate.id), "the gate")
}

/// Before `prove` a gate may be open, but evidence that is wrong already blocks.
fn unmet_gate(context: &RuleContext, ledger: Parsed<Ledger>, gate: &Gate) -> Option<Finding> {
    let must_be_met = context.has_reached(Phase::Prove);
    let is_current = context.engine.is_current();
    let refuses_placeholders = must_be_met && context.engine.has_version_6_rules();
    let id = excerpt(gate.id);
    let at = if gate.is_ticked && !gate.evidence.is_empty() {
        ledger.at(gate.evidence)
    } else {
        ledger.at(gate.id)
    };
    match gate.progress() {
        GateProgress::Met if is_current && gate.has_evidence_without_inputs() => {
            let problem =
                format!("the evidence of {id} is from a run that did not know its INPUTS");
            Some(Finding::new(&UNMET_GATE, at, problem, RUN_HELP))
        }
        GateProgress::Met if refuses_placeholders && gate.has_placeholder_evidence() => {
            let problem = format!("the evidence of {id} only repeats the gate, or calls it done");
            let help = "say who saw what; a remark in brackets at the end does not count";
            Some(Finding::new(&UNMET_GATE, at, problem, help))
        }
        GateProgress::Met => None,
        GateProgress::Unticked | GateProgress::WithoutEvidence if !must_be_met => None,
        GateProgress::Unticked => {
            let problem = format!("the gate {id} is not met");
            let help = if gate.is_runnable() {
                RUN_HELP
            } else {
                "check it, then tick it and write its `EVIDENCE:`"
            };
            Some(Finding::new(&UNMET_GATE, at, problem, help))
        }
        GateProgress::WithoutEvidence => {
            let problem = format!("the gate {id} is ticked without evidence");
            let help = "say what was seen in `EVIDENCE:`";
            Some(Finding::new(&UNMET_GATE, at, problem, help))
        }
        GateProgress::NotRun | GateProgress::Outdated
            if let Some(mark) = context.engine.unknown_mark() =>
        {
            let problem = format!(
                "the evidence of {id} cannot be verified, since a later engine wrote this file"
            );
            Some(
                Finding::unverified(&UNMET_GATE, at, problem)
                    .with_related(mark, "devrites-lsp does not know this attribute"),
            )
        }
        GateProgress::NotRun => {
            let problem = format!("the gate {id} is ticked, but its evidence is not from a run");
            Some(Finding::new(&UNMET_GATE, at, problem, RUN_HELP))
        }
        GateProgress::Outdated => {
            let attributes = if gate.inputs.is_empty() {
                "CHECK, EXPECT and CWD"
            } else {
                "CHECK, EXPECT, CWD and INPUTS"
            };
            let problem = format!("the evidence of {id} is not for its present {attributes}");
            Some(Finding::new(&UNMET_GATE, at, problem, RUN_HELP))
        }
    }
}

/// The preflight table of `test-plan.md`, indexed by command.
struct Approvals<'a> {
    table: Parsed<'a, Preflight<'a>>,
    commands_and_directories: HashSet<(&'a str, &'a str)>,
    rows_by_command: HashMap<&'a str, &'a Approval<'a>>,
    has_reported_heading: bool,
}

impl<'a> Approvals<'a> {
    fn new(table: Parsed<'a, Preflight<'a>>) -> Self {
        let mut commands_and_directories = HashSet::new();
        let mut rows_by_command = HashMap::new();
        for row in &table.model.approvals {
            commands_and_directories.insert((&*row.command, &*row.directory));
            rows_by_command.insert(&*row.command, row);
        }
        Self {
            table,
            commands_and_directories,
            rows_by_command,
            has_reported_heading: false,
        }
    }

    /// A gate with no command needs no approval.
    fn allow(&self, gate: &Gate) -> bool {
        if !gate.is_runnable() {
            return true;
        }
        let directory = directory(gate.cwd);
        self.commands_and_directories
            .contains(&(gate.check, &*directory))
    }

    fn report_unapproved(
        &mut self,
        ledger: Parsed<Ledger>,
        gate: &Gate,
        findings: &mut Vec<Finding>,
    ) {
        let at = ledger.at(gate.check);
        let Some(misspelling) = &self.table.misspelt_heading else {
            findings.push(self.unapproved_command(at, gate.check));
            return;
        };
        // A misspelt heading hides the whole table. That is one finding, not one for each gate.
        if !self.has_reported_heading {
            self.has_reported_heading = true;
            let finding = Finding::from_problem(&INVALID_GATE, self.table.document, misspelling);
            findings.push(finding.with_related(at, "so this is not approved"));
        }
    }

    fn unapproved_command(&self, at: Location, command: &str) -> Finding {
        let table = self.table;
        let problem = format!("`{}` is not approved in {TEST_PLAN}", excerpt(command));
        if let Some(approval) = self.rows_by_command.get(command) {
            let help = "its preflight row has another directory; make `CWD:` and `Cwd` agree";
            return Finding::new(&INVALID_GATE, at, problem, help)
                .with_related(table.at(approval.row), "approved for another directory");
        }
        let Some(heading) = table.heading else {
            let help = "list it in a `Command` column under `## Build-entry preflight`";
            return Finding::new(&INVALID_GATE, at, problem, help)
                .with_related(table.document.first_line(), "no such section here");
        };
        if !table.has_command_column {
            let help = "the preflight section needs a table with a `Command` column, \
                        before any `###` heading";
            return Finding::new(&INVALID_GATE, at, problem, help)
                .with_related(table.at(heading), "the section");
        }
        let help = "add that very command to the preflight table, and run /rite-vet";
        Finding::new(&INVALID_GATE, at, problem, help).with_related(table.at(heading), "the table")
    }
}

//! The gates of `gates.md`: well formed, approved, and met.

use std::collections::{HashMap, HashSet};

use super::report;
use crate::model::Phase;
use crate::model::artifact::{GATES, TEST_PLAN};
use crate::model::gates::{Approval, Gate, Ledger, Preflight, Standing, directory};
use crate::rules::catalog::{INVALID_GATE, UNMET_GATE};
use crate::rules::{Finding, Severity, Subject};
use crate::text::excerpt;
use crate::workspace::Parsed;

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let preflight = subject.present_as::<Preflight>(TEST_PLAN);
    preflight
        .into_iter()
        .for_each(|table| report(&INVALID_GATE, table.document, &table.problems, findings));
    let Some(ledger) = subject.present_as::<Ledger>(GATES) else {
        return;
    };
    report(&INVALID_GATE, ledger.document, &ledger.problems, findings);

    let mut approvals = preflight.map(Approvals::new);
    let must_be_met = subject.has_reached(Phase::Prove);
    for gate in ledger.gates.iter().filter(|gate| gate.is_whole()) {
        match (
            gate.abandoned_at,
            approvals
                .as_mut()
                .filter(|approvals| !approvals.cover(gate)),
        ) {
            (Some(line), _) => {
                let problem = format!(
                    "the gate {} is abandoned, which blocks the workspace",
                    excerpt(gate.id)
                );
                let help = "meet it after all, or take it out of the plan with /rite-plan repair";
                findings.push(
                    Finding::new(&INVALID_GATE, ledger.at(line), problem, help)
                        .related(ledger.at(gate.id), "the gate"),
                );
            }
            (None, Some(approvals)) => findings.extend(approvals.explain(ledger, gate)),
            (None, None) => findings.extend(unmet(ledger, gate, must_be_met)),
        }
    }
}

fn unmet(ledger: Parsed<Ledger>, gate: &Gate, must_be_met: bool) -> Option<Finding> {
    const RUN: &str = "let the engine run the gate; it writes the tick and the evidence";
    let id = excerpt(gate.id);
    let at = ledger.at(if gate.is_ticked && !gate.evidence.is_empty() {
        gate.evidence
    } else {
        gate.id
    });
    let (problem, help) = match (gate.standing(), ledger.later_mark) {
        (Standing::Met, _) => return None,
        (Standing::Unticked | Standing::WithoutEvidence, _) if !must_be_met => return None,
        (Standing::Unticked, _) if gate.is_runnable() => (format!("the gate {id} is not met"), RUN),
        (Standing::Unticked, _) => (
            format!("the gate {id} is not met"),
            "check it, then tick it and write its `EVIDENCE:`",
        ),
        (Standing::WithoutEvidence, _) => (
            format!("the gate {id} is ticked without evidence"),
            "say what was seen in `EVIDENCE:`",
        ),
        (Standing::NotRun, None) => (
            format!("the gate {id} is ticked, but its evidence is not from a run"),
            RUN,
        ),
        (Standing::Outdated, None) => (
            format!("the evidence of {id} is not for its present CHECK, EXPECT and CWD"),
            RUN,
        ),
        (Standing::NotRun | Standing::Outdated, Some(mark)) => {
            let problem = format!(
                "the evidence of {id} cannot be verified, since a later engine wrote this file"
            );
            let finding = Finding::new(&UNMET_GATE, at, problem, "ask that engine");
            return Some(
                finding
                    .related(ledger.at(mark), "new to us")
                    .lowered_to(Severity::Information),
            );
        }
    };
    Some(Finding::new(&UNMET_GATE, at, problem, help))
}

/// The preflight table, ready for looking up.
struct Approvals<'a> {
    table: Parsed<'a, Preflight<'a>>,
    approved: HashSet<(&'a str, &'a str)>,
    by_command: HashMap<&'a str, &'a Approval<'a>>,
    is_explained: bool,
}

impl<'a> Approvals<'a> {
    fn new(table: Parsed<'a, Preflight<'a>>) -> Self {
        let rows = || table.model.approvals.iter();
        Self {
            table,
            approved: rows().map(|row| (&*row.command, &*row.directory)).collect(),
            by_command: rows().map(|row| (&*row.command, row)).collect(),
            is_explained: false,
        }
    }

    fn cover(&self, gate: &Gate) -> bool {
        !gate.is_runnable() || self.approved.contains(&(gate.check, &*directory(gate.cwd)))
    }

    /// Why `gate` is not approved. A heading that hides the whole table is reported once.
    fn explain(&mut self, ledger: Parsed<Ledger>, gate: &Gate) -> Option<Finding> {
        let (table, at) = (self.table, ledger.at(gate.check));
        if let Some(flaw) = &table.misspelt_heading {
            let finding = Finding::from_problem(&INVALID_GATE, table.document, flaw)
                .related(at, "so this is not approved");
            return (!std::mem::replace(&mut self.is_explained, true)).then_some(finding);
        }
        let problem = format!("`{}` is not approved in {TEST_PLAN}", excerpt(gate.check));
        let finding = |help: &str| Finding::new(&INVALID_GATE, at, problem, help);
        Some(match (self.by_command.get(gate.check), table.heading) {
            (Some(other), _) => finding("its preflight row has another directory; make `CWD:` and `Cwd` agree")
                .related(table.at(other.row), "approved for another directory"),
            (None, Some(heading)) if table.has_command_column => {
                finding("add that very command to the preflight table, and run /rite-vet")
                    .related(table.at(heading), "the table")
            }
            (None, Some(heading)) => {
                finding("the preflight section needs a table with a `Command` column, before any `###` heading")
                    .related(table.at(heading), "the section")
            }
            (None, None) => finding("list it in a `Command` column under `## Build-entry preflight`")
                .related(table.document.first_line(), "no such section here"),
        })
    }
}

//! The rules that predict the engine's gate. They read as the engine does, quirks and all.
//!
//! The engine stops at the first missing file. Here only what needs that file is left out.

mod acceptance;
mod artifacts;
mod budgets;
mod ledger;
mod readiness;
mod release;
mod seal;

use std::sync::Arc;

use super::catalog::TASK_GRAPH;
use super::{Finding, Rule, Subject};
use crate::markdown::is_stub_to_engine;
use crate::model::artifact::TASKS;
use crate::model::tasks::Tasks;
use crate::model::{ParseProblem, Phase, SECTIONS};
use crate::workspace::{Document, Kind, Parsed};

type Check = fn(&Subject, &mut Vec<Finding>);

/// Each check, with the phase that switches it on.
const CHECKS: [(Phase, Check); 10] = [
    (Phase::Frame, artifacts::check_required),
    (Phase::Frame, artifacts::check_strays),
    (Phase::Frame, budgets::check),
    (Phase::Define, check_task_graph),
    (Phase::Define, acceptance::check),
    (Phase::Vet, ledger::check),
    (Phase::Vet, readiness::check),
    (Phase::Seal, release::check),
    (Phase::Seal, seal::check_candidate),
    (Phase::Seal, seal::check_notes),
];

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let phase = subject.state.engine_phase();
    CHECKS
        .iter()
        .filter(|(from, _)| phase >= Some(*from))
        .for_each(|(_, check)| check(subject, findings));
}

fn check_task_graph(subject: &Subject, findings: &mut Vec<Finding>) {
    if let Some(tasks) = subject.present_as::<Tasks>(TASKS) {
        report(&TASK_GRAPH, tasks.document, &tasks.problems, findings);
    }
}

fn report(
    rule: &'static Rule,
    document: &Arc<Document>,
    problems: &[ParseProblem],
    findings: &mut Vec<Finding>,
) {
    findings.extend(
        problems
            .iter()
            .map(|flaw| Finding::from_problem(rule, document, flaw)),
    );
}

impl<'a> Subject<'a> {
    /// The document called `name`, unless the engine counts it as missing or `stub-section` has reported it.
    fn present(&self, name: &str) -> Option<&'a Arc<Document>> {
        if self.requires_section(name) {
            return self.workspace.filled(name);
        }
        self.workspace
            .document(name)
            .filter(|document| !is_stub_to_engine(document.text()))
    }

    fn requires_section(&self, file: &str) -> bool {
        SECTIONS
            .iter()
            .any(|section| section.file == file && self.has_reached(section.required_from))
    }

    fn present_as<T: Kind<'a>>(&self, name: &str) -> Option<Parsed<'a, T>> {
        Parsed::new(self.present(name)?)
    }

    /// Whether the sources have moved on since the work was finished, so that its digests say nothing.
    fn is_history(&self) -> bool {
        !self.external.is_named
            && (self.has_reached(Phase::Done) || self.external.is_continued == Some(true))
    }
}

//! Markers and placeholders that should have gone by now.

use super::catalog::{OPEN_MARKER, UNFILLED_PLACEHOLDER};
use super::context::RuleContext;
use super::finding::Finding;
use crate::model::Phase;
use crate::model::artifact::{
    ARTIFACTS, BRIEF, DECISION_COVERAGE, ENG_REVIEW, EVIDENCE, PLAN, QUESTIONS, REVIEW, SEAL, SPEC,
    TASKS, TEST_PLAN, TRACEABILITY,
};
use crate::model::leftovers::Marker;
use crate::text::excerpt;
use crate::workspace::{Location, Workspace};

const FILES_WITH_MARKERS: [&str; 6] = [
    SPEC,
    "architecture.md",
    PLAN,
    TASKS,
    TRACEABILITY,
    TEST_PLAN,
];

/// `state.md` and `questions.md` are not among these, since `"<answer>"` belongs there.
const FILES_FROM_TEMPLATES: [&str; 11] = [
    BRIEF,
    SPEC,
    PLAN,
    TASKS,
    TEST_PLAN,
    ENG_REVIEW,
    DECISION_COVERAGE,
    TRACEABILITY,
    EVIDENCE,
    REVIEW,
    SEAL,
];

pub(super) fn check_markers(context: &RuleContext, findings: &mut Vec<Finding>) {
    if context.engine_phase.is_none() {
        return;
    }
    for name in FILES_WITH_MARKERS {
        let Some(document) = context.workspace.document(name) else {
            continue;
        };
        for &marker in document.markers() {
            let at = document.at(marker.written);
            if name == SPEC
                && let Some(finding) = settled_marker(context.workspace, marker, &at)
            {
                findings.push(finding);
            } else if context.has_reached(Phase::Temper) {
                let problem = "`clarify` is over, but this is still marked as open";
                let help = "settle it with /rite-clarify, and remove the marker";
                findings.push(Finding::new(&OPEN_MARKER, at, problem, help));
            }
        }
    }
}

/// The finding for a DECISION marker whose question is not open.
fn settled_marker(workspace: &Workspace, marker: Marker, at: &Location) -> Option<Finding> {
    let id = marker.question_id?;
    let questions = workspace.filled(QUESTIONS)?;
    let Some(question) = workspace.question_list().get(id) else {
        let problem = format!("{QUESTIONS} has no question {}", excerpt(id));
        let help = "correct the id, or raise the question";
        return Some(Finding::new(&OPEN_MARKER, at.clone(), problem, help));
    };
    let problem = format!(
        "{} is already {}",
        excerpt(id),
        question.outcome()?.as_str()
    );
    let help = "write the decision in the marker's place";
    let finding = Finding::new(&OPEN_MARKER, at.clone(), problem, help);
    Some(finding.with_related(questions.at(question.anchor()), "the question"))
}

pub(super) fn check_placeholders(context: &RuleContext, findings: &mut Vec<Finding>) {
    for artifact in &ARTIFACTS {
        // A file may be a bare template during the phase in which it is written.
        if FILES_FROM_TEMPLATES.contains(&artifact.name)
            && context.engine_phase > artifact.required_from
            && let Some(document) = context.workspace.filled(artifact.name)
        {
            for placeholder in document.placeholders() {
                let problem = format!("`{}` was never filled in", excerpt(placeholder));
                let help = "write the real value, or put it in backticks if it is meant as it is";
                let at = document.at(placeholder);
                findings.push(Finding::new(&UNFILLED_PLACEHOLDER, at, problem, help));
            }
        }
    }
}

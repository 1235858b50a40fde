//! Files that have outgrown their budget.

use std::sync::Arc;

use crate::markdown::Field;
use crate::model::ParseProblem;
use crate::model::artifact::{ARTIFACTS, Artifact, EVIDENCE, MANIFEST};
use crate::model::budget::{OVERRIDE, Overrun, override_lines};
use crate::rules::Finding;
use crate::rules::catalog::OVER_BUDGET;
use crate::rules::context::{RuleContext, phase_location};
use crate::text::strip_bom;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::{Document, readiness};

/// The required files whose budget is only advice.
const EXEMPT_FILES: [&str; 2] = [EVIDENCE, MANIFEST];
/// The most bytes that the engine reads of one workspace.
const MAX_TOTAL_BYTES: usize = 8 * 1024 * 1024;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    for artifact in Artifact::required_in(phase) {
        if !EXEMPT_FILES.contains(&artifact.name)
            && let Some(document) = context.workspace.document(artifact.name)
        {
            findings.extend(over_budget(artifact, document));
        }
    }
    if bytes_read_by_engine(context) > MAX_TOTAL_BYTES {
        let at = phase_location(state);
        let problem =
            "the workspace's files hold over 8 MiB together, which the engine refuses to read";
        let help = "move the bulk into a subfolder";
        findings.push(Finding::new(&OVER_BUDGET, at, problem, help));
    }
}

fn bytes_read_by_engine(context: &RuleContext) -> usize {
    let required = ARTIFACTS
        .iter()
        .filter(|artifact| artifact.required_from.is_some())
        .map(|artifact| artifact.name);
    let mut total = 0;
    for name in required.chain(readiness::OPTIONAL_INPUTS) {
        if let Some(document) = context.workspace.document(name) {
            total += document.text().len();
        }
    }
    if let Some(principles) = context.shared.document(PRINCIPLES) {
        total += principles.text().len();
    }
    total
}

fn over_budget(artifact: &Artifact, document: &Arc<Document>) -> Option<Finding> {
    let Artifact { name, budget, .. } = artifact;
    let problem = match Overrun::find(artifact, document.text())? {
        Overrun::Lines { count, limit } => format!(
            "{name} has {count} lines; its budget is {budget}, and the gate blocks from {limit}"
        ),
        Overrun::Bytes { count, limit } => {
            format!("{name} has {count} bytes, and the gate blocks from {limit}")
        }
    };
    // If the writer tried to raise the budget, the line that failed to do so is the cause.
    for line in override_lines(document.text()) {
        if let Some(misspelling) = misspelt_override(line) {
            let mut finding = Finding::from_problem(&OVER_BUDGET, document, &misspelling);
            finding.problem = format!("{problem}; {}", finding.problem);
            return Some(finding);
        }
    }
    let at = document.first_line();
    let help = format!(
        "shorten it, or add a line such as `{OVERRIDE}: <={} lines; <why>`",
        budget * 2
    );
    Some(Finding::new(&OVER_BUDGET, at, problem, help))
}

fn misspelt_override(line: &str) -> Option<ParseProblem<'_>> {
    let field = Field::parse(strip_bom(line))?;
    if !field.key.eq_ignore_ascii_case(OVERRIDE) {
        return None;
    }
    let cause = "it must start the line, spelt exactly, with no bullet or emphasis";
    let corrected = format!("{OVERRIDE}: {}", field.value);
    Some(ParseProblem::near_miss(
        line,
        "an override",
        cause,
        corrected,
    ))
}

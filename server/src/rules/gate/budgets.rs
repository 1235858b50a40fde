//! Files that have outgrown their budget.

use std::sync::Arc;

use crate::markdown::Field;
use crate::model::ParseProblem;
use crate::model::artifact::{ARTIFACTS, Artifact, EVIDENCE, MANIFEST};
use crate::model::budget::{OVERRIDE, Overrun, override_lines};
use crate::rules::catalog::OVER_BUDGET;
use crate::rules::{Finding, Subject};
use crate::text::strip_bom;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::{Document, readiness};

/// The required files whose budget is only advice.
const EXEMPT: [&str; 2] = [EVIDENCE, MANIFEST];
/// The most bytes that the engine reads of one workspace.
const MAX_TOTAL_BYTES: usize = 8 << 20;

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let required = subject
        .state
        .engine_phase()
        .into_iter()
        .flat_map(Artifact::required_in);
    let binding = required.filter(|artifact| !EXEMPT.contains(&artifact.name));
    findings.extend(
        binding.filter_map(|artifact| {
            over_budget(artifact, subject.workspace.document(artifact.name)?)
        }),
    );

    let phase_files = ARTIFACTS
        .iter()
        .filter(|artifact| artifact.required_from.is_some())
        .map(|artifact| artifact.name);
    let read = phase_files
        .chain(readiness::OPTIONAL_INPUTS)
        .filter_map(|name| subject.workspace.document(name));
    if read
        .chain(subject.shared.document(PRINCIPLES))
        .map(|document| document.text().len())
        .sum::<usize>()
        > MAX_TOTAL_BYTES
    {
        let problem =
            "the workspace's files hold over 8 MiB together, which the engine refuses to read";
        findings.push(Finding::new(
            &OVER_BUDGET,
            subject.at_phase(),
            problem,
            "move the bulk into a subfolder",
        ));
    }
}

fn over_budget(artifact: &Artifact, document: &Arc<Document>) -> Option<Finding> {
    let Artifact { name, budget, .. } = artifact;
    let problem = match Overrun::find(artifact, document.text())? {
        Overrun::Lines { count, limit } => {
            format!(
                "{name} has {count} lines; its budget is {budget}, and the gate blocks from {limit}"
            )
        }
        Overrun::Bytes { count, limit } => {
            format!("{name} has {count} bytes, and the gate blocks from {limit}")
        }
    };
    let meant = override_lines(document.text());
    Some(match meant.into_iter().find_map(misspelt_override) {
        Some(flaw) => {
            let finding = Finding::from_problem(&OVER_BUDGET, document, &flaw);
            Finding {
                problem: format!("{problem}; {}", finding.problem),
                ..finding
            }
        }
        None => {
            let help = format!(
                "shorten it, or add a line such as `{OVERRIDE}: <={} lines; <why>`",
                budget * 2
            );
            Finding::new(&OVER_BUDGET, document.first_line(), problem, help)
        }
    })
}

fn misspelt_override(line: &str) -> Option<ParseProblem<'_>> {
    let field =
        Field::parse(strip_bom(line)).filter(|field| field.key.eq_ignore_ascii_case(OVERRIDE))?;
    let cause = "it must start the line, spelt exactly, with no bullet or emphasis";
    Some(ParseProblem::near_miss(
        line,
        "an override",
        cause,
        format!("{OVERRIDE}: {}", field.value),
    ))
}

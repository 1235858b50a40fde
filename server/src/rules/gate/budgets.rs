//! Files that have outgrown their budget.

use std::sync::Arc;

use crate::markdown::{self, Field};
use crate::model::ParseProblem;
use crate::model::artifact::{ARTIFACTS, Artifact, EVIDENCE, MANIFEST};
use crate::rules::catalog::OVER_BUDGET;
use crate::rules::{Finding, Subject};
use crate::text::{strip_bom, strip_prefix_any_case};
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::{Document, readiness};

const BYTES_A_LINE: usize = 400;
const OVERRIDE: &str = "Budget override";
/// The required files whose budget is only advice.
const EXEMPT: [&str; 2] = [EVIDENCE, MANIFEST];
/// The most bytes that the engine reads of one workspace.
const MAX_TOTAL_BYTES: usize = 8 << 20;

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let required = subject.state.engine_phase().into_iter().flat_map(Artifact::required_in);
    let binding = required.filter(|artifact| !EXEMPT.contains(&artifact.name));
    findings.extend(binding.filter_map(|artifact| over_budget(artifact, subject.workspace.document(artifact.name)?)));

    let phase_files =
        ARTIFACTS.iter().filter(|artifact| artifact.required_from.is_some()).map(|artifact| artifact.name);
    let read = phase_files.chain(readiness::OPTIONAL_INPUTS).filter_map(|name| subject.workspace.document(name));
    if read.chain(subject.shared.document(PRINCIPLES)).map(|document| document.text().len()).sum::<usize>()
        > MAX_TOTAL_BYTES
    {
        let problem = "the workspace's files hold over 8 MiB together, which the engine refuses to read";
        findings.push(Finding::new(&OVER_BUDGET, subject.at_phase(), problem, "move the bulk into a subfolder"));
    }
}

fn over_budget(artifact: &Artifact, document: &Arc<Document>) -> Option<Finding> {
    let (text, Artifact { name, budget, .. }) = (document.text(), artifact);
    let limit = budget * 3 / 2;
    let lines =
        memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.is_empty() && !text.ends_with('\n'));
    let problem = if lines >= limit {
        format!("{name} has {lines} lines; its budget is {budget}, and the gate blocks from {limit}")
    } else if text.len() >= limit * BYTES_A_LINE {
        format!("{name} has {} bytes, and the gate blocks from {}", text.len(), limit * BYTES_A_LINE)
    } else {
        return None;
    };
    let is_meant =
        |line: &&str| strip_prefix_any_case(line.trim_start_matches(|c: char| !c.is_alphabetic()), OVERRIDE).is_some();
    let meant: Vec<&str> = outside_fences(text).filter(is_meant).collect();
    if meant.iter().any(|line| line.trim_start().strip_prefix(OVERRIDE).is_some_and(|rest| rest.starts_with(':'))) {
        return None;
    }
    Some(match meant.into_iter().find_map(misspelt_override) {
        Some(flaw) => {
            let finding = Finding::from_problem(&OVER_BUDGET, document, &flaw);
            Finding { problem: format!("{problem}; {}", finding.problem), ..finding }
        }
        None => {
            let help = format!("shorten it, or add a line such as `{OVERRIDE}: <={} lines; <why>`", budget * 2);
            Finding::new(&OVER_BUDGET, document.first_line(), problem, help)
        }
    })
}

/// The override has a fence rule of its own: any three backticks toggle, and tildes do not count.
fn outside_fences(text: &str) -> impl Iterator<Item = &str> {
    let mut is_fenced = false;
    markdown::lines(text).map(|line| line.text).filter(move |line| {
        is_fenced ^= line.trim_start().starts_with("```");
        !is_fenced
    })
}

fn misspelt_override(line: &str) -> Option<ParseProblem<'_>> {
    let field = Field::parse(strip_bom(line)).filter(|field| field.key.eq_ignore_ascii_case(OVERRIDE))?;
    let cause = "it must start the line, spelt exactly, with no bullet or emphasis";
    Some(ParseProblem::near_miss(line, "an override", cause, format!("{OVERRIDE}: {}", field.value)))
}

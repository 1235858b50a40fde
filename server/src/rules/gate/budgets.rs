//! Files that have outgrown their budget.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::markdown::Field;
use crate::model::ParseProblem;
use crate::model::artifact::{ARTIFACTS, Artifact, BROWSER_EVIDENCE, EVIDENCE, MANIFEST};
use crate::model::budget::{OVERRIDE, Overrun, max_override, override_limit};
use crate::rules::Finding;
use crate::rules::catalog::OVER_BUDGET;
use crate::rules::context::{RuleContext, phase_location};
use crate::text::strip_bom;
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::{Document, Engine, readiness};

/// The files whose budget is only advice.
const EXEMPT_FILES: [&str; 3] = [EVIDENCE, BROWSER_EVIDENCE, MANIFEST];
/// The most bytes that the engine reads of one workspace.
const MAX_TOTAL_BYTES: usize = 8 * 1024 * 1024;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    let is_current = context.engine.is_current();
    for artifact in &ARTIFACTS {
        if (is_current || artifact.is_required_in(phase))
            && !EXEMPT_FILES.contains(&artifact.name)
            && let Some(document) = context.workspace.document(artifact.name)
        {
            findings.extend(over_budget(artifact, document, &context.engine));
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

fn over_budget(artifact: &Artifact, document: &Arc<Document>, engine: &Engine) -> Option<Finding> {
    let size = *document.size();
    let Artifact { name, budget, .. } = artifact;
    let problem = match Overrun::find(artifact, size)? {
        Overrun::Lines { count, limit } => format!(
            "{name} has {count} lines; its budget is {budget}, and the phase gate blocks from {limit}"
        ),
        Overrun::Bytes { count, limit } => {
            format!("{name} has {count} bytes, and the phase gate blocks from {limit}")
        }
    };
    // These are the overrides that a current engine would grant. No other is ever suggested.
    let granted = size.needed_override()..=max_override(artifact);
    let overrides = document.overrides();
    let limited = overrides.limited;
    let has_override = if engine.is_current() {
        limited.is_some_and(|(_, limit)| granted.contains(&limit))
    } else if engine.has_version_6_rules() {
        overrides.has_reason
    } else {
        overrides.has_any()
    };
    if has_override {
        return None;
    }

    // If the writer tried to raise the budget, the line that failed to do so is the cause.
    let attempt = match limited {
        Some((line, _)) => Some(line),
        None => overrides.lines.first().copied(),
    };
    let Some(line) = attempt else {
        // The override's own line counts too.
        let help = advice(
            &(granted.start() + 1..=*granted.end()),
            "add a line such as",
        );
        return Some(Finding::new(
            &OVER_BUDGET,
            document.first_line(),
            problem,
            help,
        ));
    };
    if limited.is_none()
        && let Some(misspelling) = misspelt_override(line, &granted)
    {
        let mut finding = Finding::from_problem(&OVER_BUDGET, document, &misspelling);
        finding.problem = format!("{problem}; {}", finding.problem);
        return Some(finding);
    }
    let problem = format!("{problem}; this override does not lift that");
    let at = document.at(strip_bom(line).trim());
    Some(Finding::new(
        &OVER_BUDGET,
        at,
        problem,
        advice(&granted, "write"),
    ))
}

fn advice(granted: &RangeInclusive<usize>, verb: &str) -> String {
    let most = granted.end();
    if granted.is_empty() {
        return format!("shorten it, since an override allows at most {most} lines of 400 bytes");
    }
    format!("shorten it, or {verb} `{OVERRIDE}: <={most} lines; <why>`")
}

/// The problem of a `line` that would be a `granted` override if it were spelt exactly.
fn misspelt_override<'a>(
    line: &'a str,
    granted: &RangeInclusive<usize>,
) -> Option<ParseProblem<'a>> {
    let field = Field::parse(strip_bom(line))?;
    let corrected = format!("{OVERRIDE}: {}", field.value);
    if !field.key.eq_ignore_ascii_case(OVERRIDE) || !granted.contains(&override_limit(&corrected)?)
    {
        return None;
    }
    let cause = "it must start the line, spelt exactly, with no bullet or emphasis";
    Some(ParseProblem::near_miss(
        line,
        "an override",
        cause,
        corrected,
    ))
}

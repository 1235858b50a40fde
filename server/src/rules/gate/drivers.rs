//! Test scripts that the work writes, and that no gate runs.

use std::collections::HashSet;

use crate::model::Phase;
use crate::model::artifact::{DECISIONS, GATES, MANIFEST, TASKS};
use crate::model::definition::Form;
use crate::model::gates::Ledger;
use crate::model::gates::drivers::{Commands, WAIVER, Waiver, is_driver};
use crate::model::manifest::Manifest;
use crate::rules::Finding;
use crate::rules::catalog::UNRUN_DRIVER;
use crate::rules::context::RuleContext;
use crate::text::excerpt;
use crate::workspace::{Location, Parsed};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.engine.is_current() || !context.has_reached(Phase::Vet) {
        return;
    }
    let Some(ledger) = context.present_model::<Ledger>(GATES) else {
        return;
    };
    let drivers = drivers(context);
    if drivers.is_empty() || !ledger.problems.is_empty() {
        return;
    }
    let commands = Commands::new(&ledger.gates);
    let waivers = ledger.document.waivers();
    let mut seen = HashSet::new();
    for at in &drivers {
        let path = at.text().strip_prefix("./").unwrap_or(at.text());
        if !seen.insert(path) || commands.run(path) {
            continue;
        }
        if let Some(waiver) = waivers.get(path) {
            findings.extend(invalid_waiver(context, ledger, waiver));
            continue;
        }
        let problem = format!("no gate runs the test driver `{}`", excerpt(path));
        let help = format!(
            "name it in a `CHECK:`, or add a line `{WAIVER}: PATH DEC-001 the reason` to {GATES}"
        );
        let finding = Finding::new(&UNRUN_DRIVER, at.clone(), problem, help);
        findings.push(finding.with_related(ledger.document.first_line(), "the gates"));
    }
}

/// The drivers that the work will write, or from `prove` on those that it wrote.
fn drivers(context: &RuleContext) -> Vec<Location> {
    let mut drivers = Vec::new();
    if context.has_reached(Phase::Prove) {
        if let Some(manifest) = context.present_model::<Manifest>(MANIFEST) {
            for row in &manifest.rows {
                if row.is_present && is_driver(row.path) {
                    drivers.push(manifest.at(row.path));
                }
            }
        }
    } else if let Some(tasks) = context.present_document(TASKS) {
        for path in tasks.planned_drivers() {
            drivers.push(tasks.at(path));
        }
    }
    drivers
}

fn invalid_waiver(
    context: &RuleContext,
    ledger: Parsed<Ledger>,
    waiver: &Waiver,
) -> Option<Finding> {
    let Some((id, written)) = waiver.decision else {
        let problem = "the waiver lacks its decision, or the reason after that";
        let help = format!("write `{WAIVER}: PATH DEC-001 the reason`");
        return Some(Finding::new(
            &UNRUN_DRIVER,
            ledger.at(waiver.line),
            problem,
            help,
        ));
    };
    let decisions = context.present_document(DECISIONS)?;
    let definitions = decisions.ids().defining(id);
    if definitions.iter().any(|it| it.form == Form::Heading) {
        return None;
    }
    let problem = format!("the waiver needs {id} to start a heading of {DECISIONS}");
    let help = format!("record the decision there under `## {id}`");
    let finding = Finding::new(&UNRUN_DRIVER, ledger.at(written), problem, help);
    let other_form = definitions.first().map(|it| decisions.locate(it.span));
    Some(finding.with_related(other_form, "this is no heading"))
}

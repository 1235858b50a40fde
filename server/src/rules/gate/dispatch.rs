//! Whether the reviewers that a seal relies on were dispatched, and came back.

use crate::model::artifact::DISPATCH;
use crate::model::dispatch::Dispatch;
use crate::rules::catalog::UNSETTLED_DISPATCH;
use crate::rules::context::{RuleContext, phase_location};
use crate::rules::finding::report_problems;
use crate::rules::{Finding, Severity};
use crate::workspace::{File, Parsed, ReadError};

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let sources = &context.external.sources;
    if !context.is_sealing() || !context.engine.is_current() || !sources.request.wants_dispatch {
        return;
    }
    let Some(file) = &sources.dispatch else {
        if let Some(state) = context.state {
            let problem = format!("{DISPATCH} is absent, so no reviewer was ever dispatched");
            let at = phase_location(state);
            findings.push(Finding::new(
                &UNSETTLED_DISPATCH,
                at,
                problem,
                "run /rite-review",
            ));
        }
        return;
    };
    if let Some(error) = &file.read_error {
        findings.push(unreadable(file, error));
    }
    let Some(dispatch) = file.document().and_then(Parsed::<Dispatch>::new) else {
        return;
    };
    let document = dispatch.document;
    report_problems(&UNSETTLED_DISPATCH, document, &dispatch.problems, findings);
    for problem in &dispatch.unverified {
        let finding = Finding::from_problem(&UNSETTLED_DISPATCH, document, problem);
        findings.push(finding.lowered_to(Severity::Information));
    }
}

fn unreadable(file: &File, error: &ReadError) -> Finding {
    let at = file.first_line();
    // The engine allows this file at any size.
    if *error == ReadError::TooLarge {
        let problem = format!("{DISPATCH} is not verified, since it {error}");
        return Finding::unverified(&UNSETTLED_DISPATCH, at, problem);
    }
    let problem = format!("{DISPATCH} {error}");
    Finding::new(&UNSETTLED_DISPATCH, at, problem, error.remedy())
}

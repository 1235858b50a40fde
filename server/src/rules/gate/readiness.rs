//! Whether the engineering review is about the plan as it is now.

use crate::model::artifact::{ENG_REVIEW, GATES};
use crate::model::digest::READINESS;
use crate::model::gates::Ledger;
use crate::rules::catalog::STALE_READINESS;
use crate::rules::{Finding, Severity, Subject};
use crate::workspace::layout::PRINCIPLES;
use crate::workspace::readiness::{OPTIONAL_INPUTS, REQUIRED_INPUTS};

pub(super) fn check(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(review) = subject
        .present(ENG_REVIEW)
        .filter(|_| !subject.is_history())
    else {
        return;
    };
    let recorded = match READINESS.find(review.text()) {
        Ok(recorded) => recorded,
        Err(flaw) => return findings.push(Finding::from_problem(&STALE_READINESS, review, &flaw)),
    };
    let finding = |problem: &str, help: &str| {
        Finding::new(&STALE_READINESS, review.at(recorded), problem, help)
    };
    if let Some(principles) = subject
        .shared
        .files
        .get(PRINCIPLES)
        .filter(|file| file.read_error.is_some())
    {
        let finding = finding(
            "the digest cannot be made, since principles.md cannot be read",
            "mend that file",
        );
        return findings.push(Finding {
            reported_elsewhere: true,
            ..finding.related(principles.first_line(), "unreadable")
        });
    }
    let is_unreadable = |name: &&str| {
        subject
            .workspace
            .files
            .get(*name)
            .is_some_and(|file| file.read_error.is_some())
    };
    let lacks_input = REQUIRED_INPUTS
        .iter()
        .any(|name| subject.present(name).is_none())
        || OPTIONAL_INPUTS.iter().any(is_unreadable);
    if lacks_input || subject.external.stale_readiness.as_deref() != Some(recorded) {
        return;
    }
    let ledger = subject.workspace.parsed::<Ledger>(GATES);
    findings.push(
        match ledger.and_then(|ledger| Some(ledger.at(ledger.later_mark?))) {
            Some(mark) => finding(
                "the digest cannot be verified, since a later engine wrote gates.md",
                "ask that engine",
            )
            .related(mark, "new to us")
            .lowered_to(Severity::Information),
            // One digest covers them all, so it cannot tell which one changed.
            None => finding(
                "one of the reviewed files has changed since this review, if only by a line ending \
             (the digest covers the spec, the planning files, the gates and principles.md)",
                READINESS.remedy,
            ),
        },
    );
}

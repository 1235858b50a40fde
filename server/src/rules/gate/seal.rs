//! Whether the manifest, the reviews and the notes are about the project as it is now, and whether
//! the reviewers came back.

use crate::model::artifact::{BROWSER_EVIDENCE, DISPATCH, EVIDENCE, MANIFEST, NOTES, REVIEW, SEAL};
use crate::model::digest::CANDIDATE;
use crate::model::dispatch::Dispatch;
use crate::model::manifest::Manifest;
use crate::model::notes::{Note, Notes};
use crate::rules::catalog::{INVALID_MANIFEST, STALE_CANDIDATE, STALE_NOTE, UNSETTLED_DISPATCH};
use crate::rules::context::{RuleContext, phase_location};
use crate::rules::finding::{Finding, report_problems};
use crate::text::excerpt;
use crate::workspace::{File, Location, Parsed, ReadError};

pub(in crate::rules) fn check_candidate(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.is_sealing() {
        return;
    }
    check_manifest(context, findings);
    check_digests(context, findings);
}

fn check_manifest(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(manifest) = context.present_model::<Manifest>(MANIFEST) else {
        return;
    };
    let document = manifest.document;
    report_problems(&INVALID_MANIFEST, document, &manifest.problems, findings);
    for row in &manifest.rows {
        if let Some(reason) = context.external.sources.candidate.problems.get(row.path) {
            let at = document.at(row.path);
            let problem = format!("`{}` {reason}", excerpt(row.path));
            let help = "make the manifest and the project agree";
            findings.push(Finding::new(&INVALID_MANIFEST, at, problem, help));
        }
    }
}

fn check_digests(context: &RuleContext, findings: &mut Vec<Finding>) {
    let documents = [
        context.present_document(EVIDENCE),
        context.present_document(REVIEW),
        context.present_document(SEAL),
        // This file is optional, but must have the digest if it exists, even as a stub.
        context.workspace.document(BROWSER_EVIDENCE),
    ];
    let current = context.external.sources.candidate.digest.as_deref();
    let mut stale: Vec<Location> = Vec::new();
    for document in documents.into_iter().flatten() {
        match document.recorded_candidate() {
            &Ok(recorded) => {
                if current.is_some_and(|current| current != recorded) {
                    stale.push(document.at(recorded));
                }
            }
            Err(problem) => {
                findings.push(Finding::from_problem(&STALE_CANDIDATE, document, problem));
            }
        }
    }
    // One change to the sources outdates every copy of a digest, so the copies share a finding.
    stale.sort_by(|a, b| a.text().cmp(b.text()));
    for copies in stale.chunk_by(|a, b| a.text() == b.text()) {
        let at = copies[0].clone();
        let problem = "the files in touched-files.md have changed since this digest was recorded";
        let mut finding = Finding::new(&STALE_CANDIDATE, at, problem, CANDIDATE.remedy);
        for copy in &copies[1..] {
            finding = finding.with_related(copy.clone(), "also recorded here");
        }
        findings.push(finding);
    }
}

pub(in crate::rules) fn check_notes(context: &RuleContext, findings: &mut Vec<Finding>) {
    if !context.is_sealing() {
        return;
    }
    let Some(notes) = context.workspace.parsed::<Notes>(NOTES) else {
        return;
    };
    report_problems(&STALE_NOTE, notes.document, &notes.problems, findings);
    for (path, quote) in notes.notes.iter().filter_map(Note::anchor) {
        let key = (path.to_owned(), quote.to_owned());
        if let Some(reason) = context.external.sources.lost_quotes.get(&key) {
            let problem = format!("`{}` {reason}", excerpt(path));
            let help = "update the note's QUOTE, or remove the note";
            findings.push(Finding::new(&STALE_NOTE, notes.at(quote), problem, help));
        }
    }
}

/// Whether the reviewers that a seal relies on were dispatched, and came back.
pub(in crate::rules) fn check_dispatch(context: &RuleContext, findings: &mut Vec<Finding>) {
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

//! Whether the manifest, the reviews and the notes are about the project as it is now.

use super::report;
use crate::model::artifact::{BROWSER_EVIDENCE, EVIDENCE, MANIFEST, NOTES, REVIEW, SEAL};
use crate::model::digest::CANDIDATE;
use crate::model::manifest::Manifest;
use crate::model::notes::{Note, Notes};
use crate::rules::catalog::{INVALID_MANIFEST, STALE_CANDIDATE, STALE_NOTE};
use crate::rules::{Finding, Subject};
use crate::text::excerpt;
use crate::workspace::Location;

pub(super) fn check_candidate(subject: &Subject, findings: &mut Vec<Finding>) {
    if subject.is_history() {
        return;
    }
    let candidate = &subject.external.candidate;
    if let Some(manifest) = subject.present_as::<Manifest>(MANIFEST) {
        report(
            &INVALID_MANIFEST,
            manifest.document,
            &manifest.problems,
            findings,
        );
        findings.extend(manifest.rows.iter().filter_map(|row| {
            let problem = format!(
                "`{}` {}",
                excerpt(row.path),
                candidate.problems.get(row.path)?
            );
            Some(Finding::new(
                &INVALID_MANIFEST,
                manifest.at(row.path),
                problem,
                "make the manifest and the project agree",
            ))
        }));
    }
    let required = [EVIDENCE, REVIEW, SEAL]
        .into_iter()
        .filter_map(|name| subject.present(name));
    let mut stale: Vec<Location> = Vec::new();
    for document in required.chain(subject.workspace.document(BROWSER_EVIDENCE)) {
        match CANDIDATE.find(document.text()) {
            Ok(recorded)
                if candidate
                    .digest
                    .as_ref()
                    .is_some_and(|digest| digest != recorded) =>
            {
                stale.push(document.at(recorded))
            }
            Ok(_) => {}
            Err(flaw) => findings.push(Finding::from_problem(&STALE_CANDIDATE, document, &flaw)),
        }
    }
    // One change to the sources outdates every copy of a digest.
    stale.sort_by(|a, b| a.text().cmp(b.text()));
    for copies in stale.chunk_by(|a, b| a.text() == b.text()) {
        let problem = "the manifest's files are no longer those that this digest records";
        let finding = Finding::new(
            &STALE_CANDIDATE,
            copies[0].clone(),
            problem,
            CANDIDATE.remedy,
        );
        findings.push(copies[1..].iter().fold(finding, |finding, copy| {
            finding.related(copy.clone(), "also recorded here")
        }));
    }
}

pub(super) fn check_notes(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(notes) = subject
        .workspace
        .parsed::<Notes>(NOTES)
        .filter(|_| !subject.is_history())
    else {
        return;
    };
    report(&STALE_NOTE, notes.document, &notes.problems, findings);
    findings.extend(
        notes
            .notes
            .iter()
            .filter_map(Note::anchor)
            .filter_map(|(path, quote)| {
                let problem = format!(
                    "`{}` {}",
                    excerpt(path),
                    subject
                        .external
                        .lost_quotes
                        .get(&(path.into(), quote.into()))?
                );
                Some(Finding::new(
                    &STALE_NOTE,
                    notes.at(quote),
                    problem,
                    "tie the note to the present text, or remove it",
                ))
            }),
    );
}

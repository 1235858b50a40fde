//! Which findings are new, though lines have moved and messages have changed.

use std::collections::HashMap;
use std::path::Path;

use crate::rules::{Finding, Subject};

/// How a finding is known again after edits around it, among those of its rule in its file.
///
/// A message is only ever compared whole, with one that this same run has made. It stands for the
/// values in it, so no rewording can change what is paired.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// The problem, and the start of its line. This tells apart two findings that are alike.
    Unchanged(&'a str, String),
    Subject(&'a Subject),
    Problem(&'a str),
    /// This knows `over-budget` again when its message has another number of lines.
    MarkedText(&'a str),
}

/// From the strictest to the most lenient.
const IDENTITIES: [fn(&Finding) -> Identity; 3] = [unchanged, same_matter, marked_text];

/// Takes out of both lists each finding that is in both. What is left of `before` was mended, and
/// what is left of `after` is new.
pub fn remove_common(before: &mut Vec<Finding>, after: &mut Vec<Finding>) {
    for identity in IDENTITIES {
        let mut unpaired: HashMap<(&str, &Path, Identity), Vec<usize>> = HashMap::new();
        for (index, finding) in before.iter().enumerate() {
            let key = (finding.rule.code, finding.at.path(), identity(finding));
            unpaired.entry(key).or_default().push(index);
        }
        let mut is_paired_before = vec![false; before.len()];
        let mut is_paired_after = vec![false; after.len()];
        for (index, finding) in after.iter().enumerate() {
            let key = (finding.rule.code, finding.at.path(), identity(finding));
            if let Some(partner) = unpaired.get_mut(&key).and_then(Vec::pop) {
                is_paired_before[partner] = true;
                is_paired_after[index] = true;
            }
        }
        remove_paired(before, is_paired_before);
        remove_paired(after, is_paired_after);
    }
}

fn remove_paired(findings: &mut Vec<Finding>, is_paired: Vec<bool>) {
    for (finding, is_paired) in std::mem::take(findings).into_iter().zip(is_paired) {
        if !is_paired {
            findings.push(finding);
        }
    }
}

fn unchanged(finding: &Finding) -> Identity<'_> {
    let document = &finding.at.document;
    let line = document
        .line_around(finding.at.span.start)
        .slice(document.text());
    Identity::Unchanged(&finding.problem, line.trim().chars().take(200).collect())
}

/// A file that was missing in `build` is not news in `prove`, though the finding marks the phase
/// and its message names it.
fn same_matter(finding: &Finding) -> Identity<'_> {
    match &finding.subject {
        subject @ Subject::MissingFiles(_) => Identity::Subject(subject),
        _ => Identity::Problem(&finding.problem),
    }
}

fn marked_text(finding: &Finding) -> Identity<'_> {
    Identity::MarkedText(finding.at.text())
}

//! Which findings are new, though lines have moved and messages have changed.

use std::collections::HashMap;
use std::path::Path;

use crate::rules::{Finding, Subject};

/// What a finding is about. It has no line and no message, so it survives edits around the finding.
#[derive(PartialEq, Eq, Hash)]
pub struct Matter<'a> {
    code: &'a str,
    path: &'a Path,
    /// The subject, or else the marked text.
    about: Result<&'a Subject, &'a str>,
}

impl<'a> Matter<'a> {
    pub fn new(finding: &'a Finding) -> Self {
        let about = match &finding.subject {
            Subject::MarkedText | Subject::Block(_) => Err(finding.at.text()),
            subject => Ok(subject),
        };
        Self {
            code: finding.rule.code,
            path: finding.at.path(),
            about,
        }
    }
}

/// How a finding is known again.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// With the start of its line, which tells apart two findings about the same text.
    InPlace(Matter<'a>, String),
    Anywhere(Matter<'a>),
    /// The marked text was reworded, and what is wrong with it is still the same.
    Problem(&'a str, &'a Path, &'a str),
}

/// From the strictest to the most lenient.
const IDENTITIES: [fn(&Finding) -> Identity; 3] = [
    |finding| Identity::InPlace(Matter::new(finding), start_of_line(finding)),
    |finding| Identity::Anywhere(Matter::new(finding)),
    |finding| Identity::Problem(finding.rule.code, finding.at.path(), &finding.problem),
];

/// Takes out of both lists each finding that is in both. What is left of `before` was mended, and
/// what is left of `after` is new.
pub fn remove_common(before: &mut Vec<Finding>, after: &mut Vec<Finding>) {
    for identity in IDENTITIES {
        let mut unpaired: HashMap<Identity, Vec<usize>> = HashMap::new();
        for (index, finding) in before.iter().enumerate() {
            unpaired.entry(identity(finding)).or_default().push(index);
        }
        let mut is_paired_before = vec![false; before.len()];
        let mut is_paired_after = vec![false; after.len()];
        for (index, finding) in after.iter().enumerate() {
            if let Some(partner) = unpaired.get_mut(&identity(finding)).and_then(Vec::pop) {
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

fn start_of_line(finding: &Finding) -> String {
    let document = &finding.at.document;
    let line = document.line_around(finding.at.span.start);
    line.slice(document.text())
        .trim()
        .chars()
        .take(200)
        .collect()
}

//! Which findings are new, though lines have moved and messages have changed.

use std::collections::HashMap;
use std::path::Path;

use crate::model::Phase;
use crate::rules::Finding;

/// What a finding is about, by which it is known again after edits around it.
type Subject = fn(&Finding) -> String;

/// From the strictest to the most lenient. The first tells apart two findings that are alike. The
/// last knows `over-budget` again when its message has another number of lines.
const SUBJECTS: [Subject; 3] = [whole_finding, problem_in_any_phase, marked_text];

/// Takes out of both lists each finding that is in both. What is left of `before` was mended, and
/// what is left of `after` is new.
pub fn remove_common(before: &mut Vec<Finding>, after: &mut Vec<Finding>) {
    for subject in SUBJECTS {
        let mut unpaired: HashMap<(&str, &Path, String), Vec<usize>> = HashMap::new();
        for (index, finding) in before.iter().enumerate() {
            let identity = (finding.rule.code, finding.at.path(), subject(finding));
            unpaired.entry(identity).or_default().push(index);
        }
        let mut is_paired_before = vec![false; before.len()];
        let mut is_paired_after = vec![false; after.len()];
        for (index, finding) in after.iter().enumerate() {
            let identity = (finding.rule.code, finding.at.path(), subject(finding));
            if let Some(partner) = unpaired.get_mut(&identity).and_then(Vec::pop) {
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

fn whole_finding(finding: &Finding) -> String {
    let document = &finding.at.document;
    let line = document
        .line_around(finding.at.span.start)
        .slice(document.text());
    let start_of_line: String = line.trim().chars().take(200).collect();
    format!("{}\n{start_of_line}", finding.problem)
}

/// A file that was missing in `build` is not news in `prove`, though the message names the phase.
fn problem_in_any_phase(finding: &Finding) -> String {
    match Phase::parse(finding.at.text()) {
        Some(phase) => finding
            .problem
            .replacen(&format!("`{}`", phase.name()), "", 1),
        None => finding.problem.clone(),
    }
}

fn marked_text(finding: &Finding) -> String {
    finding.at.text().into()
}

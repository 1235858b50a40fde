//! From what the rules found to what is shown: severities, silence and the cap.

use std::cmp::Reverse;

use super::catalog::{Class, TOO_MANY_FINDINGS};
use super::tuning::{self, Level};
use super::{Finding, Severity};
use crate::text::counted;
use crate::workspace::Shared;

/// The most findings shown for one file.
const MAX_FINDINGS: usize = 500;
/// The most findings that a verdict names.
const MAX_BLOCKERS: usize = 20;

/// The settings that decide how findings are graded.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Whether what blocks the workspace is an error.
    gate: bool,
    levels: Vec<Level>,
    /// Whether the findings on the shared files are out of sight, so that their echoes must be shown.
    pub shows_reported_elsewhere: bool,
}

/// The outcome of checking one workspace, or the shared files.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Graded, capped and sorted.
    pub findings: Vec<Finding>,
    /// The first few findings that keep the workspace in its phase, whatever the policy.
    pub blockers: Vec<Finding>,
    pub blocker_count: usize,
}

impl Policy {
    pub fn new(shared: &Shared, gate: bool) -> Self {
        Self {
            gate,
            levels: tuning::levels(shared),
            shows_reported_elsewhere: false,
        }
    }

    /// The codes of the rules that are milder than they would be without `lsp.toml`.
    pub fn lowered(&self) -> impl Iterator<Item = &'static str> {
        let usual = |class: Class| {
            if self.gate && class.blocks() {
                Severity::Error
            } else {
                class.severity()
            }
        };
        self.levels
            .iter()
            .filter(move |(rule, level)| *level < Some(usual(rule.class)))
            .map(|(rule, _)| rule.code)
    }

    /// `finding` at the severity that the settings give it; none if its rule is off.
    pub(super) fn tune(&self, finding: Finding) -> Option<Finding> {
        let severity = match self.levels.iter().find(|(rule, _)| *rule == finding.rule) {
            // What a rule itself rates below its class, such as an advisory question, is never raised.
            Some(&(rule, level)) if finding.severity < rule.class.severity() => {
                level?.min(finding.severity)
            }
            Some(&(_, level)) => level?,
            None if self.gate && finding.blocks => Severity::Error,
            None => finding.severity,
        };
        Some(Finding {
            severity,
            ..finding
        })
    }

    pub(super) fn grade(
        &self,
        mut findings: Vec<Finding>,
        is_released_bullet_form: bool,
    ) -> Report {
        findings.sort_by(|a, b| a.order().cmp(&b.order()));
        let blocking = || findings.iter().filter(|finding| finding.blocks);
        let (blockers, blocker_count) = (
            blocking().take(MAX_BLOCKERS).cloned().collect(),
            blocking().count(),
        );
        let is_silent = |finding: &Finding| {
            (finding.reported_elsewhere && !self.shows_reported_elsewhere)
                || (!self.gate
                    && is_released_bullet_form
                    && finding.rule.class == Class::Prediction)
        };
        let shown = findings
            .into_iter()
            .filter(|finding| !is_silent(finding))
            .filter_map(|finding| self.tune(finding));
        Report {
            findings: self.capped(shown.collect()),
            blockers,
            blocker_count,
        }
    }

    /// Keeps the most severe findings of each file, so that the cap never changes an exit status.
    fn capped(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if findings.len() <= MAX_FINDINGS {
            return findings;
        }
        let mut kept = Vec::new();
        for of_file in findings.chunk_by_mut(|a, b| a.at.path() == b.at.path()) {
            of_file.sort_by_key(|finding| Reverse(finding.severity));
            let (shown, left_out) = of_file.split_at(of_file.len().min(MAX_FINDINGS));
            kept.extend_from_slice(shown);
            if let Some(next) = left_out.first() {
                let problem = format!(
                    "{} in this file left out",
                    counted(left_out.len(), "more finding")
                );
                let help = format!("mend the {MAX_FINDINGS} that are shown to see the rest");
                kept.extend(self.tune(Finding::new(
                    &TOO_MANY_FINDINGS,
                    next.at.document.first_line(),
                    problem,
                    help,
                )));
            }
        }
        kept.sort_by(|a, b| a.order().cmp(&b.order()));
        kept
    }
}

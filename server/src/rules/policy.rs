//! From what the rules found to what is shown: severities, hidden findings and the limit per file.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::catalog::{Class, Rule, Severity, TOO_MANY_FINDINGS};
use super::finding::Finding;
use super::levels::{RuleLevel, configured_levels};
use crate::text::{Span, counted};
use crate::workspace::{Engine, Shared};

/// The most findings shown for one file.
const MAX_FINDINGS: usize = 500;
/// The most findings that a verdict names.
const MAX_BLOCKERS: usize = 20;

/// The settings that decide which findings are shown, and at which severity.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Whether a finding that blocks the workspace is an error, as under `--gate`.
    gate: bool,
    levels: Vec<RuleLevel>,
    /// Whether to show findings whose cause is reported with the shared files. A check of one
    /// workspace leaves those files out, and would otherwise not say why it is blocked.
    pub shows_reported_elsewhere: bool,
    /// Whether to lift the limit per file. `--fix` needs every finding, and shows none.
    pub shows_all_findings: bool,
}

/// The result of checking one workspace, or the shared files.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The findings to show, sorted.
    pub findings: Vec<Finding>,
    /// The first few findings that keep the workspace in its phase, whatever the policy.
    pub blockers: Vec<Finding>,
    pub blocker_count: usize,
    /// Where in `gates.md` the engine would refuse a gate or its evidence, whatever the policy.
    pub refused_gates: HashSet<Span>,
    /// The engine that was predicted.
    pub engine: Engine,
    /// Whether the work is known to be finished, so that no gate lies ahead of it.
    pub is_finished: bool,
}

impl Report {
    /// Lets what blocks in the `shared` files block this workspace too.
    pub fn add_blockers_of(&mut self, shared: &Self) {
        self.blocker_count += shared.blocker_count;
        for finding in &shared.blockers {
            // A workspace that reads a broken shared file, such as the principles, says so itself.
            let is_known = |own: &Finding| {
                own.rule == finding.rule
                    && own.at.path() == finding.at.path()
                    && own.reported_elsewhere
            };
            if self.blockers.iter().any(is_known) {
                self.blocker_count -= 1;
            } else if self.blockers.len() < MAX_BLOCKERS {
                self.blockers.push(finding.clone());
            }
        }
    }
}

impl Policy {
    pub fn new(shared: &Shared, gate: bool) -> Self {
        Self {
            gate,
            levels: configured_levels(shared),
            shows_reported_elsewhere: false,
            shows_all_findings: false,
        }
    }

    /// The codes of the rules that `lsp.toml` lowers or turns off.
    pub fn lowered(&self) -> impl Iterator<Item = &'static str> {
        self.levels
            .iter()
            .filter(|level| self.is_below_default(level))
            .map(|level| level.rule.code)
    }

    pub fn is_lowered(&self, rule: &Rule) -> bool {
        self.lowered().any(|code| code == rule.code)
    }

    fn is_below_default(&self, level: &RuleLevel) -> bool {
        match level.severity {
            Some(severity) => severity < self.default_severity(level.rule),
            None => true,
        }
    }

    fn default_severity(&self, rule: &Rule) -> Severity {
        if self.gate && rule.class.blocks() {
            Severity::Error
        } else {
            rule.class.severity()
        }
    }

    /// Gives `finding` the severity that the settings ask for. None if its rule is off.
    pub(super) fn apply(&self, mut finding: Finding) -> Option<Finding> {
        let Some(level) = self.levels.iter().find(|level| level.rule == finding.rule) else {
            if self.gate && finding.blocks {
                finding.severity = Severity::Error;
            }
            return Some(finding);
        };
        let configured = level.severity?;
        if finding.severity < finding.rule.class.severity() {
            // The check itself lowered this one, as it does an advisory question. Setting
            // `open-question = "error"` must not make an error of that.
            finding.severity = finding.severity.min(configured);
        } else {
            finding.severity = configured;
        }
        Some(finding)
    }

    pub(super) fn report(&self, mut findings: Vec<Finding>, engine: &Engine) -> Report {
        sort(&mut findings);
        let mut report = Report {
            engine: engine.clone(),
            ..Report::default()
        };
        for finding in findings {
            if finding.blocks {
                report.blocker_count += 1;
                if report.blockers.len() < MAX_BLOCKERS {
                    report.blockers.push(finding.clone());
                }
            }
            if !self.hides(&finding, engine)
                && let Some(finding) = self.apply(finding)
            {
                report.findings.push(finding);
            }
        }
        report.findings = self.limit_per_file(report.findings);
        report
    }

    fn hides(&self, finding: &Finding, engine: &Engine) -> bool {
        if finding.reported_elsewhere && !self.shows_reported_elsewhere {
            return true;
        }
        !engine.has_gate() && finding.rule.class == Class::Prediction && !self.gate
    }

    /// Keeps the most severe findings of each file, so that the limit never changes an exit status.
    fn limit_per_file(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if self.shows_all_findings || findings.len() <= MAX_FINDINGS {
            return findings;
        }
        let mut kept = Vec::new();
        for in_file in findings.chunk_by_mut(|a, b| a.at.path() == b.at.path()) {
            in_file.sort_by_key(|finding| Reverse(finding.severity));
            let (shown, left_out) = in_file.split_at(in_file.len().min(MAX_FINDINGS));
            kept.extend_from_slice(shown);
            if let Some(notice) = self.too_many_findings(left_out) {
                kept.push(notice);
            }
        }
        sort(&mut kept);
        kept
    }

    fn too_many_findings(&self, left_out: &[Finding]) -> Option<Finding> {
        let at = left_out.first()?.at.document.first_line();
        let count = counted(left_out.len(), "more finding");
        let problem = format!("{count} in this file left out");
        let help = format!("mend the {MAX_FINDINGS} that are shown to see the rest");
        self.apply(Finding::new(&TOO_MANY_FINDINGS, at, problem, help))
    }
}

fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| a.order().cmp(&b.order()));
}

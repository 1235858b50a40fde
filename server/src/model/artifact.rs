//! The table of the files that a workspace is known to hold.

use super::Phase;

/// The most bytes that the engine reads of one file.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// The subfolder to which agents move closed questions.
pub const HISTORY: &str = "history";
pub const STATE: &str = "state.md";
pub const QUESTIONS: &str = "questions.md";
pub const BRIEF: &str = "brief.md";
pub const SPEC: &str = "spec.md";
pub const PLAN: &str = "plan.md";
pub const DECISIONS: &str = "decisions.md";
pub const ASSUMPTIONS: &str = "assumptions.md";
pub const DECISION_COVERAGE: &str = "decision-coverage.md";
pub const TASKS: &str = "tasks.md";
pub const TEST_PLAN: &str = "test-plan.md";
pub const TRACEABILITY: &str = "traceability.md";
pub const GATES: &str = "gates.md";
pub const ENG_REVIEW: &str = "eng-review.md";
pub const EVIDENCE: &str = "evidence.md";
pub const BROWSER_EVIDENCE: &str = "browser-evidence.md";
pub const MANIFEST: &str = "touched-files.md";
pub const REVIEW: &str = "review.md";
pub const SEAL: &str = "seal.md";
pub const SHIP: &str = "ship.md";
pub const NOTES: &str = "notes.md";
pub const DISPATCH: &str = "dispatch.json";

/// A file of a workspace that has a budget.
#[derive(Debug)]
pub struct Artifact {
    pub name: &'static str,
    /// The lines that it should stay within.
    pub budget: usize,
    pub required_from: Option<Phase>,
}

const fn required(name: &'static str, budget: usize, from: Phase) -> Artifact {
    Artifact {
        name,
        budget,
        required_from: Some(from),
    }
}

const fn optional(name: &'static str, budget: usize) -> Artifact {
    Artifact {
        name,
        budget,
        required_from: None,
    }
}

pub const ARTIFACTS: [Artifact; 30] = [
    required(STATE, 120, Phase::Frame),
    required(BRIEF, 80, Phase::Spec),
    required(SPEC, 260, Phase::Spec),
    required(DECISIONS, 200, Phase::Spec),
    required(ASSUMPTIONS, 160, Phase::Spec),
    required(QUESTIONS, 180, Phase::Spec),
    required(DECISION_COVERAGE, 200, Phase::Clarify),
    required("architecture.md", 180, Phase::Define),
    required(PLAN, 220, Phase::Define),
    required(TASKS, 280, Phase::Define),
    required(TRACEABILITY, 220, Phase::Define),
    required(ENG_REVIEW, 240, Phase::Vet),
    required(TEST_PLAN, 260, Phase::Vet),
    required(GATES, 200, Phase::Vet),
    required(EVIDENCE, 280, Phase::Prove),
    required(MANIFEST, 160, Phase::Prove),
    required(REVIEW, 240, Phase::Seal),
    required(SEAL, 200, Phase::Seal),
    optional("README.md", 120),
    optional("handoff.md", 120),
    optional("ship.md", 120),
    optional("windows.md", 120),
    optional("flows.md", 160),
    optional("drift.md", 160),
    optional("design-brief.md", 160),
    optional("ai-spec.md", 160),
    optional(NOTES, 160),
    optional("strategy.md", 180),
    optional("polish-report.md", 200),
    optional(BROWSER_EVIDENCE, 220),
];

impl Artifact {
    pub fn named(name: &str) -> Option<&'static Self> {
        ARTIFACTS.iter().find(|artifact| artifact.name == name)
    }

    pub fn required_in(phase: Phase) -> impl Iterator<Item = &'static Self> {
        ARTIFACTS
            .iter()
            .filter(move |artifact| artifact.is_required_in(phase))
    }

    pub fn is_required_in(&self, phase: Phase) -> bool {
        self.required_from.is_some_and(|from| from <= phase)
    }
}

/// Whether `slug` can name a folder directly in `work/`.
pub fn is_slug(slug: &str) -> bool {
    !matches!(slug, "" | "." | "..") && !slug.contains(['/', '\\', '\n', '\r'])
}

//! The table of phases.

use crate::text::strip_prefix_any_case;

const BLANKS: [char; 2] = [' ', '\t'];

/// A step of the workflow, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Frame,
    Spec,
    Clarify,
    Temper,
    Define,
    Plan,
    Vet,
    Build,
    Converge,
    Prove,
    Polish,
    Review,
    Seal,
    Ship,
    Done,
}

/// Each phase with its name and what happens in it.
const PHASES: [(Phase, &str, &str); 15] = [
    (Phase::Frame, "frame", "A loose request is given a shape."),
    (Phase::Spec, "spec", "The feature's spec is written."),
    (
        Phase::Clarify,
        "clarify",
        "The decisions that the spec leaves open are settled.",
    ),
    (
        Phase::Temper,
        "temper",
        "The strategy behind the spec may be put to the test.",
    ),
    (
        Phase::Define,
        "define",
        "A first plan is drawn up and approved.",
    ),
    (
        Phase::Plan,
        "plan",
        "The plan stands, and waits for its engineering review.",
    ),
    (
        Phase::Vet,
        "vet",
        "An engineering review decides whether building may start.",
    ),
    (Phase::Build, "build", "Slices are built, one at a time."),
    (
        Phase::Converge,
        "converge",
        "What was meant but not yet built becomes new slices.",
    ),
    (
        Phase::Prove,
        "prove",
        "Evidence is gathered for each criterion.",
    ),
    (
        Phase::Polish,
        "polish",
        "The work gets one round of tidying, and deltas are folded into the capability specs.",
    ),
    (Phase::Review, "review", "The finished work is reviewed."),
    (
        Phase::Seal,
        "seal",
        "The work gets its verdict: GO or NO-GO.",
    ),
    (Phase::Ship, "ship", "The work is released and closed."),
    (Phase::Done, "done", "Nothing is left to do."),
];

impl Phase {
    pub fn all() -> impl Iterator<Item = Self> {
        PHASES.iter().map(|&(phase, ..)| phase)
    }

    /// The phase that a cursor value names: its first word, in any letter case.
    pub fn parse(value: &str) -> Option<Self> {
        let ends_word = |rest: &str| rest.is_empty() || rest.starts_with(BLANKS);
        Self::all().find(|phase| strip_prefix_any_case(value, phase.name()).is_some_and(ends_word))
    }

    /// The part of a cursor value that the engine takes for the phase.
    pub fn word(value: &str) -> &str {
        value.split(BLANKS).next().unwrap_or(value)
    }

    pub const fn name(self) -> &'static str {
        PHASES[self as usize].1
    }

    pub const fn purpose(self) -> &'static str {
        PHASES[self as usize].2
    }

    /// The `VERB` of the `/rite-VERB` that resumes work in this phase.
    pub const fn resume_verb(self) -> Option<&'static str> {
        match self {
            Self::Plan => Some(Self::Vet.name()),
            Self::Done => None,
            _ => Some(self.name()),
        }
    }

    pub fn resume_command(self) -> Option<String> {
        self.resume_verb().map(|verb| format!("/rite-{verb}"))
    }

    /// The next action that resumes the workspace `slug`, in the grammar that current engines
    /// insist on.
    pub fn resume_action(self, slug: &str) -> Option<String> {
        let command = self.resume_command()?;
        // The slug may be left out, and must be where it would not be one word of one cell.
        let is_one_word = !slug
            .contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '|' | '\\'));
        let takes_slug = !matches!(self, Self::Build | Self::Review | Self::Polish);
        Some(if takes_slug && is_one_word {
            format!("{command} {slug}")
        } else {
            command
        })
    }
}

/// A part of a feature's record that must have content from some phase on.
#[derive(Debug)]
pub struct Section {
    pub name: &'static str,
    pub file: &'static str,
    pub required_from: Phase,
}

pub const SECTIONS: [Section; 6] = [
    Section {
        name: "spec",
        file: "spec.md",
        required_from: Phase::Spec,
    },
    Section {
        name: "plan",
        file: "plan.md",
        required_from: Phase::Define,
    },
    Section {
        name: "decisions",
        file: "decisions.md",
        required_from: Phase::Vet,
    },
    Section {
        name: "tasks",
        file: "tasks.md",
        required_from: Phase::Vet,
    },
    Section {
        name: "proof",
        file: "evidence.md",
        required_from: Phase::Prove,
    },
    Section {
        name: "status",
        file: "state.md",
        required_from: Phase::Seal,
    },
];

//! The kinds of id.

use crate::model::artifact::{
    ASSUMPTIONS, BROWSER_EVIDENCE, DECISIONS, EVIDENCE, NOTES, QUESTIONS, SPEC, TASKS, TEST_PLAN,
};

/// A kind of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Requirement,
    Criterion,
    EdgeCase,
    Prohibition,
    Invariant,
    Slice,
    Decision,
    Assumption,
    Drift,
    Evidence,
    Note,
    Question,
    Test,
}

impl Family {
    pub const COUNT: usize = 13;

    const ALL: [Self; Self::COUNT] = [
        Self::Requirement,
        Self::Criterion,
        Self::EdgeCase,
        Self::Prohibition,
        Self::Invariant,
        Self::Slice,
        Self::Decision,
        Self::Assumption,
        Self::Drift,
        Self::Evidence,
        Self::Note,
        Self::Question,
        Self::Test,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// The family whose prefix `text` starts with.
    pub(super) fn at_start(text: &str) -> Option<Self> {
        // The first letter rules out nearly every family, and is much cheaper to compare.
        let initial = text.bytes().next()?;
        Self::all().find(|family| {
            family.prefix().as_bytes()[0] == initial && text.starts_with(family.prefix())
        })
    }

    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Requirement => "REQ-",
            Self::Criterion => "AC-",
            Self::EdgeCase => "EDGE-",
            Self::Prohibition => "PROH-",
            Self::Invariant => "INV-",
            Self::Slice => "SLICE-",
            Self::Decision => "DEC-",
            Self::Assumption => "ASM-",
            Self::Drift => "DRIFT-",
            Self::Evidence => "EVID-",
            Self::Note => "NOTE-",
            Self::Question => "Q-",
            Self::Test => "T",
        }
    }

    /// What an id of this family names, for a message.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Requirement => "requirement",
            Self::Criterion => "acceptance criterion",
            Self::EdgeCase => "edge case",
            Self::Prohibition => "prohibition",
            Self::Invariant => "invariant",
            Self::Slice => "slice",
            Self::Decision => "decision",
            Self::Assumption => "assumption",
            Self::Drift => "drift entry",
            Self::Evidence => "evidence",
            Self::Note => "note",
            Self::Question => "question",
            Self::Test => "test requirement",
        }
    }

    /// The files that may define an id of this family.
    pub const fn owners(self) -> &'static [&'static str] {
        match self {
            Self::Requirement
            | Self::Criterion
            | Self::EdgeCase
            | Self::Prohibition
            | Self::Invariant => &[SPEC],
            Self::Slice => &[TASKS],
            Self::Decision => &[DECISIONS],
            Self::Assumption => &[ASSUMPTIONS],
            Self::Drift => &["drift.md"],
            Self::Evidence => &[EVIDENCE, BROWSER_EVIDENCE],
            Self::Note => &[NOTES],
            Self::Question => &[QUESTIONS],
            Self::Test => &[TEST_PLAN],
        }
    }
}

//! The table of phases.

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

impl Phase {
    const ALL: [Self; 15] = [
        Self::Frame,
        Self::Spec,
        Self::Clarify,
        Self::Temper,
        Self::Define,
        Self::Plan,
        Self::Vet,
        Self::Build,
        Self::Converge,
        Self::Prove,
        Self::Polish,
        Self::Review,
        Self::Seal,
        Self::Ship,
        Self::Done,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// The phase that a cursor value names: its first word, in any letter case.
    pub fn parse(value: &str) -> Option<Self> {
        let word = Self::word(value);
        Self::all().find(|phase| phase.name().eq_ignore_ascii_case(word))
    }

    /// The part of a cursor value that the engine takes for the phase.
    pub fn word(value: &str) -> &str {
        value.split(BLANKS).next().unwrap_or(value)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Frame => "frame",
            Self::Spec => "spec",
            Self::Clarify => "clarify",
            Self::Temper => "temper",
            Self::Define => "define",
            Self::Plan => "plan",
            Self::Vet => "vet",
            Self::Build => "build",
            Self::Converge => "converge",
            Self::Prove => "prove",
            Self::Polish => "polish",
            Self::Review => "review",
            Self::Seal => "seal",
            Self::Ship => "ship",
            Self::Done => "done",
        }
    }

    /// What happens in the phase.
    pub const fn purpose(self) -> &'static str {
        match self {
            Self::Frame => "A loose request is given a shape.",
            Self::Spec => "The feature's spec is written.",
            Self::Clarify => "The decisions that the spec leaves open are settled.",
            Self::Temper => "The strategy behind the spec may be put to the test.",
            Self::Define => "A first plan is drawn up and approved.",
            Self::Plan => "The plan stands, and waits for its engineering review.",
            Self::Vet => "An engineering review decides whether building may start.",
            Self::Build => "Slices are built, one at a time.",
            Self::Converge => "What was meant but not yet built becomes new slices.",
            Self::Prove => "Evidence is gathered for each criterion.",
            Self::Polish => {
                "The work gets one round of tidying, and deltas are folded into the capability specs."
            }
            Self::Review => "The finished work is reviewed.",
            Self::Seal => "The work gets its verdict: GO or NO-GO.",
            Self::Ship => "The work is released and closed.",
            Self::Done => "Nothing is left to do.",
        }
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

    /// Whether the command of this phase's name can be given a slug. The others act on the active
    /// workspace.
    pub const fn command_takes_slug(self) -> bool {
        !matches!(self, Self::Plan | Self::Build | Self::Review | Self::Polish)
    }

    /// The verb and the arguments that resume the workspace `slug`, in the grammar that current
    /// engines insist on.
    pub fn resume_words(self, slug: &str) -> Option<String> {
        let verb = self.resume_verb()?;
        // The slug may be left out, and must be where it would not be one word of one cell.
        let is_one_word = !slug
            .contains(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '|' | '\\'));
        if Self::parse(verb)?.command_takes_slug() && is_one_word {
            Some(format!("{verb} {slug}"))
        } else {
            Some(verb.into())
        }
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

//! The table of the keys of `state.md`.

/// A key of the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Phase,
    Status,
    NextAction,
    QuestionId,
    ActiveSlice,
    Schema,
    AfkSlicesRemaining,
    ReturnPhase,
    ReturnNextAction,
    SequenceParent,
    SequencePosition,
    SequenceRemaining,
    SequenceRole,
    SliceMode,
    Risk,
    PlanApproved,
    SpecGate,
    RunMode,
}

pub const RUNNING: &str = "running";
pub const AWAITING_HUMAN: &str = "awaiting_human";
pub const STATUSES: [&str; 8] = [
    RUNNING,
    AWAITING_HUMAN,
    "blocked",
    "done",
    "ready",
    "sealed",
    "shipped",
    "archived",
];

/// The newest value of `schema` that is known.
pub const NEWEST_SCHEMA: u64 = 4;

impl Key {
    pub const COUNT: usize = 18;

    const ALL: [Self; Self::COUNT] = [
        Self::Phase,
        Self::Status,
        Self::NextAction,
        Self::QuestionId,
        Self::ActiveSlice,
        Self::Schema,
        Self::AfkSlicesRemaining,
        Self::ReturnPhase,
        Self::ReturnNextAction,
        Self::SequenceParent,
        Self::SequencePosition,
        Self::SequenceRemaining,
        Self::SequenceRole,
        Self::SliceMode,
        Self::Risk,
        Self::PlanApproved,
        Self::SpecGate,
        Self::RunMode,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// The key that `written` spells, by its name in a table or in a bullet.
    pub fn parse(written: &str) -> Option<Self> {
        Self::all()
            .find(|key| is_same_key(key.name(), written) || is_same_key(key.bullet_name(), written))
    }

    /// The spelling in a table.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Phase => "phase",
            Self::Status => "status",
            Self::NextAction => "next_action",
            Self::QuestionId => "question_id",
            Self::ActiveSlice => "active_slice",
            Self::Schema => "schema",
            Self::AfkSlicesRemaining => "afk_slices_remaining",
            Self::ReturnPhase => "return_phase",
            Self::ReturnNextAction => "return_next_action",
            Self::SequenceParent => "sequence_parent",
            Self::SequencePosition => "sequence_position",
            Self::SequenceRemaining => "sequence_workspaces_remaining",
            Self::SequenceRole => "sequence_role",
            Self::SliceMode => "slice_mode",
            Self::Risk => "risk",
            Self::PlanApproved => "plan_approved",
            Self::SpecGate => "spec_gate",
            Self::RunMode => "run_mode",
        }
    }

    /// The spelling in a bullet, as releases from before the table wrote it.
    pub const fn bullet_name(self) -> &'static str {
        match self {
            Self::Phase => "Phase",
            Self::Status => "Status",
            Self::NextAction => "Next step",
            Self::QuestionId => "qid",
            Self::ActiveSlice => "Active slice",
            Self::AfkSlicesRemaining => "AFK slices remaining",
            Self::SliceMode => "Slice mode",
            Self::Risk => "Risk",
            Self::PlanApproved => "Plan approved",
            Self::SpecGate => "Spec gate",
            Self::RunMode => "Run mode",
            Self::Schema
            | Self::ReturnPhase
            | Self::ReturnNextAction
            | Self::SequenceParent
            | Self::SequencePosition
            | Self::SequenceRemaining
            | Self::SequenceRole => self.name(),
        }
    }

    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Phase => "Where the feature stands. It decides which files are required.",
            Self::Status => "Whether the agent is at work, waits for a human, or has stopped.",
            Self::NextAction => "The command to run next, and why.",
            Self::QuestionId => "The question in questions.md that the agent waits on.",
            Self::ActiveSlice => "The slice of tasks.md that is being built, or `none`.",
            Self::Schema => {
                "The version of the workspace's layout. The engine writes only to version 4."
            }
            Self::AfkSlicesRemaining => {
                "How many more slices the agent may build unattended. At 0 it stops; only a human raises it."
            }
            Self::ReturnPhase => "The phase to go back to after a detour such as `clarify`.",
            Self::ReturnNextAction => "The next action to restore after a detour.",
            Self::SequenceParent => "The slug of the workspace that this one continues.",
            Self::SequencePosition => {
                "This workspace's place in its sequence: 1 for the first, else the parent's plus 1."
            }
            Self::SequenceRemaining => {
                "How many more workspaces the sequence may open. It falls with each one."
            }
            Self::SequenceRole => {
                "`release` marks the workspace whose manifest must cover the whole sequence."
            }
            Self::SliceMode => {
                "Whether the active slice runs unattended (AFK) or with a human (HITL)."
            }
            Self::Risk => "The main risk at present, in free text.",
            Self::PlanApproved => "When the plan was approved, or `none`.",
            Self::SpecGate => "`passed` and the time at which the spec was accepted, or `none`.",
            Self::RunMode => {
                "`afk` or `hitl`. Only the earliest releases wrote it, and nothing reads it."
            }
        }
    }

    /// Whether the engine reads this key. The others are for the agent alone, which copes with any
    /// spelling.
    pub const fn is_read_by_engine(self) -> bool {
        !matches!(
            self,
            Self::SliceMode | Self::Risk | Self::PlanApproved | Self::SpecGate | Self::RunMode
        )
    }
}

/// Whether two spellings name one key. As in the engine, only letters and digits count, in any
/// case, so `Active slice` is `active_slice`.
pub(super) fn is_same_key(left: &str, right: &str) -> bool {
    significant_chars(left).eq(significant_chars(right))
}

fn significant_chars(key: &str) -> impl Iterator<Item = char> {
    key.chars()
        .filter(|c| c.is_alphanumeric())
        .map(|c| c.to_ascii_lowercase())
}

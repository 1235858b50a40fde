//! The table of the keys of `state.md`.

/// A key of the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub const STATUSES: [&str; 7] = [
    RUNNING,
    AWAITING_HUMAN,
    "blocked",
    "done",
    "ready",
    "shipped",
    "archived",
];

/// The newest value of `schema` that is known.
pub const NEWEST_SCHEMA: u64 = 4;

/// Each key with its spelling in a table, its spelling in a bullet, and its meaning.
const KEYS: [(Key, &str, &str, &str); Key::COUNT] = [
    (
        Key::Phase,
        "phase",
        "Phase",
        "Where the feature stands. It decides which files are required.",
    ),
    (
        Key::Status,
        "status",
        "Status",
        "Whether the agent is at work, waits for a human, or has stopped.",
    ),
    (
        Key::NextAction,
        "next_action",
        "Next step",
        "The command to run next, and why.",
    ),
    (
        Key::QuestionId,
        "question_id",
        "qid",
        "The question in questions.md that the agent waits on.",
    ),
    (
        Key::ActiveSlice,
        "active_slice",
        "Active slice",
        "The slice of tasks.md that is being built, or `none`.",
    ),
    (
        Key::Schema,
        "schema",
        "schema",
        "The version of the workspace's layout. The engine writes only to version 4.",
    ),
    (
        Key::AfkSlicesRemaining,
        "afk_slices_remaining",
        "AFK slices remaining",
        "How many more slices the agent may build unattended. At 0 it stops; only a human raises it.",
    ),
    (
        Key::ReturnPhase,
        "return_phase",
        "return_phase",
        "The phase to go back to after a detour such as `clarify`.",
    ),
    (
        Key::ReturnNextAction,
        "return_next_action",
        "return_next_action",
        "The next action to restore after a detour.",
    ),
    (
        Key::SequenceParent,
        "sequence_parent",
        "sequence_parent",
        "The slug of the workspace that this one continues.",
    ),
    (
        Key::SequencePosition,
        "sequence_position",
        "sequence_position",
        "This workspace's place in its sequence: 1 for the first, else the parent's plus 1.",
    ),
    (
        Key::SequenceRemaining,
        "sequence_workspaces_remaining",
        "sequence_workspaces_remaining",
        "How many more workspaces the sequence may open. It falls with each one.",
    ),
    (
        Key::SequenceRole,
        "sequence_role",
        "sequence_role",
        "`release` marks the workspace whose manifest must cover the whole sequence.",
    ),
    (
        Key::SliceMode,
        "slice_mode",
        "Slice mode",
        "Whether the active slice runs unattended (AFK) or with a human (HITL).",
    ),
    (
        Key::Risk,
        "risk",
        "Risk",
        "The main risk at present, in free text.",
    ),
    (
        Key::PlanApproved,
        "plan_approved",
        "Plan approved",
        "When the plan was approved, or `none`.",
    ),
    (
        Key::SpecGate,
        "spec_gate",
        "Spec gate",
        "`passed` and the time at which the spec was accepted, or `none`.",
    ),
    (
        Key::RunMode,
        "run_mode",
        "Run mode",
        "`afk` or `hitl`. Only the earliest releases wrote it, and nothing reads it.",
    ),
];

impl Key {
    pub const COUNT: usize = 18;

    pub fn all() -> impl Iterator<Item = Self> {
        KEYS.iter().map(|&(key, ..)| key)
    }

    /// The key that `written` spells. As in the engine, only its letters and digits count, in any
    /// case.
    pub fn parse(written: &str) -> Option<Self> {
        let spelt = |name: &str| is_same_key(name, written);
        KEYS.iter()
            .find(|(_, row, bullet, _)| spelt(row) || spelt(bullet))
            .map(|&(key, ..)| key)
    }

    pub const fn name(self) -> &'static str {
        KEYS[self as usize].1
    }

    pub const fn bullet_name(self) -> &'static str {
        KEYS[self as usize].2
    }

    pub const fn meaning(self) -> &'static str {
        KEYS[self as usize].3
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

//! The list of rules, and how much each matters. Codes are public: they are never renamed or reused.

/// How much a finding matters, from least to most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Hint,
    Information,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Information, Self::Hint];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Information => "information",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What kind of problem a rule reports. It decides the default severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Something is broken.
    Error,
    /// A question keeps the workspace in its phase.
    Gate,
    /// The engine's gate would block for another cause. The releases that wrote `state.md` as
    /// bullets had no such gate, so their workspaces show these findings only under `--gate`.
    Prediction,
    Warning,
    Information,
    Hint,
}

impl Class {
    pub const fn severity(self) -> Severity {
        match self {
            Self::Error => Severity::Error,
            Self::Gate | Self::Prediction | Self::Warning => Severity::Warning,
            Self::Information => Severity::Information,
            Self::Hint => Severity::Hint,
        }
    }

    /// Whether a finding of this class keeps the workspace in its phase.
    pub const fn blocks(self) -> bool {
        matches!(self, Self::Error | Self::Gate | Self::Prediction)
    }

    /// The word that `explain` and hovers show.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Gate | Self::Prediction => "gate",
            _ => self.severity().as_str(),
        }
    }
}

/// A rule's code, class and page.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    pub class: Class,
    /// Markdown: the code as a heading, a one-line summary, then the rest.
    pub page: &'static str,
}

impl Rule {
    pub fn with_code(code: &str) -> Option<&'static Self> {
        RULES.into_iter().find(|rule| rule.code == code)
    }

    /// The page's third line, below the heading and a blank line.
    pub fn summary(&self) -> &'static str {
        self.page.lines().nth(2).unwrap_or_default()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// Declares a static for each rule, and `RULES`.
///
/// This is a macro because `include_str!` needs the page's path as a literal.
macro_rules! rules {
    ($($name:ident = $code:literal, $class:ident;)*) => {
        $(
            pub static $name: Rule = Rule {
                code: $code,
                class: Class::$class,
                page: include_str!(concat!("pages/", $code, ".md")),
            };
        )*

        pub static RULES: [&Rule; [$($code),*].len()] = [$(&$name),*];
    };
}

rules! {
    STUB_SECTION = "stub-section", Error;
    MISSING_SECTION = "missing-section", Error;
    MISSING_STATE = "missing-state", Error;
    UNREADABLE_FILE = "unreadable-file", Error;
    MERGE_CONFLICT = "merge-conflict", Error;
    STRAY_FENCE = "stray-fence", Warning;
    INVALID_PHASE = "invalid-phase", Error;
    UNKNOWN_STATUS = "unknown-status", Warning;
    DUPLICATE_FIELD = "duplicate-field", Warning;
    UNREAD_FIELD = "unread-field", Warning;
    INVALID_SCHEMA = "invalid-schema", Error;
    OUTDATED_SCHEMA = "outdated-schema", Hint;
    AWAITING_WITHOUT_QUESTION = "awaiting-without-question", Error;
    AWAITING_UNKNOWN_QUESTION = "awaiting-unknown-question", Error;
    AWAITING_CLOSED_QUESTION = "awaiting-closed-question", Error;
    AWAITING_WRONG_STATUS = "awaiting-wrong-status", Error;
    UNPAUSED_QUESTION = "unpaused-question", Gate;
    OPEN_QUESTION = "open-question", Gate;
    DUPLICATE_QUESTION = "duplicate-question", Error;
    MERGED_QUESTIONS = "merged-questions", Error;
    INVALID_QUESTION_STATUS = "invalid-question-status", Error;
    INCOMPLETE_QUESTION = "incomplete-question", Warning;
    EDITED_HISTORY = "edited-history", Warning;
    LOST_ANSWER = "lost-answer", Warning;
    UNAPPLIED_ANSWER = "unapplied-answer", Warning;
    REMOVED_QUESTION = "removed-question", Error;
    FORGED_ANSWER = "forged-answer", Error;
    RAISED_COUNTER = "raised-counter", Error;
    INVALID_AFK_COUNTER = "invalid-afk-counter", Error;
    AFK_EXHAUSTED = "afk-exhausted", Information;
    INVALID_AFK_CONFIG = "invalid-afk-config", Error;
    INVALID_SEQUENCE = "invalid-sequence", Error;
    INVALID_RETURN = "invalid-return", Error;
    INVALID_ACTIVE = "invalid-active", Error;
    INVALID_BATCH_LINE = "invalid-batch-line", Error;
    MISSING_ARTIFACT = "missing-artifact", Prediction;
    TASK_GRAPH = "task-graph", Prediction;
    UNMAPPED_ACCEPTANCE = "unmapped-acceptance", Prediction;
    INVALID_GATE = "invalid-gate", Prediction;
    UNMET_GATE = "unmet-gate", Prediction;
    OVER_BUDGET = "over-budget", Prediction;
    STRAY_FILE = "stray-file", Prediction;
    STALE_READINESS = "stale-readiness", Prediction;
    INVALID_MANIFEST = "invalid-manifest", Prediction;
    STALE_CANDIDATE = "stale-candidate", Prediction;
    RELEASE_COVERAGE = "release-coverage", Prediction;
    STALE_NOTE = "stale-note", Prediction;
    SLICE_CONTRACT = "slice-contract", Prediction;
    MISSING_DRY_RUN = "missing-dry-run", Prediction;
    UNRUN_DRIVER = "unrun-driver", Prediction;
    STALE_PREDECESSOR = "stale-predecessor", Prediction;
    INVALID_WORKFLOW = "invalid-workflow", Prediction;
    UNSETTLED_DISPATCH = "unsettled-dispatch", Prediction;
    MISSING_TRANSCRIPT = "missing-transcript", Prediction;
    UNRUNNABLE_ACTION = "unrunnable-action", Warning;
    CONTRADICTED_SEAL = "contradicted-seal", Warning;
    ADVERSE_VERDICT = "adverse-verdict", Warning;
    UNTRACED_ACCEPTANCE = "untraced-acceptance", Warning;
    UNTRACED_EVIDENCE = "untraced-evidence", Information;
    UNBUILT_SLICE = "unbuilt-slice", Warning;
    UNKNOWN_SLICE = "unknown-slice", Warning;
    OPEN_MARKER = "open-marker", Warning;
    UNFILLED_PLACEHOLDER = "unfilled-placeholder", Warning;
    DUPLICATE_ID = "duplicate-id", Warning;
    UNDEFINED_ID = "undefined-id", Warning;
    INVALID_REQUIREMENT = "invalid-requirement", Warning;
    DELTA_CONFLICT = "delta-conflict", Warning;
    BROKEN_LINK = "broken-link", Warning;
    INVALID_CONFIG = "invalid-config", Error;
    STALE_BUFFER = "stale-buffer", Information;
    TOO_MANY_FINDINGS = "too-many-findings", Information;
}

//! What a person is shown of a workspace, in the shell and in the editors alike: its questions, what
//! needs them, what to run next and where it stands. Nothing here reads the disk or the clock.

mod attention;
mod context;
pub mod copies;
mod damage;
pub mod inbox;
mod kind;
mod next_step;
pub mod plan;
mod question;
mod review;
mod situation;
mod spelling;
pub mod status;
mod stops;
mod tracker;

pub use attention::Attention;
pub use context::Reference;
pub use inbox::{InboxItem, ItemKey, Running};
pub use kind::{AgentState, AttentionKind};
pub use next_step::{Advice, Advisor, GateOutlook, NextStep};
pub use question::{OptionView, QuestionBrief, QuestionView, QuestionViews};
pub use review::{Decision, DecisionKind, ReviewItem};
pub use situation::{HOST_CHECK, Situation};
pub use spelling::Spelling;
pub use tracker::{Changes, Grace, ItemTracker, STUCK_GRACE};

//! What a person is shown of a workspace, in the shell and in the editors alike: its questions, what
//! needs them, what to run next and where it stands. Nothing here reads the disk or the clock.

mod attention;
pub mod inbox;
mod next_step;
mod question;
mod spelling;
pub mod status;
mod tracker;

pub use attention::{AgentState, Attention};
pub use inbox::{InboxItem, ItemKey};
pub use next_step::{Advice, Advisor, NextStep, has_plan};
pub use question::{OptionView, QuestionBrief, QuestionView, QuestionViews};
pub use spelling::Spelling;
pub use tracker::{Grace, ItemTracker, STUCK_GRACE};

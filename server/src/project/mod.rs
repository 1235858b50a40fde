//! What every front end asks of a project: to check it, to say where it stands, and to answer a
//! question in it.

mod attention;
mod check;
mod damage;
pub mod fix;
pub mod inbox;
pub mod log;
mod next;
mod outcome;
mod progress;
pub mod question_report;
mod stand_ins;
pub mod status;
pub mod wait;

pub use attention::{AgentState, Attention, STUCK_GRACE};
pub use check::{CheckedWorkspace, LoadedWorkspace, Project};
pub use outcome::ResolveOutcome;
pub use stand_ins::{failed_shared, failed_workspace, proposed_file};

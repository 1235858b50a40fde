//! What every front end asks of a project: to check it, to say where it stands, and to answer a question in it.

mod check;
mod next;
mod outcome;
pub mod status;

pub use check::{CheckedWorkspace, Project};
pub use outcome::ResolveOutcome;

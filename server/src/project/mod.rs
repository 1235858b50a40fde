//! What every front end asks of a project: to check it, to say where it stands, and to answer a
//! question in it.

pub mod agreement;
mod check;
pub mod copies;
pub mod fix;
pub mod inbox;
pub mod log;
mod outcome;
pub mod plan;
pub mod review;

pub use check::{
    CheckedWorkspace, LoadedWorkspace, Project, failed_shared, failed_workspace, proposed_file,
};
pub use outcome::ResolveOutcome;

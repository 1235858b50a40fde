//! A root and its workspaces, in memory. Nothing here touches the disk.

mod definitions;
mod document;
mod file;
mod folder;
pub mod layout;
mod needs;
mod parsed;
pub mod readiness;
mod shared;
mod surroundings;

pub use definitions::Defined;
pub use document::{Document, Location};
pub use file::{Fault, File};
pub use folder::{Entry, Workspace};
pub use needs::Needs;
pub use parsed::{Kind, Model, Parsed};
pub use shared::Shared;
pub use surroundings::{Ancestor, Candidate, ChainEnd, LONGEST_CHAIN, Lineage, Surroundings};

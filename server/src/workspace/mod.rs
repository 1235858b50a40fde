//! A root and its workspaces, in memory. Nothing here touches the disk.

mod document;
mod file;
mod folder;
pub mod layout;
mod shared;
mod surroundings;

pub use document::{Document, Kind, Location, Model, Parsed};
pub use file::{Fault, File};
pub use folder::{Entry, Workspace};
pub use shared::Shared;
pub use surroundings::{Ancestor, ChainEnd, LONGEST_CHAIN, Lineage, Needs, Surroundings};

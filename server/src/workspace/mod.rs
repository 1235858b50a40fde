//! A root and its workspaces, in memory. Nothing here touches the disk.

mod definitions;
mod document;
mod external_inputs;
mod file;
mod folder;
pub mod layout;
mod model;
mod parsed;
pub mod readiness;
mod required_inputs;
mod shared;
mod source_check;

pub use definitions::DefinitionSite;
pub use document::{Document, Location};
pub use external_inputs::{
    Ancestor, AncestorManifest, ChainEnd, ExternalInputs, Lineage, MAX_CHAIN_LENGTH,
};
pub use file::{File, ReadError};
pub use folder::{Entry, Workspace};
pub use model::{Kind, Model};
pub use parsed::Parsed;
pub use required_inputs::RequiredInputs;
pub use shared::Shared;
pub use source_check::{Candidate, SourceCheck};

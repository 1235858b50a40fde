//! A root and its workspaces, in memory. Nothing here touches the disk.

mod changed_answers;
mod definitions;
mod diff;
mod document;
mod engine;
mod external_inputs;
mod file;
mod folder;
mod lanes;
pub mod layout;
mod links;
mod model;
mod progress;
pub mod readiness;
mod required_inputs;
mod shared;
mod sources;
mod turn;

pub use changed_answers::ChangedAnswer;
pub use definitions::DefinitionSite;
pub use diff::{ChangeKind, Version, change_to, diff};
pub use document::{Document, Location, Parsed};
pub use engine::Engine;
pub use external_inputs::{
    Ancestor, AncestorManifest, ChainEnd, ExternalInputs, Lineage, MAX_CHAIN_LENGTH, Predecessor,
};
pub use file::{File, ReadError};
pub use folder::{Entry, Workspace};
pub use links::{Links, Node};
pub use model::{Kind, Model};
pub use progress::{Activity, BuiltSlices, SliceProgress};
pub use required_inputs::RequiredInputs;
pub use shared::Shared;
pub use sources::{Candidate, SourceCheck, SourceRequest, Verification};
pub use turn::{Turn, TurnState, Turns};

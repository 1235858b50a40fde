//! Reading a project: finding its roots and worktrees, loading its workspaces, and hashing the
//! project files that they name.

pub mod activity;
mod candidate;
pub mod discover;
pub mod external_inputs;
mod gate_inputs;
mod inherited;
pub mod load;
pub mod parents;
pub mod relatives;
pub mod release;
pub mod repository;
pub mod spelling;
mod transcripts;
mod tree;
pub mod worktrees;

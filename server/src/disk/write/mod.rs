//! Writing under `.devrites/`: take the locks, wait for other writers, stage, compare and rename.

pub mod error;
pub mod lock;
pub mod preparation;
pub mod rewrite;
pub mod settle;
pub mod staged;
pub mod transaction;
mod writers;

//! The Requirement blocks of a feature's spec and of the capabilities' specs.

pub(super) mod deltas;
pub(super) mod grammar;

//! The answers to requests. Each handler sees only a snapshot: it converts in, asks `ide`, and
//! converts out.

pub mod actions;
pub mod command;
pub mod navigation;
pub mod plan;
pub mod question;
pub mod review;
pub mod search;
pub mod structure;

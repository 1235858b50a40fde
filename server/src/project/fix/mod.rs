//! `check --fix`: the quick fixes that have one right outcome, and provably change no meaning.

mod meaning;
mod plan;
mod proof;

pub use plan::{FixScope, Fixes, LeftOut, apply_fixes, plan_fixes};

//! `--check --fix`: what it mends, and what it leaves to a person.

mod fixing;
mod fixing_safely;

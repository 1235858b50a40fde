//! The `review` command.

mod agreeing;
mod command;
mod screen;
mod session;

pub use command::run;

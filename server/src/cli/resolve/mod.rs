//! The `resolve` command.

mod batch;
mod command;
mod dialog;
mod editing;
mod exit_statuses;
mod option_number;
mod picker;
mod recorder;
mod template;
mod text_source;

pub use command::run;

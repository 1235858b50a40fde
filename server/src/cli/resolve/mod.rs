//! The `resolve` command.

mod batch;
mod command;
mod dialog;
mod editing;
mod option_number;
mod picker;
mod recorder;
mod text_source;

pub use command::run;
pub use dialog::{Dialog, Ending};
pub use recorder::Recorder;

//! The command line: arguments in, text and an exit status out.

mod arguments;
mod check;
mod dispatch;
mod explain;
mod output;
mod report;
mod resolve;
mod status;
mod workspace_choice;

pub use dispatch::run;

//! The command line: arguments in, text and an exit status out.

mod arguments;
mod candidates;
mod check;
mod completions;
mod diff;
mod dispatch;
mod explain;
mod fix;
mod output;
mod report;
mod resolve;
mod selection;
mod status;
mod style;
mod workspace_choice;

pub use dispatch::run;

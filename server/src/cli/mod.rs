//! The command line: arguments in, text and an exit status out.

mod arguments;
mod check;
mod completions;
mod diff;
mod dispatch;
mod fix;
mod full_screen;
mod hook;
mod inbox;
mod inbox_text;
mod init;
mod interruption;
mod json_list;
mod log;
mod output;
mod places;
mod plan;
mod pre_commit;
mod prompts;
mod question_choice;
mod question_text;
mod report;
mod resolve;
mod review;
mod selection;
mod show;
mod show_definition;
mod status;
mod style;
mod watch;
mod words;
mod workspace_choice;
mod worktrees;

pub use dispatch::run;

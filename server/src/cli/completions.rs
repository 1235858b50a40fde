//! Shell completion. The script that a shell loads calls this program back at each Tab, so the
//! candidates are those of the moment.

use std::ffi::OsString;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::env::Shells;
use clap_complete::{CompleteEnv, Shell};

use super::arguments::Arguments;
use super::output::{self, CliError, Exit};
use crate::disk;

/// The script sets this variable to its shell's name when it calls back.
const VARIABLE: &str = "DEVRITES_COMPLETE";
const PROGRAM: &str = env!("CARGO_PKG_NAME");

pub fn print_script(shell: Shell) -> Result<Exit, CliError> {
    let shells = Shells::builtins();
    let Some(completer) = shells.completer(&shell.to_string()) else {
        let message = format!("there are no completions for {shell}");
        return Err(CliError::new(Exit::CannotStart, message));
    };
    let mut script = Vec::new();
    completer
        .write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut script)
        .map_err(|error| CliError::new(Exit::CannotStart, error))?;
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}

/// Prints the candidates if it is the script that has started this process, and says whether it is.
pub fn answer_shell() -> bool {
    if std::env::var_os(VARIABLE).is_none() {
        return false;
    }
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // clap completes a command's options only after its plain name.
    let typed_count = words.len().saturating_sub(1);
    if let Some(word) = words[..typed_count].iter_mut().find(|it| *it == "--check") {
        *word = "check".into();
    }
    // The last word is still being typed, so it is not yet a folder to go to.
    for triple in words.windows(3) {
        if triple[0] == "-C" {
            disk::change_directory(Path::new(&triple[1])).ok();
        }
    }
    let here = disk::working_directory().ok();
    // An error means that there is nothing to offer, and a message would spoil the user's line.
    CompleteEnv::with_factory(Arguments::command)
        .var(VARIABLE)
        .try_complete(words, here.as_deref())
        .unwrap_or(true)
}

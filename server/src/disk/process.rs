//! What a command takes from its process: the arguments, the variables, the working directory and
//! the terminal.
//!
//! A process has only one of each, but the in-process tests run many commands side by side. So a
//! thread may have a [`StandIn`], which then answers for the process and keeps what is printed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// Takes the place of a process whose output is piped.
#[derive(Default)]
pub struct StandIn {
    /// With the program's name first.
    pub arguments: Vec<OsString>,
    pub variables: BTreeMap<String, OsString>,
    pub directory: PathBuf,
    pub output: String,
    pub errors: String,
}

thread_local! {
    /// The program itself never sets this.
    pub static STAND_IN: RefCell<Option<StandIn>> = const { RefCell::new(None) };
}

/// What `ask` gives for this thread's stand-in. None if it has none.
pub fn with_stand_in<T>(ask: impl FnOnce(&mut StandIn) -> T) -> Option<T> {
    STAND_IN.with_borrow_mut(|stand_in| stand_in.as_mut().map(ask))
}

/// The command line, with the program's name first.
pub fn arguments() -> Vec<OsString> {
    with_stand_in(|it| it.arguments.clone()).unwrap_or_else(|| std::env::args_os().collect())
}

/// The value of the environment variable `name`, unless it is blank.
pub fn variable(name: &str) -> Option<OsString> {
    let value = match with_stand_in(|it| it.variables.get(name).cloned()) {
        Some(value) => value,
        None => std::env::var_os(name),
    };
    value.filter(|value| !value.to_string_lossy().trim().is_empty())
}

/// Where to find `path`, which the user gave and which may start from the working directory.
pub fn locate(path: &Path) -> PathBuf {
    with_stand_in(|it| it.directory.join(path)).unwrap_or_else(|| path.into())
}

/// Makes `folder` the working directory.
pub fn change_directory(folder: &Path) -> io::Result<()> {
    let changed = with_stand_in(|it| {
        it.directory = dunce::canonicalize(it.directory.join(folder))?;
        Ok(())
    });
    changed.unwrap_or_else(|| std::env::set_current_dir(folder))
}

/// Whether a person sees, or types, what goes through `stream`.
pub fn is_terminal(stream: impl IsTerminal) -> bool {
    with_stand_in(|_| false).unwrap_or_else(|| stream.is_terminal())
}

//! Running the real program.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{NOW, Outcome, Project};

pub const BINARY: &str = env!("CARGO_BIN_EXE_devrites-lsp");

impl Project {
    pub fn temporary_folder() -> TempDir {
        TempDir::new().unwrap()
    }

    /// The program at the project's top. It inherits no variable, since one could aim it at a real
    /// project. Nor does it inherit a terminal, at which it would take the test for a person.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(self.top())
            .stdin(Stdio::null())
            .env_clear()
            .env("DEVRITES_NOW", NOW);
        // Parts of Windows fail without it.
        if let Some(windows) = std::env::var_os("SystemRoot") {
            command.env("SystemRoot", windows);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }
}

//! Running a command line in this process.

use std::path::Path;

use devrites_lsp::in_process;
use tempfile::TempDir;

use crate::support::{NOW, Outcome, Project};

impl Project {
    /// In memory where the system offers that, since a resolve waits for the disk to sync.
    pub fn temporary_folder() -> TempDir {
        TempDir::new_in("/dev/shm")
            .or_else(|_| TempDir::new())
            .unwrap()
    }

    /// Runs a command line at the project's top.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_in(self.top(), &[], arguments)
    }

    /// Runs it in `directory`. It sees `variables`, and none of those of the test's own process.
    pub fn run_in(
        &self,
        directory: &Path,
        variables: &[(&str, &str)],
        arguments: &[&str],
    ) -> Outcome {
        if arguments.contains(&"resolve") || arguments.contains(&"--fix") {
            self.let_rest();
        }
        let variables = [&[("DEVRITES_NOW", NOW)], variables].concat();
        let output = in_process::run(directory, &variables, arguments);
        Outcome {
            status: Some(output.status.into()),
            stdout: output.stdout,
            stderr: output.stderr,
        }
    }
}

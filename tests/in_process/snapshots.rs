//! Comparing what the user sees with a file in `snapshots/`. `UPDATE_EXPECT=1` rewrites the file.

use std::path::Path;

use expect_test::expect_file;

use crate::support::Project;

#[track_caller]
pub fn assert_snapshot(name: &str, text: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/in_process/snapshots");
    expect_file![folder.join(format!("{name}.txt"))].assert_eq(text);
}

impl Project {
    /// A command line and all that it prints, as in a terminal.
    pub fn transcript(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        let line = shlex::try_join(arguments.iter().copied()).unwrap();
        let mut text = format!(
            "$ devrites-lsp {line}\n{}{}",
            outcome.stdout, outcome.stderr
        );
        if let Some(status @ 1..) = outcome.status {
            text += &format!("[exit status {status}]\n");
        }
        text.replace(self.top().to_str().unwrap(), "<project>")
    }
}

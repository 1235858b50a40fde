//! The rest of the command line: help, completions, `status` and `explain`.

mod answering;
mod completions;
#[cfg(unix)]
mod editor;
#[cfg(unix)]
mod init;
mod lost_answers;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod person;
#[cfg(unix)]
mod picker;
#[cfg(unix)]
mod review;
#[cfg(unix)]
mod terminal;
mod usage;
mod wait;
mod watch;

use crate::support::{Outcome, Project};

#[test]
fn help_has_examples() {
    let project = Project::empty();
    project
        .run(&["--help"])
        .exits(0)
        .says("Examples:")
        .says("devrites-lsp check");
    project
        .run(&["resolve", "--help"])
        .exits(0)
        .says("Examples:")
        .says("Exit status:");
}

#[test]
fn the_version_is_the_packages() {
    let expected = concat!("devrites-lsp ", env!("CARGO_PKG_VERSION"), "\n");
    for arguments in [&["--version"][..], &["--check", "--version"]] {
        assert_eq!(Project::empty().run(arguments).exits(0).stdout, expected);
    }
}

#[test]
fn explain_suggests_the_nearest_code() {
    let project = Project::empty();
    project
        .run(&["explain", "Stub-Section"])
        .exits(0)
        .says("# stub-section");
    project
        .run(&["explain", "stub-sectoin"])
        .exits(2)
        .says("did you mean `stub-section`?");
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let project = Project::new("//- use table-pause\n//- /AFK\nmode: x");
    let resolve = ["resolve", "q-2026-03-05-001", "Yes"];
    for (arguments, status) in [
        (&["--check"][..], 1),
        (&["status"], 0),
        (&["explain"], 0),
        (&["--help"], 0),
        (&["completions", "zsh"], 0),
        (&resolve, 0),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(
            Outcome::of(project.command(arguments).stdout(writer))
                .exits(status)
                .stderr,
            "",
            "{arguments:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_no_pass() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    Outcome::of(Project::new("").command(&["--check"]).stdout(full))
        .exits(2)
        .says("cannot write");
}

//! A mount that cannot sync a file, as an SMB share on macOS.

use crate::lsp::{HOLDER, PAUSED, QUESTIONS};
use crate::support::{Outcome, Project};

fn resolve_with_sync_error(project: &Project, code: i32) -> Outcome {
    let mut command = project.command(&["resolve", HOLDER, "By post"]);
    Outcome::of(command.env("DEVRITES_TEST_SYNC_ERROR", code.to_string()))
}

#[test]
fn a_sync_that_the_mount_lacks_is_no_obstacle() {
    for code in [libc::ENOTSUP, libc::EINVAL] {
        let project = Project::new(PAUSED);
        resolve_with_sync_error(&project, code).exits(0);
        assert!(project.read(QUESTIONS).contains("answer: By post"));
    }
}

#[test]
fn a_sync_that_fails_leaves_the_files_as_they_were() {
    let project = Project::new(PAUSED);
    let before = project.snapshot();
    resolve_with_sync_error(&project, libc::EIO)
        .exits(1)
        .says("cannot write");
    assert_eq!(project.snapshot(), before);
}

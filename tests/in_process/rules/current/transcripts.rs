//! `missing-transcript`.

use std::fs;

use super::{SILENT, judge, moved_to, reports, sealed};
use crate::support::Project;

const CODE: &str = "missing-transcript";
const LOG: &str = "references/gates/AC-001/run.log";
const NO_LOG: &str = "error on <AC-001>: no transcript backs the evidence";

#[test]
fn a_log_must_be_whole_and_of_that_very_run() {
    let other_run = "has no log of that run";
    #[rustfmt::skip]
    judge(sealed, LOG, CODE, &[
        ("TRANSCRIPT v2", "TRANSCRIPT v1", other_run),
        ("RESULT: pass", "RESULT: fail", other_run),
        ("EXIT: 0", "EXIT: 01", other_run),
        ("DEFINITION_SHA256: ", "DEFINITION_SHA256: 0", other_run),
        ("OUTPUT_SHA256: ", "OUTPUT_SHA256: 0", other_run),
        ("OUTPUT_BYTES: ", "OUTPUT_BYTES: 1", other_run),
        ("shelf: ok", "shelf: OK", "was changed or cut off"),
        ("", "More.", "was changed or cut off"),
    ]);
    let beside = "references/gates/AC-001/a.log";
    judge(sealed, beside, CODE, &[("", "RESULT: fail", SILENT)]);
}

#[test]
fn a_log_is_needed_only_by_a_current_engines_seal() {
    let project = Project::example("current");
    project.remove_folder("references");
    reports(&project, CODE, NO_LOG);
    let project = moved_to("review", project);
    reports(&project, CODE, SILENT);
    let project = moved_to("done", project);
    reports(&project, CODE, SILENT);
    project.replace("plan.md", "together", "at once");
    reports(&moved_to("seal", project), CODE, SILENT);
}

#[test]
fn the_folder_is_named_after_the_gate() {
    let project = sealed();
    project.replace("gates.md", "AC-001:", "AC/é1:");
    reports(&project, CODE, "references/gates/AC__1 has no log");
}

#[test]
fn a_huge_log_is_not_read() {
    let project = sealed();
    let file = fs::File::options().write(true).open(project.path(LOG));
    file.unwrap().set_len((64 << 20) + 1).unwrap();
    reports(&project, CODE, "information on <AC-001>");
}

#[test]
#[cfg(unix)]
fn no_link_is_followed_to_a_log() {
    for name in ["references", LOG] {
        let project = sealed();
        fs::rename(project.path(name), project.path("~/moved")).unwrap();
        std::os::unix::fs::symlink(project.path("~/moved"), project.path(name)).unwrap();
        reports(&project, CODE, "information on <AC-001>");
    }
}

//! Each kind of request on each form of pause, as the diff that `--dry-run` prints.

use super::{ANSWERED, OTHER, PAUSED};
use crate::snapshots::assert_snapshot;
use crate::support::Project;

#[track_caller]
fn diff(name: &str, fixture: &str, request: &[&str]) {
    let project = Project::new(&format!("//- use {fixture}"));
    let text = project.transcript(&[&["resolve", "--dry-run"], request].concat());
    assert_snapshot(&format!("resolve/{name}"), &text);
}

#[test]
fn an_answer_clears_each_form_of_pause() {
    for fixture in ["table-pause", "bullet-pause", "list-pause"] {
        diff(fixture, fixture, &[PAUSED, "By post"]);
    }
}

#[test]
fn a_drop_gives_its_reason() {
    diff("drop", "table-pause", &["--drop", PAUSED, "Out of scope"]);
}

#[test]
fn an_answer_to_another_question_leaves_the_pause() {
    diff("unpaused", "table-pause", &[OTHER, "No"]);
}

#[test]
fn superseding_adds_a_question() {
    diff(
        "supersede",
        "table-pause",
        &["--supersede", ANSWERED, "Ten days."],
    );
}

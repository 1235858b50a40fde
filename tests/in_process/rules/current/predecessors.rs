//! `stale-predecessor`.

use std::fs;

use super::{SILENT, judge, moved_to, reports};
use crate::support::Project;

const CODE: &str = "stale-predecessor";

#[test]
fn a_predecessors_plan_must_be_as_it_was_at_the_review() {
    let project = Project::with_predecessor();
    reports(&project, CODE, SILENT);
    fs::create_dir(project.path("/archive")).unwrap();
    fs::rename(project.path("/work/shelf"), project.path("/archive/shelf")).unwrap();
    reports(&project, CODE, SILENT);
    project.write("/archive/shelf/plan.md", "y\n");
    reports(&project, CODE, "the plan of shelf has changed");
    let project = moved_to("review", project);
    reports(&project, CODE, "the plan of shelf has changed");
    let project = moved_to("plan", project);
    reports(&project, CODE, SILENT);
    reports(&moved_to("seal", project), CODE, SILENT);
}

#[test]
fn the_declaration_is_single_and_exact() {
    let line = "Consumed planning inputs: shelf";
    #[rustfmt::skip]
    judge(Project::with_predecessor, "plan.md", CODE, &[
        (line, "Nothing is declared.", SILENT),
        (line, "- Consumed planning inputs: shelf", "cannot read this one"),
        ("", "See Consumed planning inputs above.", "stands twice"),
        ("", "<!-- Consumed planning inputs -->\n```\nConsumed planning inputs\n```", SILENT),
        ("shelf", "shelf,shelf", "is listed twice"),
        ("shelf", "seed-swap", "is this very workspace"),
        ("shelf", "-shelf", "is no slug"),
        ("shelf", "shelf, labels", "error on <labels>: eng-review.md has no"),
        ("shelf", "none", "is not what the plan declares"),
    ]);
}

#[test]
fn each_binding_is_exact_and_names_a_workspace_of_the_sequence() {
    #[rustfmt::skip]
    judge(Project::with_predecessor, "eng-review.md", CODE, &[
        ("shelf 0deb", "shelf 0DEB", "cannot read this one"),
        ("", "Predecessor readiness: none", "is not what the plan declares"),
    ]);
    let unlinked = [(
        "| sequence_parent | shelf |",
        "",
        "not in the same sequence",
    )];
    judge(Project::with_predecessor, "state.md", CODE, &unlinked);
    let project = Project::with_predecessor();
    project.remove_folder("/work/shelf");
    reports(&project, CODE, "on <shelf>: there is no workspace");
}

#[test]
fn none_is_declared_and_bound_together() {
    let (declared, bound) = ("inputs: none", "Predecessor readiness: none");
    let example = || moved_to("build", Project::example("current"));
    #[rustfmt::skip]
    judge(example, "eng-review.md", CODE, &[
        (bound, "", "has no line `Predecessor readiness: none`"),
        ("", bound, "repeats another"),
    ]);
    #[rustfmt::skip]
    judge(example, "plan.md", CODE, &[
        (declared, "inputs: none ", SILENT),
        (declared, "", "needs a `Consumed planning inputs:` line"),
    ]);
}

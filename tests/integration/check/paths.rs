//! Finding the root, and narrowing to a PATH.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::{Outcome, Project};

/// Two broken workspaces beside the sound one, one of them archived, and a broken `AFK`.
const BROKEN: &str = "
    //- /work/compost/state.md
    | schema | 5 |
    | phase | frame |
    | status | running |
    //- /work/compost/a.batch
    no colon
    //- /archive/old/state.md
    - Phase: nope
    //- /AFK
    max_slices: -1
    //- ~/src/main.rs
";

#[test]
fn a_path_narrows_the_findings() {
    let project = Project::new(BROKEN);
    let everything = ["invalid-afk-config", "invalid-batch-line", "invalid-schema"];
    for (paths, faults) in [
        (&[][..], &everything[..]),
        (&["."], &everything),
        (&[".devrites/"], &everything),
        (&[".devrites/work"], &everything[1..]),
        (&[".devrites/work/compost/"], &everything[1..]),
        (
            &[".devrites/work/seed-swap/../compost/state.md"],
            &everything[2..],
        ),
        (&[".devrites/AFK"], &everything[..1]),
        (&[".devrites/work/seed-swap"], &[]),
        (
            &[".devrites/work/compost", ".", ".devrites/AFK"],
            &everything,
        ),
    ] {
        assert_eq!(project.faults(paths), faults, "{paths:?}");
    }
    project
        .run(&["--check", ".devrites/work/compost/state.md"])
        .says("1 workspace (1 file)");
}

#[test]
fn the_archive_is_checked_only_when_named() {
    let project = Project::new(BROKEN);
    for path in [
        ".devrites/archive",
        ".devrites/archive/old",
        ".devrites/archive/old/state.md",
    ] {
        assert_eq!(project.faults(&[path]), ["invalid-phase"], "{path}");
    }
}

#[test]
fn each_path_finds_its_own_root() {
    let (here, other) = (Project::new(""), Project::new(BROKEN));
    let arguments = [
        "--check",
        "--format",
        "concise",
        ".",
        other.top().to_str().unwrap(),
    ];
    Outcome::of(here.command(&arguments).env("DEVRITES_ROOT", "nowhere"))
        .exits(1)
        .says("3 workspaces")
        .says("../../");
}

#[test]
fn what_cannot_be_checked_exits_2() {
    let project = Project::new(BROKEN);
    project
        .run(&["--check", ".", ".devrites/work/shed"])
        .exits(2)
        .says("work/shed")
        .never_says("Checked");
    project
        .run(&["--check", "src/main.rs"])
        .exits(2)
        .says("not under a .devrites folder");
    let outside = Project::empty();
    outside.write("~/.git", "");
    outside
        .run(&["--check"])
        .exits(2)
        .says("no .devrites folder");
    outside
        .run(&["status"])
        .exits(2)
        .says("no .devrites folder");
}

#[test]
fn the_root_is_the_nearest_above_and_paths_are_from_the_working_directory() {
    let project = Project::new(BROKEN);
    let from = |folder| {
        Outcome::of(
            project
                .command(&["--check", "--format", "concise"])
                .current_dir(project.path(folder)),
        )
    };
    from("~/src").exits(1).says("../.devrites/AFK:1:13: error");
    from("/work/compost")
        .exits(1)
        .says("\nstate.md:1:12: error");
}

#[test]
fn the_search_stops_at_the_top_of_a_git_repository() {
    let project = Project::new("//- ~/vendor/.git/HEAD\n//- ~/vendor/src/lib.rs");
    Outcome::of(
        project
            .command(&["--check"])
            .current_dir(project.path("~/vendor/src")),
    )
    .exits(2);
}

#[test]
fn devrites_root_wins_and_has_no_fallback() {
    let (here, other) = (Project::new(""), Project::new(BROKEN));
    let with_root =
        |root: &std::path::Path| Outcome::of(here.command(&["--check"]).env("DEVRITES_ROOT", root));
    with_root(other.top()).exits(1).says("2 workspaces");
    with_root(&other.path("/")).exits(1).says("2 workspaces");
    with_root(&other.path("~/src"))
        .exits(2)
        .says("DEVRITES_ROOT");
    with_root(" ".as_ref()).exits(0).says("1 workspace");
}

#[test]
fn gitignore_plays_no_part() {
    let project = Project::new(
        "//- ~/.git/HEAD\n//- ~/.gitignore\n.devrites/\n//- /.gitignore\n*\n//- /AFK\nmode: x",
    );
    assert_eq!(project.faults(&[]), ["invalid-afk-config"]);
}

#[cfg(unix)]
#[test]
fn a_project_may_be_reached_through_a_link() {
    let (here, other) = (Project::empty(), Project::new(BROKEN));
    symlink(other.top(), here.path("~/shortcut")).unwrap();
    assert_eq!(
        here.faults(&["shortcut/.devrites/work/compost/state.md"]),
        ["invalid-schema"]
    );
}

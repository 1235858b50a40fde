//! `--check` as a whole: what it reads, what it prints and how it exits.

use crate::support::{Project, check};

#[test]
fn the_base_project_is_sound() {
    check("");
    Project::new("").run(&["--check", "--gate", "--deny-warnings"]).exits(0).says("1 workspace (16 files)");
}

#[test]
fn the_shared_fixtures_are_sound() {
    for name in ["table-pause", "bullet-pause", "list-pause", "bullets", "register"] {
        check(&format!("//- use {name}"));
    }
}

#[test]
fn a_finding_has_an_exact_range() {
    check(
        "
        //- state.md edit
        - | phase | build |
        + | phase | biuld |
                    ^^^^^ error invalid-phase: `build`
        ",
    );
}

//! The candidate digest, notes and release coverage, and what is passed over once work is finished.

#[cfg(unix)]
use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use super::{NONE, blocks, passes, replaced};
use crate::support::{Project, check};

const SEALED: &str = "70c302e46e353adb2c10487f299ef2266b1e9860f1d023ba56ecfcea782e9298";
const NO_FILES: &str =
    "//- touched-files.md\n## Candidate manifest\nNo project files.\n## Touched files";

fn sealed(changes: &str) -> Project {
    Project::new(&format!("//- use sealed\n{changes}"))
}

fn record(project: &Project, digest: &str) {
    ["evidence.md", "review.md", "seal.md"]
        .iter()
        .for_each(|name| project.replace(name, SEALED, digest));
}

#[test]
fn the_digest_covers_paths_contents_and_the_executable_bit() {
    let empty = sealed(NO_FILES);
    blocks(&empty, "stale-candidate", "have changed");
    record(
        &empty,
        "2e2b0a9d5f88c97fbc4c7a1623516238c050735b6b4ac0cc58edb4153c903c9c",
    );
    assert_eq!(empty.faults(&["--gate"]), NONE);

    #[cfg(unix)]
    {
        let executable = sealed("");
        fs::set_permissions(executable.path("~/src/a.rs"), Permissions::from_mode(0o755)).unwrap();
        blocks(&executable, "stale-candidate", "have changed");
        record(
            &executable,
            "86c8df10949ff52cc0e3dfb12b6ff5ba77cbe5995da6458ac90ad515dc7a669d",
        );
        assert_eq!(executable.faults(&["--gate"]), NONE);
    }

    passes(
        &replaced(
            "//- use sealed",
            "touched-files.md",
            "| holds |",
            "| another reason |",
        ),
        "stale-candidate",
    );
}

#[test]
fn a_changed_source_is_one_finding() {
    check(
        "
        //- use sealed
        //- ~/src/a.rs
        y
        //- evidence.md
        Candidate SHA-256: 70c302e46e353adb2c10487f299ef2266b1e9860f1d023ba56ecfcea782e9298
                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning stale-candidate
        ",
    );
}

#[test]
fn each_review_has_exactly_one_exact_line() {
    let line = format!("Candidate SHA-256: {SEALED}");
    for name in ["evidence.md", "review.md", "seal.md", "browser-evidence.md"] {
        let written = |text: &str| sealed(&format!("//- {name}\n{}", text.replace('@', &line)));
        passes(&written("```\n@\n```"), "stale-candidate");
        for (text, cause) in [
            ("Fine.", "there is no"),
            ("- @", "nothing else"),
            ("@\n```\n@\n```", "twice"),
        ] {
            blocks(&written(text), "stale-candidate", cause);
        }
    }
}

fn noting(subject: &str, quote: &str) -> Project {
    let source = "//- ~/src/hold.rs\nconst DAYS: u32 =\n    7;";
    let link = if cfg!(unix) {
        "\n//- ~/shortcut link src"
    } else {
        ""
    };
    sealed(&format!(
        "{source}{link}\n//- notes.md\n- NOTE-a1: why\n  SUBJECT: {subject}\n\n  QUOTE: {quote}\n  BODY: Saturdays"
    ))
}

#[test]
fn a_quote_is_in_its_subject_but_for_whitespace() {
    passes(&noting("./src/hold.rs", "DAYS:  u32 = 7"), "stale-note");
    blocks(
        &noting("src/hold.rs", "DAYS: u32=7"),
        "stale-note",
        "no longer holds",
    );
    blocks(&noting("src/a.rs", "DAYS"), "stale-note", "no longer holds");
    blocks(
        &noting("src/gone.rs", "DAYS"),
        "stale-note",
        "does not exist",
    );
}

#[test]
fn a_subject_is_a_small_text_file_in_the_project_and_behind_no_link() {
    let outside = noting("", "");
    for (subject, cause) in [
        (
            outside.path("~/src/hold.rs").to_str().unwrap(),
            "out of the project",
        ),
        ("../allotment é #1/src/hold.rs", "out of the project"),
        #[cfg(unix)]
        ("shortcut/hold.rs", "symbolic link"),
        ("src", "not a regular file"),
    ] {
        blocks(&noting(subject, "DAYS"), "stale-note", cause);
    }
    for (contents, cause) in [
        ("\0DAYS".into(), "not text"),
        ("DAYS".to_owned() + &" ".repeat(512 << 10), "512 KiB"),
    ] {
        let project = noting("data", "DAYS");
        project.write("~/data", contents);
        blocks(&project, "stale-note", cause);
    }
}

#[test]
fn each_malformed_note_is_reported() {
    check(
        "
        //- use sealed
        //- notes.md
          QUOTE: x
          ^^^^^ warning stale-note: belongs to no note
        - NOTE-001:
          ^^^^^^^^ warning stale-note: no summary
        - NOTE-002: why
          ^^^^^^^^ warning stale-note: no `QUOTE:`
          SUBJECT: src/a.rs
        - NOTE-002: again
          ^^^^^^^^ warning stale-note: defined twice
          SUBJECT: src/a.rs
        QUOTE: x
        ^^^^^ warning stale-note: not indented
          QUOTE: x
          ^^^^^ warning stale-note: twice
        - NOTE-004: a title
          that wraps
          SUBJECT: src/a.rs
          ^^^^^^^ warning stale-note: belongs to no note
          QUOTE: x
        ```
        - NOTE-003: an example
        ```
        ",
    );
}

/// A release of `bench`, which continues the archived `shelf`, where this `path` was deleted.
fn release(role: &str, path: &str) -> Project {
    let project = sealed(&format!(
        "//- state.md edit\n+ sequence_role: {role}\n+ sequence_parent: bench\n+ sequence_position: 3\n\
         //- /work/bench/state.md\nphase: frame\nstatus: running\nsequence_parent: shelf\nsequence_position: 2\n\
         //- /archive/shelf/state.md\nphase: done"
    ));
    project.write(
        "/work/bench/touched-files.md",
        project.read("touched-files.md"),
    );
    project.write(
        "/archive/shelf/touched-files.md",
        project.read("touched-files.md").replace("old.rs", path),
    );
    project
}

#[test]
fn a_release_lists_the_paths_of_every_ancestor() {
    assert_eq!(release("release", "old.rs").faults(&["--gate"]), NONE);
    blocks(
        &release("release", "older.rs"),
        "release-coverage",
        "what `shelf` touched: older.rs",
    );
    blocks(
        &release("release", "../x"),
        "release-coverage",
        "the manifest of `shelf`",
    );
}

#[test]
fn only_the_exact_role_makes_a_release() {
    assert_eq!(release("none", "older.rs").faults(&["--gate"]), NONE);
    assert_eq!(
        release("Release", "older.rs").faults(&["--gate"]),
        ["invalid-sequence"]
    );
}

#[test]
fn a_release_needs_a_whole_chain() {
    blocks(
        &sealed("//- state.md edit\n+ sequence_role: release"),
        "release-coverage",
        "no `sequence_parent`",
    );
    for (parent, cause) in [("shed", "neither work/ nor archive/"), ("bench", "circle")] {
        let project = release("release", "old.rs");
        project.write(
            "/archive/shelf/state.md",
            format!("phase: done\nstatus: running\nsequence_parent: {parent}\n"),
        );
        blocks(&project, "release-coverage", cause);
    }
}

#[test]
fn finished_work_is_passed_over_unless_a_path_names_it() {
    let moved_on = "//- ~/src/a.rs remove\n//- plan.md\nNew.\n//- review.md\nFine.\n//- notes.md\n- NOTE-001: why";
    let stale = [
        "stale-readiness",
        "stale-note",
        "stale-candidate",
        "invalid-manifest",
    ];
    assert_eq!(sealed(moved_on).faults(&["--gate"]), stale);
    for finish in [
        "//- state.md edit\n- | phase | seal |\n+ | phase | done |",
        "//- seal.md edit\n+ Verdict: GO\n//- /work/bench/state.md\nphase: frame\nstatus: running\nsequence_parent: seed-swap\nsequence_position: 2",
    ] {
        let project = sealed(&format!("{moved_on}\n{finish}"));
        assert_eq!(project.faults(&["--gate"]), NONE);
        assert_eq!(
            project.faults(&["--gate", ".devrites/work/seed-swap/"]),
            stale
        );
        project.write("gates.md", "- [ ] G1: unmet\n");
        assert_eq!(project.faults(&["--gate"]), ["unmet-gate"]);
    }
}

//! The grammar of the candidate manifest, and whether it matches the disk.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use super::{NONE, blocks, passes, replaced};
use crate::support::{Project, check};

const RULE: &str = "invalid-manifest";

fn edited(old: &str, new: &str) -> Project {
    replaced("//- use sealed", "touched-files.md", old, new)
}

fn listing(rows: &[(&str, &str)]) -> Project {
    let rows = rows
        .iter()
        .map(|(state, path)| format!("| {state} | `{path}` | 1 | why |\n"));
    let old = "| deleted | `old.rs` | SLICE-001 | replaced |\n| present | `src/a.rs` | SLICE-001 | holds |\n";
    edited(old, &rows.collect::<String>())
}

#[test]
fn a_sound_seal_passes_also_with_crlf() {
    check("//- use sealed");
    let project = Project::new("//- use sealed");
    for name in ["touched-files.md", "evidence.md", "review.md", "seal.md"] {
        project.write(name, project.read(name).replace('\n', "\r\n"));
    }
    assert_eq!(project.faults(&["--gate"]), NONE);
}

#[test]
fn a_padded_header_is_the_only_finding() {
    check(
        "
        //- use sealed
        //- touched-files.md edit
        - | State | File | Slice | Reason |
        - | --- | --- | --- | --- |
        + | State   | File | Slice | Reason |
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning invalid-manifest: byte for byte
        + | ------- | ---- | ----- | ------ |
        ",
    );
}

#[test]
fn the_frame_and_the_rows_are_strict() {
    for (old, new, cause) in [
        ("## Touched files", "## Files", "no `## Touched files`"),
        (
            "## Candidate manifest",
            "## Candidate Manifest",
            "write `## Candidate manifest`",
        ),
        ("Holds only.", "```\n## Touched files\n```", "appears twice"),
        (
            "manifest\n",
            "manifest\nThese files:\n",
            "does not start with its table",
        ),
        (
            "| --- | --- | --- | --- |",
            "|---|---|---|---|",
            "byte for byte",
        ),
        ("replaced |\n", "replaced |\n\n", "blank line"),
        ("holds |\n", "holds |\n### Notes\n", "only rows"),
        ("| present |", "| modified |", "not a state"),
        ("`src/a.rs`", "src/a.rs", "backticks"),
        ("| holds |", "| |", "lacks its slice or its reason"),
        ("| holds |", r"| a \| b |", "5 cells"),
    ] {
        blocks(&edited(old, new), RULE, cause);
    }
    blocks(&listing(&[]), RULE, "0 rows");
    passes(
        &edited("holds |\n", "holds |\n\n## Review trail\n- src/a.rs:1\n"),
        RULE,
    );
}

#[test]
fn paths_ascend_in_byte_order_and_are_unique_in_any_case() {
    passes(
        &listing(&[
            ("deleted", "Z"),
            ("deleted", "a-b"),
            ("deleted", "a/b"),
            ("deleted", "ss"),
            ("deleted", "ß"),
        ]),
        RULE,
    );
    blocks(
        &listing(&[("deleted", "a"), ("deleted", "Z")]),
        RULE,
        "must come before",
    );
    for (first, second) in [("a", "a"), ("É", "é"), ("k", "\u{212a}")] {
        blocks(
            &listing(&[("deleted", first), ("deleted", second)]),
            RULE,
            "listed twice",
        );
    }
}

#[test]
fn a_path_is_portable_and_inside_the_project() {
    let too_long = "a/".repeat(2048) + "a";
    let rejected = [
        "",
        "/etc/x",
        "C:x",
        "../x",
        "a/./b",
        "a//b",
        "a/",
        r"a\b",
        "a?",
        "a\u{7}",
        "a./b",
        "a ",
        "src/Nul.txt",
        "COM1",
        ".git/config",
        ".GIT",
        ".devrites/ACTIVE",
        ".devrites/specs",
        &too_long,
    ];
    for path in rejected {
        blocks(&listing(&[("deleted", path)]), RULE, "the path");
    }
    for path in [
        ".devrites/principles.md",
        ".devrites/specs/shelf/spec.md",
        ".github/x",
        "com0",
        "console.rs",
        "a..b",
        "é 🌱",
    ] {
        passes(&listing(&[("deleted", path)]), RULE);
    }
}

#[test]
fn the_rows_match_the_disk() {
    for (state, path, cause) in [
        ("present", "src/b.rs", "does not exist"),
        ("deleted", "src/a.rs", "but exists"),
        ("present", "src", "not a regular file"),
        ("deleted", "src/a.rs/b", "no folder"),
    ] {
        blocks(&listing(&[(state, path)]), RULE, cause);
    }
    let project = listing(&[("present", "src/a.rs"), ("present", "src/b.rs")]);
    fs::hard_link(project.path("~/src/a.rs"), project.path("~/src/b.rs")).unwrap();
    blocks(&project, RULE, "hard link");
    fs::remove_file(project.path("~/src/b.rs")).unwrap();
    fs::File::create(project.path("~/src/b.rs"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    blocks(&project, RULE, "64 MiB");
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_even_to_the_very_bytes_that_were_sealed() {
    let outside = Project::new("//- use sealed");
    for name in ["~/src", "~/src/a.rs"] {
        let project = Project::new("//- use sealed");
        fs::rename(project.path(name), project.path("~/moved")).unwrap();
        symlink(outside.path(name), project.path(name)).unwrap();
        assert_eq!(project.faults(&["--gate"]), [RULE]);
        blocks(&project, RULE, "symbolic link");
    }
}

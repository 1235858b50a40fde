//! `unmet-gate` for the files that a gate's `INPUTS` name.

use std::fs;

use sha2::{Digest, Sha256};

use super::{SILENT, judge, keep_current, moved_to, reports, sealed};
use crate::support::Project;

const CODE: &str = "unmet-gate";
const CHANGED: &str = "the files have changed since its run";

pub(super) fn sha256(text: &str) -> String {
    let bytes = Sha256::digest(text);
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A seal whose one gate ran with these `inputs`, when they were the files `recorded`.
fn after_a_run(inputs: &str, recorded: &[&str]) -> Project {
    let project = Project::new("//- use sealed");
    for path in [
        "src/deep/b.rs",
        "src/.git/HEAD",
        "app/[id].ts",
        "é.txt",
        "lib/.git",
        "lib/{a}",
    ] {
        project.write(&format!("~/{path}"), "x\n");
    }
    let mut listing = String::new();
    for path in recorded {
        listing += &format!("{}:{path}\0{}\n", path.len(), sha256("x\n"));
    }
    let definition = sha256(&format!("v1\0cargo test reserve\0ok\0\0inputs\0{inputs}"));
    let (output, files) = (sha256("ok"), sha256(&listing));
    let gate = format!(
        "- [x] G1: Holds\n  CHECK: cargo test reserve\n  EXPECT: ok\n  INPUTS: {inputs}\n  \
         EVIDENCE: automatic-evidence=v1; def={definition}; exit=0; expect=matched; \
         output-sha256={output}; output-bytes=2; inputs={files}; at=2026-03-05T09:00:00Z\n"
    );
    project.write("gates.md", gate);
    project
}

#[test]
#[expect(clippy::print_stdout, reason = "a failure shows which case it was")]
fn paths_folders_and_globs_expand_to_sorted_files() {
    let (a, b) = ("src/a.rs", "src/deep/b.rs");
    for (inputs, recorded, expected) in [
        ("src", &[a, b][..], SILENT),
        ("é.txt src/a.rs ./src/", &[a, b, "é.txt"], SILENT),
        ("src/*.rs", &[a], SILENT),
        ("s?c/[^a]*", &[b], SILENT),
        ("src/**/*.rs", &[a, b], CHANGED),
        ("src/**.rs", &[a], SILENT),
        ("app/../src/deep", &[b], SILENT),
        ("lib", &["lib/.git", "lib/{a}"], SILENT),
        ("lib/{a}", &["lib/{a}"], SILENT),
        ("src/*/HEAD", &["src/.git/HEAD"], SILENT),
        ("src/**/*.rs", &[b], SILENT),
        ("app/[id].ts", &["app/[id].ts"], SILENT),
        ("src", &[a], CHANGED),
        ("src src/a.rs", &[a, b], "`src/a.rs` adds no file"),
        ("src\\a.rs", &[a], "has a backslash"),
        ("src/a.rs gone", &[a], "`gone` names no file"),
        ("src/[a", &[a], "names no file"),
        ("src/{a,b}.rs", &[a], "names no file"),
        ("../src", &[a], "is not a path in the project"),
        ("/src", &[a], "is not a path in the project"),
    ] {
        println!("{inputs}");
        reports(&after_a_run(inputs, recorded), CODE, expected);
    }
}

#[test]
fn changed_files_block_from_seal_on() {
    let at_inputs = "error on <src/*.py scripts>";
    judge(sealed, "~/src/shelf.py", CODE, &[("", "", at_inputs)]);
    judge(sealed, "~/scripts/new/a", CODE, &[("", "", at_inputs)]);
    judge(sealed, "~/src/notes.txt", CODE, &[("", "", SILENT)]);
    let in_review = || moved_to("review", sealed());
    judge(in_review, "~/src/shelf.py", CODE, &[("", "", SILENT)]);
}

#[test]
fn a_current_engine_wants_evidence_that_knew_the_inputs() {
    let project = sealed();
    let gates = project.read("gates.md");
    let (start, end) = (gates.find("; inputs="), gates.find("; at="));
    project.replace("gates.md", &gates[start.unwrap()..end.unwrap()], "");
    reports(&project, CODE, "has no digest of its INPUTS");

    let project = after_a_run("src", &["src/a.rs", "src/deep/b.rs"]);
    let definition = "v1\0cargo test reserve\0ok\0";
    let with_inputs = sha256(&format!("{definition}\0inputs\0src"));
    project.replace("gates.md", &with_inputs, &sha256(definition));
    reports(&project, CODE, SILENT);
    keep_current(&project);
    reports(&project, CODE, "did not know its INPUTS");
}

#[test]
fn past_a_limit_nothing_is_hashed() {
    let project = after_a_run("big", &[]);
    let file = fs::File::create(project.path("~/big")).unwrap();
    file.set_len((256 << 20) + 1).unwrap();
    reports(
        &project,
        CODE,
        "not verified: they are over the limit of 256",
    );

    let project = after_a_run("many", &[]);
    for number in 0..=20_000 {
        project.write(&format!("~/many/{number}"), "");
    }
    reports(&project, CODE, "the engine's limit of 20,000 files");

    let globs = "many/1? many/2? many/3? many/4? many/5?";
    let gates = after_a_run(globs, &[]).read("gates.md");
    project.write("gates.md", gates);
    reports(&project, CODE, "not verified: `many/5?` takes the");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_in_the_middle_of_a_pattern() {
    use std::os::unix::fs::symlink;
    let plain = ["src/a.rs", "src/deep/b.rs"];
    for (inputs, recorded, expected) in [
        ("src", &plain[..], SILENT),
        ("src/*", &plain[..], SILENT),
        ("src", &plain[..1], CHANGED),
        ("src/link", &plain[..], "names no file"),
        ("src/link/*", &["src/link/[id].ts"], SILENT),
        ("src/l*/*.ts", &["src/link/[id].ts"], SILENT),
        ("src/link/*", &plain[..], CHANGED),
        ("src/out/a.rs", &plain[..], "information on <src/out/a.rs>"),
    ] {
        let project = after_a_run(inputs, recorded);
        symlink("../app", project.path("~/src/link")).unwrap();
        symlink("../..", project.path("~/src/out")).unwrap();
        reports(&project, CODE, expected);
    }
}

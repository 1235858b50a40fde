//! The hand-written files, in every form in which people and Windows editors save them.

use super::errors;
use crate::lsp::{QUESTIONS, STATE};
use crate::support::client::VSCODE;
use crate::support::{Outcome, Project};

const FILES: [&str; 5] = [STATE, QUESTIONS, "answers.batch", "/AFK", "/ACTIVE"];
const HAND_WRITTEN: &str = "
//- /AFK
max_slices: 3
//- answers.batch
# Café notes
q-2026-03-05-001: By post
--drop q-2026-03-05-002: Not now";

const FORMS: [fn(&str) -> String; 8] = [
    |text| text.replace('\n', "\r\n"),
    |text| format!("\u{feff}{text}"),
    |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
    |text| text.trim_end().into(),
    |text| text.replacen('\n', "\r\n", 9),
    |text| text.replace('\n', " \t\r\n"),
    |text| format!("\n{text}\n\n"),
    |text| format!("\u{feff}\r\n{text}"),
];

fn project(pause: &str) -> Project {
    Project::new(&format!("//- use {pause}{HAND_WRITTEN}"))
}

fn apply_batch(project: &Project) -> Outcome {
    project.run(&[
        "resolve",
        "--workspace",
        "seed-swap",
        "--batch",
        project.path("answers.batch").to_str().unwrap(),
    ])
}

/// The codes before the batch, and the words of the two files after it.
fn outcome(project: &Project) -> (Vec<String>, [Vec<String>; 2]) {
    let codes = project
        .client(VSCODE)
        .agrees_with_check()
        .into_iter()
        .map(|finding| finding.code)
        .collect();
    apply_batch(project).exits(0);
    let words = |name| {
        project
            .read(name)
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .map(String::from)
            .collect()
    };
    (codes, [STATE, QUESTIONS].map(words))
}

#[test]
fn a_form_of_utf8_changes_no_finding_and_no_result() {
    for pause in ["table-pause", "list-pause"] {
        let expected = outcome(&project(pause));
        for (number, form) in FORMS.into_iter().enumerate() {
            let project = project(pause);
            FILES
                .into_iter()
                .for_each(|name| project.write(name, form(&project.read(name))));
            // A BOM in ACTIVE is a finding of its own.
            project.write(
                "/ACTIVE",
                project.read("/ACTIVE").trim_start_matches('\u{feff}'),
            );
            assert_eq!(outcome(&project), expected, "form {number} of {pause}");
        }
    }
}

#[test]
fn another_encoding_is_named_as_unreadable_and_never_written_to() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| [text.as_bytes(), b"# Caf\xe9\r\n"].concat(),
    ];
    let project = project("table-pause");
    for (name, encode) in FILES
        .into_iter()
        .flat_map(|name| encodings.map(|encode| (name, encode)))
    {
        let text = project.read(name);
        project.write(name, encode(&text));
        assert_eq!(
            errors(&project.findings(&[])),
            [format!("unreadable-file {}", name.trim_start_matches('/'))]
        );
        if !name.starts_with('/') {
            let before = project.snapshot();
            apply_batch(&project)
                .exits(1)
                .says(name)
                .says("save it as UTF-8");
            assert_eq!(project.snapshot(), before);
        }
        project.write(name, text);
    }
}

#[test]
fn lines_that_end_in_a_lone_cr_are_never_clean_and_never_half_resolved() {
    for name in [STATE, QUESTIONS] {
        let project = project("table-pause");
        project.write(name, project.read(name).replace('\n', "\r"));
        let (before, findings) = (project.snapshot(), project.findings(&[]));
        assert!(
            errors(&findings).iter().any(|error| error.ends_with(name)),
            "{findings:#?}"
        );
        apply_batch(&project).exits(1).says(name).says("lone CR");
        assert_eq!(project.snapshot(), before);
    }
}

//! Files that a phase requires, and large files that do not belong.

use crate::model::artifact::Artifact;
use crate::rules::catalog::{MISSING_ARTIFACT, STRAY_FILE};
use crate::rules::files::rename_advice;
use crate::rules::{Finding, Subject};
use crate::text::{excerpt, listed};
use crate::workspace::{Document, Entry, File, layout};

const MAX_STRAY_BYTES: u64 = 64 << 10;
/// The files without a budget that may have any size.
const WELCOME: [&str; 6] = [
    "references.md",
    "investigation-map.md",
    "dogfood.md",
    "parallel-lease.md",
    "metrics.jsonl",
    "regression-baseline.json",
];

pub(super) fn check_required(subject: &Subject, findings: &mut Vec<Finding>) {
    let (workspace, Some(phase)) = (subject.workspace, subject.state.engine_phase()) else {
        return;
    };
    let is_unreadable = |name| {
        workspace
            .files
            .get(name)
            .is_some_and(|file| file.read_error.is_some())
    };
    let required = Artifact::required_in(phase).map(|artifact| artifact.name);
    let missing: Vec<&str> = required
        .filter(|&name| {
            subject.present(name).is_none()
                && !subject.requires_section(name)
                && !is_unreadable(name)
        })
        .collect();
    if missing.is_empty() {
        return;
    }
    let described = |name: &&str| {
        format!(
            "{name} ({})",
            if workspace.files.contains_key(*name) {
                "a stub"
            } else {
                "absent"
            }
        )
    };
    let problem = format!(
        "phase `{}` also requires {}",
        phase.name(),
        listed(missing.iter().map(described))
    );
    let misnamed = missing
        .iter()
        .filter(|name| !workspace.files.contains_key(**name))
        .find_map(|name| rename_advice(workspace, name));
    let help = misnamed.unwrap_or_else(|| {
        "write the content: frontmatter, headings and blank lines do not count".into()
    });
    let stubs = missing
        .iter()
        .filter_map(|name| workspace.files.get(*name))
        .map(File::first_line);
    let finding = Finding::new(&MISSING_ARTIFACT, subject.at_phase(), problem, help);
    findings.push(stubs.fold(finding, |finding, stub| finding.related(stub, "a stub")));
}

pub(super) fn check_strays(subject: &Subject, findings: &mut Vec<Finding>) {
    let workspace = subject.workspace;
    for (name, entry) in workspace.entries.iter() {
        let is_large = matches!(entry, Entry::File(size) if *size > MAX_STRAY_BYTES);
        let is_unreadable_batch = layout::is_batch(name) && workspace.document(name).is_none();
        // Whether the engine looks at dotfiles is not known, and editors keep their swap files there.
        let is_welcome =
            Artifact::named(name).is_some() || WELCOME.contains(&&**name) || name.starts_with('.');
        if is_large && !is_welcome && !is_unreadable_batch {
            let unread = || Document::new(workspace.folder.join(name), String::new()).first_line();
            let at = workspace
                .files
                .get(name)
                .map_or_else(unread, File::first_line);
            let problem = format!(
                "{} is over 64 KiB, and is none of the workspace's known files",
                excerpt(name)
            );
            findings.push(Finding::new(
                &STRAY_FILE,
                at,
                problem,
                "move it into a subfolder",
            ));
        }
    }
}

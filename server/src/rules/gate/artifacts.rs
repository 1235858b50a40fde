//! Files that a phase requires, and large files that do not belong in a workspace.

use crate::model::artifact::Artifact;
use crate::rules::Finding;
use crate::rules::catalog::{MISSING_ARTIFACT, STRAY_FILE};
use crate::rules::context::{RuleContext, phase_location};
use crate::rules::files::rename_advice;
use crate::rules::finding::Subject;
use crate::text::{excerpt, listed};
use crate::workspace::{Document, Entry, Workspace, layout};

const MAX_STRAY_BYTES: u64 = 64 * 1024;

/// The files that are not artifacts, but that the engine allows at any size.
const UNLIMITED_FILES: [&str; 11] = [
    "references.md",
    "investigation-map.md",
    "dogfood.md",
    "parallel-lease.md",
    "metrics.jsonl",
    "regression-baseline.json",
    "devex.md",
    "dispatch.json",
    "readiness-inputs.json",
    "diff-scope-baseline.json",
    "tree-baseline.json",
];

/// Reports all missing artifacts in one finding, on the phase that requires them.
pub(in crate::rules) fn check_required(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    let mut names = Vec::new();
    let mut descriptions = Vec::new();
    let mut stubs = Vec::new();
    let mut rename_help = None;
    for artifact in Artifact::required_in(phase) {
        let name = artifact.name;
        let has_other_rule = context.requires_section(name) || context.is_unreadable(name);
        if has_other_rule || context.present_document(name).is_some() {
            continue;
        }
        names.push(name);
        if let Some(file) = context.workspace.files.get(name) {
            descriptions.push(format!("{name} (a stub)"));
            stubs.push(file.first_line());
        } else {
            descriptions.push(format!("{name} (absent)"));
            if rename_help.is_none() {
                rename_help = rename_advice(context.workspace, name);
            }
        }
    }
    if descriptions.is_empty() {
        return;
    }
    let phase = phase.name();
    let problem = format!("phase `{phase}` also requires {}", listed(descriptions));
    let help = rename_help
        .as_deref()
        .unwrap_or("write the content: frontmatter, headings and blank lines do not count");
    let mut finding = Finding::new(&MISSING_ARTIFACT, phase_location(state), problem, help)
        .about(Subject::MissingFiles(names));
    for stub in stubs {
        finding = finding.with_related(stub, "a stub");
    }
    findings.push(finding);
}

pub(in crate::rules) fn check_strays(context: &RuleContext, findings: &mut Vec<Finding>) {
    if context.engine_phase.is_none() {
        return;
    }
    let workspace = context.workspace;
    for (name, entry) in workspace.entries.iter() {
        let is_large = matches!(entry, Entry::File(size) if *size > MAX_STRAY_BYTES);
        if !is_large || may_be_large(name) {
            continue;
        }
        // `unreadable-file` reports this one.
        if layout::is_batch(name) && workspace.document(name).is_none() {
            continue;
        }
        findings.push(stray_file(workspace, name));
    }
}

fn may_be_large(name: &str) -> bool {
    // Whether the engine looks at dotfiles is not known, and editors keep their swap files there.
    Artifact::named(name).is_some() || UNLIMITED_FILES.contains(&name) || name.starts_with('.')
}

fn stray_file(workspace: &Workspace, name: &str) -> Finding {
    let at = match workspace.files.get(name) {
        Some(file) => file.first_line(),
        // A file such as a screenshot is never read, so an empty document stands in for it.
        None => Document::new(workspace.folder.join(name), String::new()).first_line(),
    };
    let problem = format!(
        "{} is over 64 KiB, and is none of the workspace's known files",
        excerpt(name)
    );
    Finding::new(&STRAY_FILE, at, problem, "move it into a subfolder")
}

//! What goes unread: files that cannot be read or are half merged, sections that are absent or
//! stubs, and lines that the engine skips.

use std::sync::Arc;

use super::catalog::{
    MERGE_CONFLICT, MISSING_SECTION, MISSING_STATE, STALE_BUFFER, STUB_SECTION, UNREAD_FIELD,
    UNREADABLE_FILE,
};
use super::context::{RuleContext, phase_location};
use super::finding::{Finding, Subject, report_problems};
use super::policy::Policy;
use crate::model::SECTIONS;
use crate::model::artifact::{Artifact, GATES, SPEC, STATE, TASKS};
use crate::model::gates::Ledger;
use crate::model::spec::Spec;
use crate::model::tasks::Tasks;
use crate::text::excerpt;
use crate::workspace::{Document, File, Workspace, layout, readiness};

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for file in context.shared.files.values() {
        findings.extend(unreadable_file(file));
        if let Some(document) = file.document() {
            report_conflicts(document, findings);
        }
    }
}

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    let workspace = context.workspace;
    for (name, file) in &workspace.files {
        if Artifact::named(name).is_some() || layout::is_batch(name) {
            findings.extend(unreadable_file(file));
        }
    }
    for file in workspace
        .unreadable
        .iter()
        .chain(&workspace.unreadable_journal)
    {
        findings.extend(unreadable_file(file));
    }
    for document in workspace.documents() {
        report_conflicts(document, findings);
    }
    findings.extend(missing_state(workspace));
}

fn unreadable_file(file: &File) -> Option<Finding> {
    let error = file.read_error.as_ref()?;
    let at = file.first_line();
    let problem = format!("{} {error}", excerpt(&layout::name_of(at.path())));
    Some(Finding::new(&UNREADABLE_FILE, at, problem, error.remedy()))
}

/// A file that Git could not merge holds two versions of itself, so other rules see duplicates and
/// contradictions in it. This finding silences those.
fn report_conflicts(document: &Arc<Document>, findings: &mut Vec<Finding>) {
    for marker in document.conflict_markers() {
        let name = excerpt(document.name());
        let problem = format!("{name} has a merge conflict that is not resolved");
        let help = "keep what should stay of each side, and delete all of Git's marker lines";
        let mut finding = Finding::new(&MERGE_CONFLICT, document.at(marker), problem, help);
        if readiness::is_input(document.name()) {
            finding.obscures.push(Subject::ReadinessDigest);
        }
        findings.push(finding);
    }
}

/// An absent file has no line to point at, so the finding goes on the first Markdown file.
fn missing_state(workspace: &Workspace) -> Option<Finding> {
    if workspace.files.contains_key(STATE) {
        return None;
    }
    let (_, first_markdown) = workspace
        .files
        .iter()
        .find(|(name, _)| layout::is_markdown(name))?;
    let at = first_markdown.first_line();
    let slug = excerpt(&workspace.slug);
    let problem = format!("the workspace `{slug}` has no {STATE}, so it has no phase");
    if let Some(help) = rename_advice(workspace, STATE) {
        return Some(Finding::new(&MISSING_STATE, at, problem, help));
    }
    let help = format!("restore {STATE}, or move the folder out of work/");
    let finding = Finding::new(&MISSING_STATE, at, problem, help);
    Some(finding.for_agent("write state.md with the phase and status, as it was if there was one"))
}

pub(super) fn check_sections(context: &RuleContext, findings: &mut Vec<Finding>) {
    let (Some(state), Some(phase)) = (context.state, context.engine_phase) else {
        return;
    };
    if context.is_just_opened() {
        return;
    }
    for section in SECTIONS.iter() {
        if phase < section.required_from {
            continue;
        }
        let file_name = section.file;
        let requirement = format_args!(
            "phase `{}` requires the {} section",
            phase.name(),
            section.name
        );
        let Some(file) = context.workspace.files.get(file_name) else {
            let at = phase_location(state);
            let problem = format!("{requirement}, but {file_name} is absent");
            let help = rename_advice(context.workspace, file_name)
                .unwrap_or_else(|| format!("write {file_name}, or go back to an earlier phase"));
            let finding = Finding::new(&MISSING_SECTION, at, problem, help);
            findings.push(finding.about(Subject::MissingFiles(vec![file_name])));
            continue;
        };
        if let Some(document) = file.document()
            && document.is_stub()
        {
            let problem = format!("{file_name} is a stub, but {requirement}");
            let help = "write its content: frontmatter, headings and blank lines do not count";
            let finding = Finding::new(&STUB_SECTION, document.first_line(), problem, help);
            findings.push(finding.with_related(phase_location(state), "required by this phase"));
        }
    }
}

/// The notice for an open `file` that has changed on disk since the editor read it.
pub fn stale_buffer(file: &File, is_edited: bool, policy: &Policy) -> Option<Finding> {
    let at = file.first_line();
    let finding = if is_edited {
        let problem = "this file has changed on disk, and saving would erase that";
        Finding::new(&STALE_BUFFER, at, problem, "copy your edits, and reload it")
    } else {
        let problem = "this file has changed on disk, and the findings are about the new text";
        Finding::new(&STALE_BUFFER, at, problem, "reload it")
    };
    policy.apply(finding)
}

/// The help for a file that is absent only by its letter case, such as `State.md`.
pub(super) fn rename_advice(workspace: &Workspace, absent: &str) -> Option<String> {
    let misnamed = workspace
        .entries
        .keys()
        .find(|name| name.eq_ignore_ascii_case(absent))?;
    Some(format!(
        "rename {misnamed} to {absent}: letter case matters"
    ))
}

/// Slices, criteria and gates that the engine skips because of their spelling. Where such a
/// line blocks the workspace, the gate rule that reports it silences this one.
pub(super) fn check_unread(context: &RuleContext, findings: &mut Vec<Finding>) {
    // The releases that wrote such a workspace read none of these files.
    if !context.engine.has_gate() {
        return;
    }
    let workspace = context.workspace;
    if let Some(spec) = workspace.parsed::<Spec>(SPEC) {
        report_problems(
            &UNREAD_FIELD,
            spec.document,
            &spec.unread_criteria,
            findings,
        );
    }
    if let Some(tasks) = workspace.parsed::<Tasks>(TASKS) {
        report_problems(&UNREAD_FIELD, tasks.document, &tasks.unread, findings);
    }
    if let Some(ledger) = workspace.parsed::<Ledger>(GATES) {
        report_problems(&UNREAD_FIELD, ledger.document, &ledger.unread, findings);
    }
}

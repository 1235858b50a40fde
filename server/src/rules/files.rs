//! Files that cannot be read, and sections that are absent or stubs.

use super::catalog::{MISSING_SECTION, MISSING_STATE, STALE_BUFFER, STUB_SECTION, UNREADABLE_FILE};
use super::{Finding, Policy, Subject};
use crate::markdown::is_stub;
use crate::model::SECTIONS;
use crate::model::artifact::{Artifact, STATE};
use crate::text::excerpt;
use crate::workspace::{File, Shared, Workspace, layout};

pub(super) fn check_shared(shared: &Shared, findings: &mut Vec<Finding>) {
    findings.extend(shared.files.values().filter_map(unreadable));
}

pub(super) fn check_workspace(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let known = workspace
        .files
        .iter()
        .filter(|(name, _)| Artifact::named(name).is_some() || layout::is_batch(name));
    findings.extend(
        known
            .map(|(_, file)| file)
            .chain(&workspace.unreadable)
            .filter_map(unreadable),
    );

    let first_markdown = workspace
        .files
        .iter()
        .find(|(name, _)| layout::is_markdown(name));
    if let Some((_, file)) = first_markdown.filter(|_| !workspace.files.contains_key(STATE)) {
        let problem = format!(
            "the workspace `{}` has no {STATE}, so it has no phase",
            excerpt(&workspace.slug)
        );
        let help = rename_advice(workspace, STATE)
            .unwrap_or(format!("restore {STATE}, or move the folder out of work/"));
        findings.push(Finding::new(
            &MISSING_STATE,
            file.first_line(),
            problem,
            help,
        ));
    }
}

pub(super) fn check_sections(subject: &Subject, findings: &mut Vec<Finding>) {
    let Some(phase) = subject.state.engine_phase().map(|phase| phase.name()) else {
        return;
    };
    for section in SECTIONS
        .iter()
        .filter(|section| subject.has_reached(section.required_from))
    {
        let (name, file) = (section.name, section.file);
        match subject.workspace.files.get(file).map(File::document) {
            None => {
                let problem =
                    format!("phase `{phase}` requires the {name} section, but {file} is absent");
                let help = rename_advice(subject.workspace, file)
                    .unwrap_or(format!("write {file}, or go back to an earlier phase"));
                findings.push(Finding::new(
                    &MISSING_SECTION,
                    subject.at_phase(),
                    problem,
                    help,
                ));
            }
            Some(Some(document)) if is_stub(document.body()) => {
                let problem =
                    format!("{file} is a stub, but phase `{phase}` requires the {name} section");
                let help = "write its content: frontmatter, headings and blank lines do not count";
                let finding = Finding::new(&STUB_SECTION, document.first_line(), problem, help);
                findings.push(finding.related(subject.at_phase(), "required by this phase"));
            }
            Some(_) => {}
        }
    }
}

/// The notice on an open `file` whose disk has moved on.
pub fn stale_buffer(file: &File, is_edited: bool, policy: &Policy) -> Option<Finding> {
    let (problem, help) = if is_edited {
        (
            "this file has changed on disk, and saving would erase that",
            "copy your edits, and reload it",
        )
    } else {
        (
            "this file has changed on disk, and the findings are about the new text",
            "reload it",
        )
    };
    policy.tune(Finding::new(
        &STALE_BUFFER,
        file.first_line(),
        problem,
        help,
    ))
}

fn unreadable(file: &File) -> Option<Finding> {
    let (fault, at) = (file.read_error.as_ref()?, file.first_line());
    let problem = format!("{} {fault}", excerpt(&layout::name_of(at.path())));
    Some(Finding::new(&UNREADABLE_FILE, at, problem, fault.remedy()))
}

/// What to do if the absent file is there under a name that differs only in letter case.
pub(super) fn rename_advice(workspace: &Workspace, absent: &str) -> Option<String> {
    let misnamed = workspace
        .entries
        .keys()
        .find(|name| name.eq_ignore_ascii_case(absent))?;
    Some(format!(
        "rename {misnamed} to {absent}: letter case matters"
    ))
}

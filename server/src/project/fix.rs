//! Applying the quick fixes that have one right outcome.

use std::collections::BTreeMap;
use std::path::Path;

use super::check::{LoadedWorkspace, Project};
use super::stand_ins::proposed_file;
use crate::disk::{self, FileChange, WriteError};
use crate::markdown::conflict_markers;
use crate::model::artifact::{
    BROWSER_EVIDENCE, ENG_REVIEW, EVIDENCE, GATES, MANIFEST, REVIEW, SEAL,
};
use crate::model::digest::{CANDIDATE, DigestLine, READINESS};
use crate::rules::Finding;
use crate::text::{Edit, Span};
use crate::workspace::readiness::{OPTIONAL_INPUTS, REQUIRED_INPUTS};
use crate::workspace::{Document, Workspace, layout};

/// One fix may uncover another, as a question's heading does its fields, so fixing goes in passes.
const MAX_PASSES: usize = 20;

/// What the fixes come to.
#[derive(Debug, Default)]
pub struct Fixes {
    pub changes: Vec<FileChange>,
    /// How many fixes the changes hold.
    pub applied: usize,
    /// How many more were left out because they would make a recorded review stale.
    pub withheld: usize,
}

impl Fixes {
    pub fn merge(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.applied += other.applied;
        self.withheld += other.withheld;
    }
}

/// Which files of one workspace are to be fixed.
#[derive(Clone, Copy)]
pub struct FixScope<'a> {
    pub folder: &'a Path,
    /// Whether the user has named the workspace itself.
    pub is_named: bool,
    pub includes: &'a dyn Fn(&Path) -> bool,
}

/// Fixes the files on disk. A workspace with nothing to fix is not even locked.
pub fn apply_fixes(project: &Project, scope: FixScope) -> Result<Fixes, WriteError> {
    let mut fixes = plan_fixes(project, scope);
    if fixes.changes.is_empty() {
        return Ok(fixes);
    }
    // The files may have changed during the wait for the locks.
    disk::rewrite_files(scope.folder, || {
        fixes = plan_fixes(project, scope);
        fixes.changes.clone()
    })?;
    Ok(fixes)
}

/// Works out the fixes, and writes nothing.
pub fn plan_fixes(project: &Project, scope: FixScope) -> Fixes {
    let mut fixes = Fixes::default();
    if layout::is_archived(scope.folder) {
        return fixes;
    }
    let LoadedWorkspace {
        mut workspace,
        external,
        ..
    } = project.load(scope.folder, scope.is_named, None);
    let reviewed = reviewed_files(&workspace);

    for _ in 0..MAX_PASSES {
        let report = project.check_workspace(&workspace, &external);
        let mut edits_by_file: BTreeMap<String, DisjointEdits> = BTreeMap::new();
        fixes.withheld = 0;
        for finding in &report.findings {
            let Some(edits) = certain_edits(finding, scope) else {
                continue;
            };
            let name = finding.at.document.name();
            if reviewed.contains(&name) {
                fixes.withheld += 1;
            } else {
                edits_by_file.entry(name.into()).or_default().add(edits);
            }
        }
        let mut applied = 0;
        for (name, edits) in edits_by_file {
            applied += edit_file(&mut workspace, name, edits);
        }
        if applied == 0 {
            break;
        }
        fixes.applied += applied;
    }
    fixes.changes = changed_files(&workspace);
    fixes
}

fn certain_edits<'a>(finding: &'a Finding, scope: FixScope) -> Option<&'a [Edit]> {
    let fix = finding.fix.as_ref()?;
    let path = finding.at.path();
    let is_in_scope = path.parent() == Some(scope.folder) && (scope.includes)(path);
    if fix.is_certain && is_in_scope {
        Some(&fix.edits)
    } else {
        None
    }
}

/// Gives the file called `name` its edited text, and returns how many fixes that took in.
fn edit_file(workspace: &mut Workspace, name: String, edits: DisjointEdits) -> usize {
    let Some(document) = workspace.document(&name) else {
        return 0;
    };
    // In the middle of a merge, a line may belong to either side.
    if !conflict_markers(document.text()).is_empty() {
        return 0;
    }
    let text = Edit::apply_all(edits.by_span.into_values().collect(), document.text());
    if text == document.text() {
        return 0;
    }
    let edited = Document::new(document.path().into(), text);
    let file = proposed_file(workspace.files.get(&name), edited, None);
    if file.read_error.is_some() {
        return 0;
    }
    workspace.files.insert(name, file);
    edits.fix_count
}

fn changed_files(workspace: &Workspace) -> Vec<FileChange> {
    let mut changes = Vec::new();
    for file in workspace.files.values() {
        if let (Some(saved), Some(edited)) = (file.saved(), file.document())
            && saved.text() != edited.text()
        {
            changes.push(FileChange {
                path: file.path().into(),
                before: saved.text().into(),
                after: edited.text().into(),
            });
        }
    }
    changes
}

/// The files that a recorded digest covers. A change of one byte would void the review.
fn reviewed_files(workspace: &Workspace) -> Vec<&'static str> {
    let mut names = Vec::new();
    if may_record(workspace, ENG_REVIEW, &READINESS) {
        names.extend(REQUIRED_INPUTS);
        names.extend(OPTIONAL_INPUTS);
        names.push(GATES);
    }
    let records = [EVIDENCE, BROWSER_EVIDENCE, REVIEW, SEAL];
    if records
        .iter()
        .any(|name| may_record(workspace, name, &CANDIDATE))
    {
        names.push(MANIFEST);
    }
    names
}

/// Whether the file called `name` has this `line` in any spelling, or cannot be read.
fn may_record(workspace: &Workspace, name: &str, line: &DigestLine) -> bool {
    match workspace.document(name) {
        Some(document) => line.is_mentioned_in(document.text()),
        None => workspace.files.contains_key(name),
    }
}

/// The edits of several fixes to one file, of which no two touch.
#[derive(Default)]
struct DisjointEdits {
    by_span: BTreeMap<Span, Edit>,
    fix_count: usize,
}

impl DisjointEdits {
    /// Takes all the `edits` of one fix, or none. A fix that is left out comes up in the next pass.
    fn add(&mut self, edits: &[Edit]) {
        if edits.iter().any(|edit| self.touches(edit.span)) {
            return;
        }
        for edit in edits {
            self.by_span.insert(edit.span, edit.clone());
        }
        self.fix_count += 1;
    }

    fn touches(&self, span: Span) -> bool {
        let mut starting_no_later = self.by_span.range(..Span::at(span.end + 1));
        match starting_no_later.next_back() {
            Some((last, _)) => last.end >= span.start,
            None => false,
        }
    }
}

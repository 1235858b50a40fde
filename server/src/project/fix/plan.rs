//! Choosing the fixes of a workspace, and writing them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::proof::{CandidateFix, fixed_text, proved_fixes};
use crate::disk::{self, FileChange, WriteError};
use crate::model::artifact::ENG_REVIEW;
use crate::model::digest::READINESS;
use crate::project::{LoadedWorkspace, Project, proposed_file};
use crate::rules::Finding;
use crate::text::Span;
use crate::workspace::readiness::{self, Recipe};
use crate::workspace::{Document, Engine, ExternalInputs, File, RequiredInputs, Workspace, layout};

/// One fix may uncover another, as a question's heading does its fields, so fixing goes in passes.
const MAX_PASSES: usize = 50;

/// What the fixes come to.
#[derive(Debug, Default)]
pub struct Fixes {
    pub changes: Vec<FileChange>,
    /// How many fixes the changes hold.
    pub applied: usize,
    /// How many more were left out, for each reason.
    pub left_out: BTreeMap<LeftOut, usize>,
}

/// Why a fix that is no guess was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    LosesText,
    ChangesMeaning,
    VoidsReview,
    InMergeConflict,
    TooLarge,
}

impl Fixes {
    fn leave_out(&mut self, reason: LeftOut, count: usize) {
        if count > 0 {
            *self.left_out.entry(reason).or_default() += count;
        }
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

/// Fixes the files on disk. They are read under the locks, since an earlier plan may be out of date.
pub fn apply_fixes(project: &Project, scope: FixScope) -> Result<Fixes, WriteError> {
    let mut fixes = Fixes::default();
    disk::rewrite_files(scope.folder, || {
        let loaded = project.load(scope.folder, scope.is_named, None);
        fixes = plan_fixes(project, loaded, scope);
        fixes.changes.clone()
    })?;
    Ok(fixes)
}

/// Works out the fixes, and writes nothing.
pub fn plan_fixes(project: &Project, loaded: LoadedWorkspace, scope: FixScope) -> Fixes {
    let mut fixes = Fixes::default();
    if layout::is_archived(scope.folder) {
        return fixes;
    }
    let LoadedWorkspace {
        mut workspace,
        mut required,
        mut external,
    } = loaded;
    let mut project = project.clone();
    project.policy.shows_all_findings = true;

    for _ in 0..MAX_PASSES {
        let applied_before = fixes.applied;
        // What was left out is found again, and may be safe after the other fixes.
        fixes.left_out.clear();
        fix_once(&project, &mut workspace, &external, scope, &mut fixes);
        if fixes.applied == applied_before {
            break;
        }
        // A phase or a digest that the engine can read now brings other rules into play.
        let now_required = RequiredInputs::new(&project.shared, &workspace, scope.is_named);
        if now_required != required {
            required = now_required;
            external = project.read_external(&workspace, &required, None);
        }
    }
    fixes.changes = changed_files(&workspace);
    fixes
}

/// Checks `workspace`, and gives each of its files the fixes that are safe.
fn fix_once(
    project: &Project,
    workspace: &mut Workspace,
    external: &ExternalInputs,
    scope: FixScope,
    fixes: &mut Fixes,
) {
    let report = project.check_workspace(workspace, external);
    // It takes up to three digests, so it is worked out only once a reviewed file has a fix.
    let mut spares_inputs = None;
    for findings in report.findings.chunk_by(|a, b| a.at.path() == b.at.path()) {
        let document = &findings[0].at.document;
        let path = document.path();
        if path.parent() != Some(scope.folder) || !(scope.includes)(path) {
            continue;
        }
        let candidates = certain_fixes(findings, fixes);
        if candidates.is_empty() {
            continue;
        }
        let must_keep_review = || has_review_to_keep(project, workspace, &report.engine);
        if readiness::is_input(document.name())
            && *spares_inputs.get_or_insert_with(must_keep_review)
        {
            fixes.leave_out(LeftOut::VoidsReview, candidates.len());
        } else if !document.conflict_markers().is_empty() {
            // In the middle of a merge, a line may belong to either side.
            fixes.leave_out(LeftOut::InMergeConflict, candidates.len());
        } else {
            fix_file(workspace, document, candidates, fixes);
        }
    }
}

/// The fixes of `findings` that are no guess and lose no text, in the order of the file.
fn certain_fixes<'a>(findings: &'a [Finding], fixes: &mut Fixes) -> Vec<CandidateFix<'a>> {
    let mut candidates = Vec::new();
    for finding in findings {
        match &finding.fix {
            Some(fix) if fix.is_guess => {}
            Some(fix) if fix.loses_text => fixes.leave_out(LeftOut::LosesText, 1),
            Some(fix) => candidates.push(CandidateFix {
                start: finding.at.span.start,
                edits: &fix.edits,
            }),
            None => {}
        }
    }
    candidates.sort_by_key(|candidate| candidate.start);
    candidates
}

/// Gives `document` those of the `candidates` that keep its meaning. Of two that touch, one waits
/// for the next pass.
fn fix_file(
    workspace: &mut Workspace,
    document: &Document,
    mut candidates: Vec<CandidateFix>,
    fixes: &mut Fixes,
) {
    // If no fix holds there is no next pass, so those that waited for one are tried here.
    for _ in 0..MAX_PASSES {
        let disjoint = take_disjoint(&mut candidates);
        if disjoint.is_empty() {
            return;
        }
        let proved = proved_fixes(workspace, document, &disjoint);
        fixes.leave_out(LeftOut::ChangesMeaning, disjoint.len() - proved.len());
        let text = fixed_text(document, &proved);
        if text == document.text() {
            continue;
        }
        let edited = Document::new(document.path().into(), text);
        let file = proposed_file(workspace.files.get(document.name()), edited, None);
        if file.read_error.is_some() {
            fixes.leave_out(LeftOut::TooLarge, proved.len());
            continue;
        }
        workspace.files.insert(document.name().into(), file);
        fixes.applied += proved.len();
        return;
    }
}

/// Moves out of `candidates` those whose edits touch no edit of an earlier one.
fn take_disjoint<'a>(candidates: &mut Vec<CandidateFix<'a>>) -> Vec<CandidateFix<'a>> {
    let mut spans = BTreeSet::new();
    let mut taken = Vec::new();
    for candidate in std::mem::take(candidates) {
        if candidate
            .edits
            .iter()
            .any(|edit| touches(&spans, edit.span))
        {
            candidates.push(candidate);
        } else {
            spans.extend(candidate.edits.iter().map(|edit| edit.span));
            taken.push(candidate);
        }
    }
    taken
}

fn touches(spans: &BTreeSet<Span>, span: Span) -> bool {
    let mut starting_no_later = spans.range(..Span::at(span.end + 1));
    starting_no_later
        .next_back()
        .is_some_and(|last| last.end >= span.start)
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

/// Whether `eng-review.md` may record a digest that still holds. One changed byte in a reviewed
/// file would void it.
///
/// A candidate digest needs no such care. Only an invalid manifest has fixes, and no digest holds
/// for one.
fn has_review_to_keep(project: &Project, workspace: &Workspace, engine: &Engine) -> bool {
    let Some(review) = workspace.document(ENG_REVIEW) else {
        return workspace.files.contains_key(ENG_REVIEW);
    };
    let &Ok(recorded) = review.recorded_readiness() else {
        return READINESS.is_mentioned_in(review.text());
    };
    let principles = project.shared.files.get(layout::PRINCIPLES);
    let reviewed = workspace
        .files
        .iter()
        .filter(|(name, _)| readiness::is_input(name));
    let mut inputs = reviewed.map(|(_, file)| file).chain(principles);
    let cannot_verify =
        engine.unknown_mark().is_some() || inputs.any(|file| file.read_error.is_some());
    // A successor's review binds the files of finished work as they are now.
    if cannot_verify || project.is_finished(workspace) {
        return true;
    }
    let principles = principles.and_then(File::saved).map(Arc::as_ref);
    Recipe::ALL
        .into_iter()
        .any(|recipe| readiness::digest(recipe, workspace, principles) == recorded)
}

//! Every kind of document, through the rules and the editor's requests.
//!
//! Nothing may panic, every span must lie in its document, and every edit must be one that an
//! editor accepts.

use std::path::Path;
use std::sync::Arc;

use super::resolving::{NOW, split_files};
use crate::disk::Relatives;
use crate::ide::target::Target;
use crate::ide::{Scope, actions, completion, hover, lenses, navigation, outline};
use crate::model::artifact::DISPATCH;
use crate::project::Project;
use crate::rules::{self, Finding, Policy, Report};
use crate::text::{Edit, Span, is_display_control};
use crate::views::status::WorkspaceStatus;
use crate::workspace::readiness::Recipe;
use crate::workspace::{Document, ExternalInputs, File, Shared, SourceCheck, Workspace};

const ROOT: &str = "/project/.devrites";
/// At how many evenly spaced offsets of a document the requests are made.
const OFFSETS_PER_DOCUMENT: usize = 4;

/// Checks the files of `input`. A name that starts with `/` lies in the root, and any other in one
/// workspace.
pub fn models(input: &str) {
    let (shared, workspace) = load(input);
    let policy = Policy::new(&shared, true);
    let external = with_dispatch(input, &workspace);
    let report = rules::check_workspace(&shared, &workspace, &external, &policy);
    let shared_report = rules::check_shared(&shared, &policy);
    for finding in report.findings.iter().chain(&shared_report.findings) {
        check_finding(finding);
    }
    let relatives = Relatives::new(&shared.root);
    let project = Project::new(Arc::new(shared.clone()), Arc::new(relatives), true);
    let situation = project.situation(&workspace);
    WorkspaceStatus::new(&situation, &report, true, &|at| Some(at.span));
    for document in workspace.documents() {
        check_requests(&shared, Some(&workspace), document, &report);
    }
    for document in shared.files.values().filter_map(File::document) {
        check_requests(&shared, None, document, &report);
    }
}

fn load(input: &str) -> (Shared, Workspace) {
    let mut shared = Shared::empty(Path::new(ROOT));
    let mut workspace = Workspace::empty(&shared.workspace_folder("seed-swap"));
    shared.slugs = Arc::new([workspace.slug.clone()].into());
    for (name, text) in split_files(input) {
        if name.contains("..") {
            continue;
        }
        if let Some(name) = name.strip_prefix('/') {
            if Shared::reads(name) {
                let file = File::read(shared.root.join(name), Ok(text.into()));
                shared.files.insert(name.into(), file);
            }
        } else if Workspace::reads(name) && !name.contains('/') {
            let file = File::read(workspace.folder.join(name), Ok(text.into()));
            workspace.files.insert(name.into(), file);
        }
    }
    (shared, workspace)
}

/// What the disk would give for the `dispatch.json` of `input`, which is no file of the workspace.
fn with_dispatch(input: &str, workspace: &Workspace) -> ExternalInputs {
    let mut sources = SourceCheck::default();
    sources.request.wants_dispatch = true;
    for (name, text) in split_files(input) {
        if name == DISPATCH {
            sources.dispatch = Some(File::read(workspace.folder.join(name), Ok(text.into())));
        }
    }
    ExternalInputs {
        // Only a current engine keeps that file, so its rules run on such an input.
        readiness_recipe: sources.dispatch.is_some().then_some(Recipe::CURRENT),
        sources: Arc::new(sources),
        ..ExternalInputs::default()
    }
}

fn check_finding(finding: &Finding) {
    assert_lies_in(&finding.at.document, finding.at.span);
    for (at, _) in &finding.related {
        assert_lies_in(&at.document, at.span);
    }
    if let Some(fix) = &finding.fix {
        assert_can_apply(&finding.at.document, &fix.edits);
    }
    let message = finding.message();
    assert!(
        !message.contains(is_display_control),
        "{message:?} is not one plain line"
    );
}

fn check_requests(
    shared: &Shared,
    workspace: Option<&Workspace>,
    document: &Arc<Document>,
    report: &Report,
) {
    let scope = Scope {
        shared,
        workspace,
        document,
        external: None,
        neighbours: &[],
    };
    for lens in lenses::in_document(scope, || Arc::new(report.clone())) {
        assert_lies_in(document, lens.span);
    }
    for symbol in outline::symbols(scope, Vec::new()) {
        assert_lies_in(document, symbol.span);
    }
    let text = document.text();
    for step in 1..=OFFSETS_PER_DOCUMENT {
        let offset = text.floor_char_boundary(text.len() * step / OFFSETS_PER_DOCUMENT);
        check_requests_at(scope, offset, report);
    }
}

fn check_requests_at(scope: Scope, offset: usize, report: &Report) {
    if let Some((_, span)) = hover::at(scope, offset) {
        assert_lies_in(scope.document, span);
    }
    for item in completion::at(scope, offset, NOW) {
        assert_lies_in(scope.document, item.span);
    }
    if let Some((target, _)) = Target::at(scope, offset) {
        for at in navigation::definitions(scope, &target) {
            assert_lies_in(&at.document, at.span);
        }
        for at in navigation::references(scope, &target) {
            assert_lies_in(&at.document, at.span);
        }
    }
    for action in actions::at(scope, Span::at(offset), &report.findings) {
        match action.effect {
            actions::Effect::Edit(edits) => assert_can_apply(scope.document, &edits),
            actions::Effect::Run(_) => {}
        }
    }
}

fn assert_lies_in(document: &Document, span: Span) {
    assert!(
        document.text().get(span.range()).is_some(),
        "{span:?} is not in {document:?}"
    );
}

/// An editor refuses edits that overlap.
fn assert_can_apply(document: &Document, edits: &[Edit]) {
    let mut spans: Vec<Span> = edits.iter().map(|edit| edit.span).collect();
    spans.sort();
    for &span in &spans {
        assert_lies_in(document, span);
    }
    assert!(
        spans.is_sorted_by(|first, second| first.end <= second.start),
        "{edits:?} overlap"
    );
}

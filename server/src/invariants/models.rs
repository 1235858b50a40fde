//! The models of every kind of document, through the rules and what an editor asks.

use std::path::Path;
use std::sync::Arc;

use super::{TIME, files};
use crate::ide::target::Target;
use crate::ide::{Scope, actions, completion, hover, lenses, navigation, outline};
use crate::project::status::WorkspaceStatus;
use crate::rules::{self, Policy, Report};
use crate::text::{Edit, Span, steers_terminal};
use crate::workspace::{Document, ExternalInputs, File, Shared, Workspace};

const ROOT: &str = "/project/.devrites";
const PLACES_ASKED: usize = 4;

/// Checks the files of `input`: a name that starts with `/` lies in the root, any other in one workspace.
pub fn models(input: &str) {
    let (shared, workspace) = load(input);
    let policy = Policy::new(&shared, true);
    let report = rules::check_workspace(&shared, &workspace, &ExternalInputs::default(), &policy);
    for finding in report
        .findings
        .iter()
        .chain(&rules::check_shared(&shared, &policy).findings)
    {
        let places = finding
            .related
            .iter()
            .map(|(at, _)| at)
            .chain([&finding.at]);
        places.for_each(|at| lies_in(&at.document, at.span));
        finding
            .fix
            .iter()
            .for_each(|fix| can_apply(&finding.at.document, &fix.edits));
        assert!(
            !finding.message().contains(steers_terminal),
            "{:?} is not one plain line",
            finding.message()
        );
    }
    WorkspaceStatus::new(&shared, &workspace, &report, shared.active(), &|at| {
        Some(at.span)
    });
    for document in workspace.documents() {
        ask(
            Scope {
                shared: &shared,
                workspace: Some(&workspace),
                document,
                external: None,
                neighbours: &[],
            },
            &report,
        );
    }
    for document in shared.files.values().filter_map(File::document) {
        ask(
            Scope {
                shared: &shared,
                workspace: None,
                document,
                external: None,
                neighbours: &[],
            },
            &report,
        );
    }
}

fn load(input: &str) -> (Shared, Workspace) {
    let mut shared = Shared::empty(Path::new(ROOT));
    let mut workspace = Workspace::empty(&shared.workspace_folder("seed-swap"));
    shared.slugs = Arc::new([workspace.slug.clone()].into());
    for (name, text) in files(input).filter(|(name, _)| !name.contains("..")) {
        let (folder, name, files) = match name.strip_prefix('/') {
            Some(name) if Shared::reads(name) => (&shared.root, name, &mut shared.files),
            None if Workspace::reads(name) && !name.contains('/') => {
                (&workspace.folder, name, &mut workspace.files)
            }
            _ => continue,
        };
        files.insert(name.into(), File::read(folder.join(name), Ok(text.into())));
    }
    (shared, workspace)
}

fn ask(scope: Scope, report: &Report) {
    let (document, text) = (scope.document, scope.document.text());
    lenses::in_document(scope, || report.clone().into())
        .iter()
        .for_each(|lens| lies_in(document, lens.span));
    outline::symbols(scope, Vec::new())
        .iter()
        .for_each(|symbol| lies_in(document, symbol.span));
    for offset in
        (1..=PLACES_ASKED).map(|step| text.floor_char_boundary(text.len() * step / PLACES_ASKED))
    {
        hover::at(scope, offset)
            .iter()
            .for_each(|&(_, span)| lies_in(document, span));
        completion::at(scope, offset, TIME)
            .iter()
            .for_each(|item| lies_in(document, item.span));
        if let Some((target, _)) = Target::at(scope, offset) {
            let places = navigation::definitions(scope, &target)
                .into_iter()
                .chain(navigation::references(scope, &target));
            places.for_each(|at| lies_in(&at.document, at.span));
        }
        for action in actions::at(scope, Span::at(offset), &report.findings, TIME) {
            if let actions::Effect::Edit(edits) = action.effect {
                can_apply(document, &edits);
            }
        }
    }
}

fn lies_in(document: &Document, span: Span) {
    assert!(
        document.text().get(span.range()).is_some(),
        "{span:?} is not in {document:?}"
    );
}

/// An editor refuses edits that overlap.
fn can_apply(document: &Document, edits: &[Edit]) {
    let mut spans: Vec<Span> = edits.iter().map(|edit| edit.span).collect();
    spans.sort();
    spans.iter().for_each(|&span| lies_in(document, span));
    assert!(
        spans.is_sorted_by(|first, second| first.end <= second.start),
        "{edits:?} overlap"
    );
}

//! Relative links that lead nowhere. Only those that stay in the workspace, or in `specs/`, are judged.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Finding;
use super::catalog::BROKEN_LINK;
use crate::markdown::link_targets;
use crate::model::artifact::Artifact;
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::layout::{self, SPECS};
use crate::workspace::{Document, Entry, Shared, Workspace};

pub(super) fn check_workspace(workspace: &Workspace, findings: &mut Vec<Finding>) {
    // A known artifact may be linked before its phase has come.
    let is_judged =
        |path: &str| !workspace.files.contains_key(path) && Artifact::named(path).is_none();
    for document in workspace
        .documents()
        .filter(|document| layout::is_markdown(document.name()))
    {
        check(document, ".", &workspace.entries, is_judged, findings);
    }
}

pub(super) fn check_shared(shared: &Shared, findings: &mut Vec<Finding>) {
    let is_judged = |path: &str| {
        path.split_once('/').is_some_and(|(top, _)| top == SPECS)
            && !shared.files.contains_key(path)
    };
    for (capability, spec) in shared.specs() {
        check(
            spec.document,
            &format!("{SPECS}/{capability}"),
            &shared.entries,
            is_judged,
            findings,
        );
    }
}

fn check(
    document: &Arc<Document>,
    folder: &str,
    entries: &BTreeMap<String, Entry>,
    is_judged: impl Fn(&str) -> bool,
    findings: &mut Vec<Finding>,
) {
    let may_exist = |path: &str| {
        let mut folders_above = path
            .match_indices('/')
            .map(|(at, _)| entries.get(&path[..at]));
        entries.contains_key(path) || folders_above.any(|entry| entry == Some(&Entry::Unexplored))
    };
    for target in link_targets(document.text()) {
        let path = relative_path::of_link(target)
            .map(|path| relative_path::cleaned(&format!("{folder}/{path}")));
        if path.is_some_and(|path| {
            path != "."
                && !relative_path::may_escape(&path)
                && is_judged(&path)
                && !may_exist(&path)
        }) {
            let problem = format!(
                "the link leads to `{}`, which does not exist",
                excerpt(target)
            );
            findings.push(Finding::new(
                &BROKEN_LINK,
                document.at(target),
                problem,
                "correct the path, which starts from this file's folder",
            ));
        }
    }
}

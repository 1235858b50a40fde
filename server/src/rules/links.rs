//! Relative links that lead nowhere.
//!
//! Only links that stay in the workspace, or in `specs/`, are checked. Nothing else is listed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalog::BROKEN_LINK;
use super::context::RuleContext;
use super::finding::Finding;
use crate::model::artifact::Artifact;
use crate::model::relative_path;
use crate::text::excerpt;
use crate::workspace::layout::{self, SPECS};
use crate::workspace::{Document, Entry, Shared, Workspace};

pub(super) fn check_workspace(context: &RuleContext, findings: &mut Vec<Finding>) {
    for document in context.workspace.documents() {
        if !layout::is_markdown(document.name()) {
            continue;
        }
        for &target in document.link_targets() {
            if let Some(path) = linked_path(".", target)
                && is_missing_from_workspace(context.workspace, &path)
            {
                findings.push(broken_link(document, target));
            }
        }
    }
}

pub(super) fn check_shared(context: &RuleContext, findings: &mut Vec<Finding>) {
    for (capability, spec) in context.shared.specs() {
        let folder = format!("{SPECS}/{capability}");
        for &target in spec.document.link_targets() {
            if let Some(path) = linked_path(&folder, target)
                && is_missing_from_specs(context.shared, &path)
            {
                findings.push(broken_link(spec.document, target));
            }
        }
    }
}

/// The path that a link in `folder` leads to. None for a URL, or a path that leaves the tree.
fn linked_path(folder: &str, target: &str) -> Option<String> {
    let relative = relative_path::from_link_target(target)?;
    let path = relative_path::cleaned(&format!("{folder}/{relative}"));
    if path == "." || relative_path::may_escape(&path) {
        return None;
    }
    Some(path)
}

fn is_missing_from_workspace(workspace: &Workspace, path: &str) -> bool {
    // A spec may link to `plan.md` before the phase in which that file is written.
    if workspace.files.contains_key(path) || Artifact::named(path).is_some() {
        return false;
    }
    !may_exist(&workspace.entries, path)
}

fn is_missing_from_specs(shared: &Shared, path: &str) -> bool {
    let is_in_specs = path.split_once('/').is_some_and(|(top, _)| top == SPECS);
    is_in_specs && !shared.files.contains_key(path) && !may_exist(&shared.entries, path)
}

/// Whether `path` is listed, or lies below a folder whose contents are not known.
fn may_exist(entries: &BTreeMap<String, Entry>, path: &str) -> bool {
    if entries.contains_key(path) {
        return true;
    }
    path.match_indices('/')
        .any(|(end, _)| entries.get(&path[..end]) == Some(&Entry::Unexplored))
}

fn broken_link(document: &Arc<Document>, target: &str) -> Finding {
    let problem = format!(
        "the link leads to `{}`, which does not exist",
        excerpt(target)
    );
    let help = "correct the path, which starts from this file's folder";
    Finding::new(&BROKEN_LINK, document.at(target), problem, help)
}

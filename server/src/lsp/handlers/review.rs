//! `devrites/review`: what the agents have decided alone. This reads the disk, and must run in the
//! background.

use std::path::Path;

use lsp_types::{Command, Url};
use serde::Serialize;

use crate::disk::Worktrees;
use crate::ide::actions::{AGREE, CHANGE_ANSWER, Invocation};
use crate::lsp::snapshot::RootSnapshot;
use crate::lsp::to_proto;
use crate::project::review::Review;
use crate::text::one_line;
use crate::views::ReviewItem;
use crate::views::inbox::project_name;
use crate::workspace::layout::{project_holding, project_of};

/// Nobody goes through more in one sitting. As these are settled, the next ones come.
const MAX_ITEMS: usize = 200;

#[derive(Serialize)]
pub struct ReviewResult {
    items: Vec<ReviewEntry>,
    /// With those that are not listed.
    count: usize,
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct ReviewEntry {
    #[serde(flatten)]
    item: ReviewItem,
    /// The workspace, as the inbox calls it.
    name: String,
    /// What a row shows: the question, or the gist of an entry.
    title: String,
    /// The file in which it stands.
    uri: Url,
    agree: Command,
    change: Command,
}

pub fn review(roots: &[RootSnapshot]) -> ReviewResult {
    let path_of = |root: &RootSnapshot| root.project.shared.root.clone();
    let mut worktrees = Worktrees::default();
    worktrees.roots = roots.iter().map(path_of).collect();
    worktrees.own_root = roots.iter().find(|it| !it.in_other_worktree).map(path_of);
    let projects: Vec<&Path> = worktrees.roots.iter().map(|it| project_of(it)).collect();
    let review = Review::read_riskiest(&worktrees, None, MAX_ITEMS);
    let mut result = ReviewResult {
        items: Vec::new(),
        count: review.count,
        gaps: review.gaps,
    };
    for item in review.items {
        let project = project_holding(&item.folder);
        let Some(uri) = roots[0].converter.uri(&project.join(&item.path)) else {
            continue;
        };
        let name = match projects.len() {
            1 => item.slug.clone(),
            _ => format!("{}/{}", project_name(project, &projects), item.slug),
        };
        let gist = item.text.lines().next().unwrap_or_default();
        let [agree, change] = Invocation::for_review(item.kind, item.subject());
        result.items.push(ReviewEntry {
            name,
            title: one_line(item.question.as_deref().unwrap_or(gist)),
            agree: to_proto::command(AGREE.into(), agree, &uri),
            change: to_proto::command(CHANGE_ANSWER.into(), change, &uri),
            uri,
            item,
        });
    }
    result
}

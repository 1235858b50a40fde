//! Reading what the agents of all worktrees have decided alone, and what a question touches.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::copies::read_checkouts;
use crate::disk::{self, Worktrees};
use crate::model::artifact::{ASSUMPTIONS, DECISIONS, QUESTIONS, STATE};
use crate::views::copies::{Contents, Copies};
use crate::views::{Decision, InboxItem, Reference, ReviewItem};
use crate::workspace::Links;
use crate::workspace::layout::{self, WORK};

/// Of how many slugs the workspaces are read at a time.
const SLUGS_PER_BATCH: usize = 32;

#[derive(Default)]
pub struct Review {
    /// Riskiest first.
    pub items: Vec<ReviewItem>,
    /// With those beyond the limit.
    pub count: usize,
    /// A sentence on each file or worktree whose decisions are missing, since it cannot be read.
    pub gaps: Vec<String>,
}

impl Review {
    /// That of the workspaces called `slug`, or of all.
    pub fn read(worktrees: &Worktrees, slug: Option<&str>) -> Self {
        Self::read_riskiest(worktrees, slug, usize::MAX)
    }

    /// The same with no more than `limit` items. The others are let go as the reading goes on, so
    /// that a server need not hold the 80 MB that a thousand workspaces can have.
    pub fn read_riskiest(worktrees: &Worktrees, slug: Option<&str>, limit: usize) -> Self {
        let mut review = Self {
            gaps: worktrees.gaps(),
            ..Self::default()
        };
        let mut copies = Copies::default();
        let mut folders = Vec::new();
        for (root, checkout) in read_checkouts(worktrees) {
            copies.set_checkout(root, Some(checkout));
            folders.extend(disk::workspace_folders(&root.join(WORK)));
        }
        folders.retain(|folder| slug.is_none_or(|slug| layout::name_of(folder) == slug));
        // The copies of a workspace are judged together, so they must be in one batch.
        for batch in grouped_by_slug(folders).chunks(SLUGS_PER_BATCH) {
            review.add_workspaces(&batch.concat(), &mut copies);
            if review.items.len() > limit {
                ReviewItem::sort(&mut review.items);
                review.items.truncate(limit);
            }
        }
        ReviewItem::sort(&mut review.items);
        review
    }

    fn add_workspaces(&mut self, folders: &[PathBuf], copies: &mut Copies) {
        let read = |folder: &PathBuf| Self::read_workspace(folder);
        let parts: Vec<(Self, Contents)> = folders.par_iter().map(read).collect();
        let mut lists = Vec::new();
        for (folder, (part, contents)) in folders.iter().zip(parts) {
            copies.set_workspace(folder, Some(contents));
            lists.push(part.items);
            self.gaps.extend(part.gaps);
        }
        copies.compare();
        for (folder, mut items) in folders.iter().zip(lists) {
            if let Some(hidden) = copies.hidden_decisions(folder) {
                items.retain(|item| !hidden.contains(&item.key));
            }
            self.count += items.len();
            self.items.append(&mut items);
        }
    }

    fn read_workspace(folder: &Path) -> (Self, Contents) {
        let workspace = disk::load_for_context(folder);
        let mut decisions = Decision::list(&workspace);
        let contents = Contents::default().with_decisions(&workspace, &decisions);
        decisions.retain(|decision| !decision.is_settled);
        let mut part = Self {
            items: ReviewItem::list(&workspace, &decisions),
            ..Self::default()
        };
        let files =
            [STATE, QUESTIONS, DECISIONS, ASSUMPTIONS].map(|name| workspace.files.get(name));
        let [state, sources @ ..] = files;
        if state.is_none() && sources.iter().any(Option::is_some) && workspace.exists(None) {
            part.gaps.push(format!(
                "{} is absent, so the decisions of that workspace are not listed",
                folder.join(STATE).display()
            ));
        }
        let others = [
            workspace.unreadable.as_ref(),
            workspace.unreadable_journal.as_ref(),
        ];
        for file in files.into_iter().chain(others).flatten() {
            if let Some(error) = &file.read_error {
                part.gaps.push(format!("{} {error}", file.path().display()));
            }
        }
        (part, contents)
    }
}

/// The groups are in the order of their first folders.
fn grouped_by_slug(folders: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let mut groups: Vec<Vec<PathBuf>> = Vec::new();
    let mut index_of_slug = HashMap::new();
    for folder in folders {
        let slug = layout::name_of(&folder);
        let index = *index_of_slug.entry(slug).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(folder);
    }
    groups
}

/// `item` as it reads now, unless it has been settled or is gone.
pub fn read_item_again(item: &ReviewItem) -> Option<ReviewItem> {
    let (review, _) = Review::read_workspace(&item.folder);
    review.items.into_iter().find(|it| it.id == item.id)
}

/// For each of the `items` that is about a question, what that names and what names it.
pub fn read_contexts(items: &[InboxItem]) -> Vec<Option<Vec<Reference>>> {
    let mut ids_by_folder: BTreeMap<&Path, Vec<(usize, &str)>> = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        if let Some(question) = &item.question {
            let ids = ids_by_folder.entry(&item.folder).or_default();
            ids.push((index, &question.id));
        }
    }
    let read = |(folder, ids): (&Path, Vec<(usize, &str)>)| {
        let workspace = disk::load_for_context(folder);
        let links = Links::new(&workspace);
        Vec::from_iter(
            ids.into_iter()
                .map(|(index, id)| (index, Reference::around(&links, id))),
        )
    };
    let mut found: HashMap<usize, _> = ids_by_folder.into_par_iter().flat_map_iter(read).collect();
    (0..items.len()).map(|index| found.remove(&index)).collect()
}

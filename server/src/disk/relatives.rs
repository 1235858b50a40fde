//! Meeting a workspace's needs for facts about other workspaces.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{read_text, workspace_folders};
use crate::model::artifact::{STATE, is_slug};
use crate::model::definition::Index;
use crate::model::ids::Family;
use crate::model::{IdSet, State};
use crate::workspace::layout::{ARCHIVE, WORK};
use crate::workspace::{
    Ancestor, ChainEnd, Document, Lineage, MAX_CHAIN_LENGTH, Parsed, RequiredInputs,
};

/// The workspaces of one root as relatives of each other, each read at most once.
#[derive(Debug)]
pub struct Relatives {
    root: PathBuf,
    ancestors: Mutex<HashMap<String, Option<Arc<Ancestor>>>>,
    parents: OnceLock<HashSet<String>>,
}

impl Relatives {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            ancestors: Mutex::default(),
            parents: OnceLock::new(),
        }
    }

    /// Whether some other workspace names `slug` as its parent. The first call reads every cursor.
    pub fn is_continued(&self, slug: &str) -> bool {
        let parent_in = |folder: PathBuf| {
            let state = Document::new(folder.join(STATE), read_text(&folder.join(STATE))?.ok()?);
            parent_of(&state).filter(|parent| !folder.ends_with(parent) && !folder.is_symlink())
        };
        let folders = || {
            [WORK, ARCHIVE]
                .into_iter()
                .flat_map(|shelf| workspace_folders(&self.root.join(shelf)))
        };
        self.parents
            .get_or_init(|| folders().filter_map(parent_in).collect())
            .contains(slug)
    }

    pub(super) fn lineage(&self, needs: &RequiredInputs) -> Lineage {
        let mut ancestors = Vec::new();
        let mut seen = HashSet::from([needs.slug.clone()]);
        let mut next = needs.parent.clone();
        let end = loop {
            let Some(slug) = next else {
                break ChainEnd::First;
            };
            if !seen.insert(slug.clone()) {
                break ChainEnd::Cycle(slug);
            }
            if ancestors.len() == MAX_CHAIN_LENGTH {
                break ChainEnd::TooLong;
            }
            let Some(ancestor) = self.ancestor(&slug) else {
                break ChainEnd::Missing(slug);
            };
            next = ancestor.state.as_ref().and_then(parent_of);
            ancestors.push(ancestor);
        };
        Lineage { ancestors, end }
    }

    fn ancestor(&self, slug: &str) -> Option<Arc<Ancestor>> {
        self.ancestors
            .lock()
            .entry(slug.into())
            .or_insert_with(|| self.read_ancestor(slug).map(Arc::new))
            .clone()
    }

    fn read_ancestor(&self, slug: &str) -> Option<Ancestor> {
        let folders = [WORK, ARCHIVE].map(|shelf| self.root.join(shelf).join(slug));
        let real = folders
            .into_iter()
            .filter(|folder| is_slug(slug) && !folder.is_symlink());
        let mut found = real.filter_map(|folder| Some((read_text(&folder.join(STATE))?, folder)));
        let (text, folder) = found.next()?;
        let state = text
            .ok()
            .map(|text| Document::new(folder.join(STATE), text));
        let ids = read_ids(&folder);
        Some(Ancestor {
            slug: slug.into(),
            folder,
            state,
            ids,
            is_in_work_and_archive: found.next().is_some(),
        })
    }
}

/// The ids that the workspace in `folder` defines. Only they are kept, so a long sequence holds little memory.
fn read_ids(folder: &Path) -> IdSet {
    let mut ids = IdSet::default();
    let mut done = Vec::new();
    // No rule asks whether a question or a test is defined.
    let judged = Family::all().filter(|family| !matches!(family, Family::Question | Family::Test));
    for &name in judged.flat_map(Family::owners) {
        if done.contains(&name) {
            continue;
        }
        done.push(name);
        match read_text(&folder.join(name)) {
            None => {}
            Some(Ok(text)) => {
                for definition in Index::new(name, &text).definitions {
                    ids.insert(definition.id);
                }
            }
            Some(Err(_)) => {
                for family in Family::all().filter(|family| family.owners().contains(&name)) {
                    ids.insert_family(family);
                }
            }
        }
    }
    ids
}

fn parent_of(state: &Arc<Document>) -> Option<String> {
    Parsed::<State>::new(state)?
        .sequence_parent()
        .map(String::from)
}

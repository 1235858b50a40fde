//! Which workspaces are only copies of another. A project that commits `work/` has one in every
//! worktree, and no agent works in most of them. The shell and the server both ask here.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::inbox::InboxItem;
use super::kind::AttentionKind;
use super::review::{Decision, DecisionKey};
use crate::model::Phase;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::questions::Name;
use crate::text::hash_content;
use crate::workspace::{Workspace, layout};

/// A root, as one of the checkouts of its project.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkout {
    /// What it shares with its counterparts in the other worktrees.
    pub family: PathBuf,
    pub is_afk: bool,
    /// Whether it is the one that the user is in.
    pub is_own: bool,
    pub is_main: bool,
    /// The slugs in its `archive/`.
    pub archived: HashSet<String>,
}

impl Checkout {
    /// Of equal copies, the one whose checkout sorts first by this stands for all.
    pub const fn rank(&self) -> [bool; 3] {
        [!self.is_afk, !self.is_own, !self.is_main]
    }
}

/// As much of a workspace as it takes to compare it with its copies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// None if it cannot be read whole. It then equals no other.
    files: Option<u64>,
    /// By id. Ids repeat, so the number stands for the id, the time and the text together.
    questions: HashMap<String, u64>,
    closed: HashSet<u64>,
    /// When Git last changed files in its worktree.
    checked_out_at: Option<SystemTime>,
    /// What its agent has decided alone, and whether a person has settled each.
    decisions: HashMap<DecisionKey, bool>,
    is_done: bool,
}

impl Contents {
    /// `workspace` must have the files that `disk::load_for_inbox` reads.
    pub fn new(workspace: &Workspace, checked_out_at: Option<SystemTime>) -> Self {
        let mut contents = Self {
            checked_out_at,
            files: hash_files(workspace),
            ..Self::default()
        };
        for question in workspace.question_list().iter() {
            let (raised_at, text) = (question.text(Name::RaisedAt), question.text(Name::Question));
            let number = hash((question.id, raised_at, text));
            contents.questions.insert(question.id.into(), number);
            if question.outcome().is_some() {
                contents.closed.insert(number);
            }
        }
        contents
    }

    /// `decisions` are all those of `workspace`.
    pub fn with_decisions(mut self, workspace: &Workspace, decisions: &[Decision]) -> Self {
        self.decisions = decisions
            .iter()
            .map(|it| (it.key(), it.is_settled))
            .collect();
        self.is_done = workspace.phase() == Some(Phase::Done);
        self
    }
}

/// Copies are equal if the files that say where their agents stand are. Git may check a file out
/// with other line endings, so those play no part.
fn hash_files(workspace: &Workspace) -> Option<u64> {
    if workspace.unreadable.is_some() {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    for &name in [STATE, QUESTIONS]
        .iter()
        .chain(workspace.files_that_tell_a_stop())
    {
        if let Some(file) = workspace.files.get(name) {
            name.hash(&mut hasher);
            hash_content(file.document()?.text(), &mut hasher);
        }
    }
    for lost in workspace.lost_answers() {
        lost.question.id.hash(&mut hasher);
    }
    Some(hasher.finish())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What the other worktrees say of a workspace.
#[derive(Debug, Default, PartialEq)]
struct Verdict {
    /// An equal copy stands for it.
    is_duplicate: bool,
    is_archived_elsewhere: bool,
    /// The ids of its questions that are open here, and closed in another copy.
    closed_elsewhere: HashSet<String>,
    /// Its decisions that another copy shows, or has settled.
    hidden_decisions: HashSet<DecisionKey>,
}

/// What an item is in whichever worktree it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64);

/// Tell it what has changed, call [`Self::compare`], and then ask.
#[derive(Default)]
pub struct Copies {
    checkouts: HashMap<PathBuf, Checkout>,
    /// By slug, and then by folder. Most slugs have one, and a map keeps room for eleven.
    workspaces: HashMap<String, BTreeMap<PathBuf, Box<Contents>>>,
    verdicts: HashMap<PathBuf, Verdict>,
    changed_slugs: BTreeSet<String>,
    has_changed_checkout: bool,
}

impl Copies {
    /// None says that the root is gone.
    pub fn set_checkout(&mut self, root: &Path, checkout: Option<Checkout>) {
        self.has_changed_checkout |= self.checkouts.get(root) != checkout.as_ref();
        match checkout {
            Some(checkout) => self.checkouts.insert(root.into(), checkout),
            None => self.checkouts.remove(root),
        };
    }

    /// None says that the workspace is gone.
    pub fn set_workspace(&mut self, folder: &Path, contents: Option<Contents>) {
        let slug = layout::name_of(folder);
        let namesakes = self.workspaces.entry(slug.clone()).or_default();
        match contents {
            Some(contents) => drop(namesakes.insert(folder.into(), contents.into())),
            None => {
                namesakes.remove(folder);
                self.verdicts.remove(folder);
            }
        }
        if namesakes.is_empty() {
            self.workspaces.remove(&slug);
        }
        self.changed_slugs.insert(slug);
    }

    /// Compares what has changed. Gives the workspaces of which more or less is shown now.
    pub fn compare(&mut self) -> Vec<PathBuf> {
        if std::mem::take(&mut self.has_changed_checkout) {
            self.changed_slugs.extend(self.workspaces.keys().cloned());
        }
        let mut changed = Vec::new();
        for slug in std::mem::take(&mut self.changed_slugs) {
            for (folder, verdict) in self.judge(&slug) {
                if self.verdicts.remove(&folder).unwrap_or_default() != verdict {
                    changed.push(folder.clone());
                }
                if verdict != Verdict::default() {
                    self.verdicts.insert(folder, verdict);
                }
            }
        }
        changed
    }

    /// Whether the workspace in `folder` counts as one of its own.
    pub fn shows_workspace(&self, folder: &Path) -> bool {
        let verdict = self.verdicts.get(folder);
        verdict.is_none_or(|it| !it.is_duplicate && !it.is_archived_elsewhere)
    }

    /// Whether an item of the workspace in `folder` counts, if it is about the open question `id`.
    pub fn shows_question(&self, folder: &Path, id: Option<&str>) -> bool {
        let verdict = self.verdicts.get(folder).zip(id);
        self.shows_workspace(folder)
            && verdict.is_none_or(|(verdict, id)| !verdict.closed_elsewhere.contains(id))
    }

    pub fn shows(&self, item: &InboxItem) -> bool {
        // A host waits in one worktree, however much its files are like another's.
        item.kind == AttentionKind::Prompt
            || (self.shows_workspace(&item.folder) && !self.is_outdated(item))
    }

    /// The decisions of the workspace in `folder` that another copy shows, or has settled.
    pub fn hidden_decisions(&self, folder: &Path) -> Option<&HashSet<DecisionKey>> {
        Some(&self.verdicts.get(folder)?.hidden_decisions)
    }

    /// How many decisions are left to review, in all the workspaces.
    pub fn unreviewed_count(&self) -> usize {
        let mut count = 0;
        for (folder, contents) in self.workspaces.values().flatten() {
            let unsettled = contents.decisions.values().filter(|it| !**it).count();
            let hidden = self.hidden_decisions(folder).map_or(0, HashSet::len);
            count += unsettled.saturating_sub(hidden);
        }
        count
    }

    /// Whether `item` has been dealt with in another worktree.
    pub fn is_outdated(&self, item: &InboxItem) -> bool {
        let Some(verdict) = self.verdicts.get(&item.folder) else {
            return false;
        };
        // The journal shows that a lost answer was given here, so this is where it is missed.
        let is_closed = match &item.question {
            Some(question) if item.lost_answer().is_none() => {
                verdict.closed_elsewhere.contains(&question.id)
            }
            _ => false,
        };
        is_closed || verdict.is_archived_elsewhere
    }

    /// An item about a question is the same as long as the question is, and any other as long as
    /// the files are. None where we cannot tell.
    pub fn identity(&self, item: &InboxItem) -> Option<Identity> {
        let family = &self.checkout_of(&item.folder)?.family;
        let contents = self.contents_of(&item.folder)?;
        let subject = match &item.question {
            Some(question) => *contents.questions.get(&question.id)?,
            None => contents.files?,
        };
        // An agent may fall silent a second time without a change to those files.
        let since = item.since.filter(|_| !item.kind.is_in_files());
        Some(Identity(hash((
            family,
            &item.slug,
            subject,
            item.cause(),
            since,
        ))))
    }

    pub fn checked_out_at(&self, folder: &Path) -> Option<SystemTime> {
        self.contents_of(folder)?.checked_out_at
    }

    pub fn is_closed(&self, folder: &Path, id: &str) -> bool {
        self.contents_of(folder).is_some_and(|contents| {
            let question = contents.questions.get(id);
            question.is_some_and(|it| contents.closed.contains(it))
        })
    }

    fn checkout_of(&self, folder: &Path) -> Option<&Checkout> {
        self.checkouts.get(layout::root_of(folder)?)
    }

    fn contents_of(&self, folder: &Path) -> Option<&Contents> {
        Some(self.workspaces.get(&layout::name_of(folder))?.get(folder)?)
    }

    /// The verdict on each workspace that is called `slug`.
    fn judge(&self, slug: &str) -> Vec<(PathBuf, Verdict)> {
        let Some(namesakes) = self.workspaces.get(slug) else {
            return Vec::new();
        };
        // A slug that is in `work/` as well as in `archive/` has been taken for new work.
        let mut archiving_families = HashSet::new();
        for (root, checkout) in &self.checkouts {
            if checkout.archived.contains(slug)
                && !namesakes.contains_key(&root.join(layout::WORK).join(slug))
            {
                archiving_families.insert(&checkout.family);
            }
        }
        let mut copies = Vec::new();
        let mut closed: HashMap<&PathBuf, HashSet<u64>> = HashMap::new();
        for (folder, contents) in namesakes {
            if let Some(checkout) = self.checkout_of(folder) {
                let of_family = closed.entry(&checkout.family).or_default();
                of_family.extend(&contents.closed);
                copies.push((folder, contents, checkout));
            }
        }
        copies.sort_by_key(|(_, _, checkout)| checkout.rank());

        // What is settled in one copy is so in all. The others are shown by the first that has them.
        let mut taken_decisions = HashSet::new();
        let mut done_families = HashSet::new();
        for (_, contents, checkout) in &copies {
            let settled = contents
                .decisions
                .iter()
                .filter(|(_, is_settled)| **is_settled);
            taken_decisions.extend(settled.map(|(key, _)| (&checkout.family, *key)));
            if contents.is_done {
                done_families.insert(&checkout.family);
            }
        }

        let mut seen = HashSet::new();
        let mut verdicts = Vec::new();
        for (folder, contents, checkout) in copies {
            let family = &checkout.family;
            let mut verdict = Verdict::default();
            if archiving_families.contains(family) && !checkout.archived.contains(slug) {
                verdict.is_archived_elsewhere = true;
            } else if let Some(files) = contents.files {
                verdict.is_duplicate = !seen.insert((family, files));
            }
            let of_family = &closed[family];
            for (id, question) in &contents.questions {
                if !contents.closed.contains(question) && of_family.contains(question) {
                    verdict.closed_elsewhere.insert(id.clone());
                }
            }
            let is_too_late = verdict.is_archived_elsewhere || done_families.contains(family);
            for (&key, &is_settled) in &contents.decisions {
                if !is_settled && (is_too_late || !taken_decisions.insert((family, key))) {
                    verdict.hidden_decisions.insert(key);
                }
            }
            verdicts.push((folder.clone(), verdict));
        }
        verdicts
    }
}

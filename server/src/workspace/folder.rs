//! One workspace: the files of one feature.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Document, File, Kind, Parsed, ReadError, lanes, layout};
use crate::model::artifact::{EVIDENCE, QUESTIONS, SEAL, STATE};
use crate::model::journal::{Journal, JournalEntry, LostAnswer};
use crate::model::questions::{QuestionList, Questions};
use crate::model::records::{Record, file_of_record};
use crate::model::verdict::Verdict;
use crate::model::{Phase, State};

/// Something in a workspace's folder, at any depth.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Entry {
    /// A regular file directly in the workspace, with its size.
    File(u64),
    Other,
    /// A link, or a folder whose contents were not listed.
    Unexplored,
}

/// A folder of `work/` or `archive/`.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    pub folder: PathBuf,
    pub slug: String,
    /// The Markdown and batch files directly in the folder, by name.
    pub files: BTreeMap<String, File>,
    /// Everything in the folder, by its path from there.
    pub entries: Arc<BTreeMap<String, Entry>>,
    /// The folder itself, if it cannot be read.
    pub unreadable: Option<File>,
    /// Empty if there is none, or it cannot be read.
    pub journal: Arc<Journal>,
    pub unreadable_journal: Option<File>,
    /// The ids of questions that have left `questions.md`. Only an editor offers a new id, so these
    /// are read only for a workspace that has an open file.
    pub retired_ids: Arc<[String]>,
}

impl Workspace {
    pub fn empty(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            slug: layout::name_of(folder),
            ..Self::default()
        }
    }

    /// Whether a file of this name, directly in a workspace, is read.
    pub fn reads(name: &str) -> bool {
        (layout::is_markdown(name) || layout::is_batch(name)) && !name.starts_with('.')
    }

    /// Whether the folder is a workspace at all, if perhaps a broken one. What a lane such as
    /// `/rite-quick` leaves is none. No lane sets `ACTIVE`, so a folder named there has lost its state.
    pub fn exists(&self, active_slug: Option<&str>) -> bool {
        if self.unreadable.is_some() || self.files.contains_key(STATE) {
            return true;
        }
        if active_slug == Some(&self.slug) && !layout::is_archived(&self.folder) {
            return self.files.keys().any(|name| layout::is_markdown(name));
        }
        !lanes::explain(&self.files)
    }

    pub fn document(&self, name: &str) -> Option<&Arc<Document>> {
        self.files.get(name)?.document()
    }

    /// Each of the files with these `names` that exists and cannot be read, with the reason.
    pub fn read_errors<'a>(&self, names: &[&'a str]) -> Vec<(&'a str, &ReadError)> {
        let mut errors = Vec::new();
        if let Some(error) = self
            .unreadable
            .as_ref()
            .and_then(|it| it.read_error.as_ref())
        {
            errors.push(("the folder", error));
        }
        for &name in names {
            if let Some(error) = self.files.get(name).and_then(|it| it.read_error.as_ref()) {
                errors.push((name, error));
            }
        }
        errors
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.files.values().filter_map(File::document)
    }

    /// The document called `name`, if it can be read and is more than a stub.
    pub fn filled(&self, name: &str) -> Option<&Arc<Document>> {
        self.document(name).filter(|document| !document.is_stub())
    }

    pub fn parsed<'a, T: Kind<'a>>(&'a self, name: &str) -> Option<Parsed<'a, T>> {
        Parsed::new(self.document(name)?)
    }

    /// The disk's text of the file called `name`.
    pub fn saved(&self, name: &str) -> Option<&Arc<Document>> {
        self.files.get(name)?.saved()
    }

    pub fn state(&self) -> Option<Parsed<'_, State<'_>>> {
        self.parsed(STATE)
    }

    /// The phase that the writer meant.
    pub fn phase(&self) -> Option<Phase> {
        self.state()?.phase()
    }

    /// The verdict of `seal.md`.
    pub fn verdict(&self) -> Option<Verdict> {
        let (verdict, _) = Verdict::find(self.document(SEAL)?.scan())?;
        Some(verdict)
    }

    /// Whether the engine counts the slice `id` as built: it is ticked so in `state.md`, or has a
    /// checkpoint in `evidence.md`.
    pub fn is_built(&self, id: &str) -> bool {
        self.document(STATE)
            .is_some_and(|state| state.slice_ticks().built.contains(id))
            || self
                .document(EVIDENCE)
                .is_some_and(|evidence| evidence.checkpoints().contains(id))
    }

    pub fn questions(&self) -> Option<Parsed<'_, Questions<'_>>> {
        self.parsed(QUESTIONS)
    }

    /// The answers of a person that `questions.md` has lost on disk. An unsaved edit loses none.
    pub fn lost_answers(&self) -> Vec<LostAnswer<'_>> {
        let mut lost = self.journal.lost_answers(self.question_list());
        if !lost.is_empty()
            && let Some(file) = self.files.get(QUESTIONS)
            && file.base().is_some()
        {
            let state = self.state().map(|state| state.model);
            let saved = match file.saved().and_then(Parsed::<Questions>::new) {
                Some(saved) => saved.model.question_list(state),
                None => QuestionList::default(),
            };
            let on_disk = self.journal.lost_answers(saved);
            let ids: HashSet<&str> = on_disk.iter().map(|it| it.question.id).collect();
            lost.retain(|answer| ids.contains(answer.question.id));
        }
        lost
    }

    /// The [lost answer](Self::lost_answers) of each question that has one.
    pub fn earlier_answers(&self) -> HashMap<&str, &JournalEntry> {
        let mut by_id = HashMap::new();
        for lost in self.lost_answers() {
            by_id.insert(lost.question.id, lost.entry);
        }
        by_id
    }

    /// The entry `id` of `decisions.md` or `assumptions.md`.
    pub fn record(&self, id: &str) -> Option<&Record<'_>> {
        let records = self.document(file_of_record(id)?)?.records();
        records.iter().find(|record| record.id == id)
    }

    /// The id for a question that is raised at the time `now`.
    pub fn next_question_id(&self, now: &str) -> String {
        self.question_list().next_id(now, &self.retired_ids)
    }

    pub fn question_list(&self) -> QuestionList<'_> {
        let Some(questions) = self.questions() else {
            return QuestionList::default();
        };
        let state = self.state().map(|state| state.model);
        questions.model.question_list(state)
    }
}

//! Watching folders, with the system's events while they work and by polling once they do not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher,
    RecursiveMode, Watcher as _,
};

use super::merge::{self, Folders};
use crate::disk::turns::TurnNotes;
use crate::disk::waiting::Deadline;
use crate::disk::write::lock::LOCK_FILE;
use crate::disk::write::staged::is_staged;
use crate::workspace::layout;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How long changes are held back for a staged file, which a killed writer may have left.
const RENAME_WAIT: Duration = Duration::from_secs(1);

/// What the watcher saw.
#[derive(Debug)]
pub enum Change {
    /// Something happened at or under this path.
    At(PathBuf),
    /// A writer has made this file, and is about to rename it over another.
    Staged(PathBuf),
    /// The hook has noted whose turn it is in this workspace, which may be of any project.
    Turn(PathBuf),
    /// Events were lost, so anything may have changed.
    Unknown,
    /// The system cannot watch any more, for this reason.
    Failed(String),
}

type Listener = Arc<dyn Fn(Change) + Send + Sync>;

/// Watches a set of folders. Setting it up walks them, so keep that off the main thread.
pub struct Watcher {
    backend: Option<Box<dyn notify::Watcher + Send>>,
    listener: Listener,
    is_polling: bool,
    folders: Folders,
    /// None where each folder has a watch of its own.
    merged: Option<MergedWatches>,
    /// The folder of the hook's notes, once it is watched.
    notes: Arc<OnceLock<PathBuf>>,
}

#[derive(Default)]
struct MergedWatches {
    in_place: Folders,
    /// The folders that were asked for since those watches were made.
    renewed: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new(listener: impl Fn(Change) + Send + Sync + 'static) -> Self {
        Self {
            backend: None,
            listener: Arc::new(listener),
            is_polling: false,
            folders: Folders::new(),
            merged: merge::IS_WORTHWHILE.then(MergedWatches::default),
            notes: Arc::default(),
        }
    }

    /// Watches `folder`, and if it is `deep`, all below it. Asking again renews a folder that was
    /// replaced.
    pub fn watch(&mut self, folder: &Path, deep: bool) {
        let mode = if deep {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        self.folders.insert(folder.into(), mode);
        match &mut self.merged {
            Some(merged) => drop(merged.renewed.insert(folder.into())),
            None => self.add(folder, mode),
        }
    }

    /// Watches the hook's notes too. The user may delete them at any time, which is reported as
    /// [`Change::Unknown`]: then call this again.
    pub fn watch_turns(&mut self) {
        if let Some(folder) = TurnNotes::open().and_then(|notes| notes.make_folder()) {
            self.notes.get_or_init(|| folder.clone());
            self.watch(&folder, false);
        }
    }

    pub fn unwatch(&mut self, folder: &Path) {
        self.folders.remove(folder);
        if self.merged.is_none() {
            self.remove(folder);
        }
    }

    /// Call this after a series of [`Self::watch`] and [`Self::unwatch`], to put them in force.
    pub fn commit(&mut self) {
        let Some(before) = self.merged.take() else {
            return;
        };
        let in_place = merge::merged(&self.folders);
        // The new watches come first, so that no folder goes unwatched in between.
        for (folder, &mode) in &in_place {
            if before.in_place.get(folder) != Some(&mode) || before.renewed.contains(folder) {
                self.add(folder, mode);
            }
        }
        for folder in before.in_place.keys() {
            if !in_place.contains_key(folder) {
                self.remove(folder);
            }
        }
        self.merged = Some(MergedWatches {
            in_place,
            renewed: BTreeSet::new(),
        });
    }

    /// False for a change that only a merged watch reports, such as one in `node_modules`.
    pub fn was_asked_for(&self, path: &Path) -> bool {
        self.merged.is_none() || merge::is_wanted(&self.folders, path)
    }

    /// Waits until each folder that was reported as new is watched. A write into it before that
    /// sends no event.
    pub fn catch_up(&mut self) {
        if let Some(backend) = &mut self.backend
            && !self.is_polling
        {
            // This call is made only to wait. The backend's thread answers it after it has dealt
            // with the events before it, and so after it has added the watches for new folders.
            backend.configure(Config::default()).ok();
        }
    }

    pub fn is_polling(&self) -> bool {
        self.is_polling
    }

    /// Polls from now on.
    pub fn fall_back_to_polling(&mut self) {
        self.is_polling = true;
        self.backend = None;
        // To poll a merged watch would be to walk the whole project.
        self.merged = None;
        for (folder, mode) in self.folders.clone() {
            self.watch(&folder, mode == RecursiveMode::Recursive);
        }
    }

    fn add(&mut self, folder: &Path, mode: RecursiveMode) {
        if let Err(error) = self.try_add(folder, mode) {
            report(&self.listener, &error, self.is_polling);
        }
    }

    fn remove(&mut self, folder: &Path) {
        if let Some(backend) = &mut self.backend {
            // The watch of a folder that was deleted has ended by itself.
            backend.unwatch(folder).ok();
        }
    }

    fn try_add(&mut self, folder: &Path, mode: RecursiveMode) -> notify::Result<()> {
        #[cfg(feature = "test-seams")]
        if !self.is_polling && std::env::var_os("DEVRITES_TEST_NO_WATCHES").is_some() {
            return Err(notify::Error::new(ErrorKind::MaxFilesWatch));
        }
        let backend = match self.backend.take() {
            Some(backend) => backend,
            None => self.start()?,
        };
        self.backend.insert(backend).watch(folder, mode)
    }

    fn start(&self) -> notify::Result<Box<dyn notify::Watcher + Send>> {
        // Without the mask, our own reads would come back as events.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let listener = self.listener.clone();
        let is_polling = self.is_polling;
        let notes = self.notes.clone();
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => listener(Change::Unknown),
            Ok(event) => {
                for path in event.paths {
                    let change = match notes.get() {
                        Some(notes) if path.starts_with(notes) => change_of_note(&path, event.kind),
                        _ => change_at(path, event.kind),
                    };
                    if let Some(change) = change {
                        listener(change);
                    }
                }
            }
            Err(error) => report(&listener, &error, is_polling),
        };
        if is_polling {
            let config = config.with_poll_interval(POLL_INTERVAL);
            Ok(Box::new(PollWatcher::new(handler, config)?))
        } else {
            Ok(Box::new(RecommendedWatcher::new(handler, config)?))
        }
    }
}

/// None for a note that is still being written under another name, and for a mere change of their
/// folder's time.
fn change_of_note(path: &Path, kind: EventKind) -> Option<Change> {
    let is_folder_touched = path.is_dir() && !kind.is_remove();
    if is_folder_touched || layout::name_of(path).starts_with('.') {
        return None;
    }
    Some(TurnNotes::workspace_of(path).map_or(Change::Unknown, Change::Turn))
}

/// None for an event that only announces a write. On Windows the engine cannot rename a file over
/// one that we are reading, and it does not try again, so we must not read just then.
fn change_at(path: PathBuf, kind: EventKind) -> Option<Change> {
    // Windows says that a folder is modified whenever a file in it comes or goes.
    if kind == EventKind::Modify(ModifyKind::Any) && path.is_dir() {
        return None;
    }
    if layout::root_of(&path).is_some() {
        let name = layout::name_of(&path);
        if name == LOCK_FILE {
            return None;
        }
        if is_staged(&name) {
            return Some(Change::Staged(path));
        }
    }
    Some(Change::At(path))
}

/// Waits, though not for long, until the `staged` files are gone. Between the two renames of a
/// resolve, the question is closed while the pause still names it.
pub fn wait_for_renames(staged: BTreeSet<PathBuf>) {
    let deadline = Deadline::after(RENAME_WAIT);
    for path in staged {
        while path.symlink_metadata().is_ok() && !deadline.has_passed() {
            Deadline::pause();
        }
    }
}

/// Tells the listener if `error` means that the system cannot watch any more. A folder that is gone
/// or forbidden does not mean that, and the loader reports it when it reads the folder.
fn report(listener: &Listener, error: &notify::Error, is_polling: bool) {
    use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    let is_local = match &error.kind {
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        kind => matches!(kind, ErrorKind::PathNotFound | ErrorKind::WatchNotFound),
    };
    if !is_local && !is_polling {
        listener(Change::Failed(error.to_string()));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn one_merged_watch_follows_a_folder_that_is_moved_away_and_back() {
        let project = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(&project).unwrap();
        let (root, src, moved) = (top.join(".devrites"), top.join("src"), top.join("moved"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&src).unwrap();
        let (sender, changes) = mpsc::channel();
        let mut watcher = Watcher::new(move |change| drop(sender.send(change)));
        watcher.merged = Some(MergedWatches::default());
        watcher.watch(&top, false);
        watcher.watch(&src, false);
        watcher.watch(&root, true);
        watcher.commit();
        assert!(!watcher.merged.as_ref().unwrap().in_place.contains_key(&src));

        let mut hears = |path: &Path| loop {
            let change = changes.recv_timeout(Duration::from_secs(60)).unwrap();
            if matches!(change, Change::At(changed) if changed == path) {
                watcher.catch_up();
                return watcher.was_asked_for(path);
            }
        };
        let written = |path: PathBuf| {
            fs::write(&path, "x\n").unwrap();
            path
        };
        assert!(hears(&written(src.join("a.rs"))));
        fs::rename(&src, &moved).unwrap();
        assert!(hears(&src));
        assert!(hears(&moved));
        fs::rename(&moved, &src).unwrap();
        // Events come in order, so this one shows that the move has been dealt with.
        assert!(hears(&written(root.join("ACTIVE"))));
        assert!(hears(&written(src.join("b.rs"))));
    }
}

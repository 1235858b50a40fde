//! Watching folders, with the system's events while they work and by polling once they do not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{
    Config, ErrorKind, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// What the watcher saw.
#[derive(Debug)]
pub enum Change {
    /// Something happened at or under this path.
    At(PathBuf),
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
    folders: BTreeMap<PathBuf, RecursiveMode>,
}

impl Watcher {
    pub fn new(listener: impl Fn(Change) + Send + Sync + 'static) -> Self {
        Self {
            backend: None,
            listener: Arc::new(listener),
            is_polling: false,
            folders: BTreeMap::new(),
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
        if let Err(error) = self.add(folder, mode) {
            report(&self.listener, &error, self.is_polling);
        }
    }

    pub fn unwatch(&mut self, folder: &Path) {
        self.folders.remove(folder);
        if let Some(backend) = &mut self.backend {
            // The watch of a folder that was deleted has ended by itself.
            backend.unwatch(folder).ok();
        }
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
        for (folder, mode) in self.folders.clone() {
            self.watch(&folder, mode == RecursiveMode::Recursive);
        }
    }

    fn add(&mut self, folder: &Path, mode: RecursiveMode) -> notify::Result<()> {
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
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => listener(Change::Unknown),
            Ok(event) => {
                for path in event.paths {
                    listener(Change::At(path));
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

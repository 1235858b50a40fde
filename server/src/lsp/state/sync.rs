//! How a buffer stands to its file on disk.
//!
//! Three texts decide it: the buffer's, the disk's, and the *base*, at which the two last agreed.
//!
//! | Buffer equals disk | Buffer equals base | Disk equals base | State        |
//! |--------------------|--------------------|------------------|--------------|
//! | yes                |                    |                  | `Clean`      |
//! | no                 | yes                | no               | `Outdated`   |
//! | no                 | no                 | yes              | `Dirty`      |
//! | no                 | no                 | no               | `Conflicted` |
//!
//! So these are the transitions:
//!
//! | From         | An edit      | An undo to the base | A write by another | A save or a reload |
//! |--------------|--------------|---------------------|--------------------|--------------------|
//! | `Clean`      | `Dirty`      |                     | `Outdated`         | `Clean`            |
//! | `Outdated`   | `Conflicted` |                     | `Outdated`         | `Clean`            |
//! | `Dirty`      | `Dirty`      | `Clean`             | `Conflicted`       | `Clean`            |
//! | `Conflicted` | `Conflicted` | `Outdated`          | `Conflicted`       | `Clean`            |
//!
//! The hard part is the base. We hear of edits at once and of writes later, so the two may have
//! agreed at a moment that we never saw. A few recent versions of each are kept to find that out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ropey::Rope;

use crate::lsp::summary::fingerprint;
use crate::text::same_content;
use crate::workspace::Document;

const MAX_VERSIONS: usize = 16;
/// How long an editor may take from reading a file to telling us that it is open.
const MAX_OPENING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskSync {
    Clean,
    /// The disk has moved on, and the buffer holds nothing of the user's.
    Outdated,
    /// The buffer has unsaved edits.
    Dirty,
    /// Both, so that saving would erase what another has written.
    Conflicted,
}

impl DiskSync {
    pub const fn has_unsaved_edits(self) -> bool {
        matches!(self, Self::Dirty | Self::Conflicted)
    }
}

/// How we know the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseOrigin {
    /// We saw both the buffer and the disk with this text.
    Seen,
    /// The file was written just as it was opened, so the opened text is taken for its earlier one.
    GuessedFromBuffer,
    /// The buffer came with unsaved edits, as after a window reload. They are taken to start from
    /// the text that the disk had then.
    GuessedFromDisk,
}

/// What is known when a file is opened.
#[derive(Clone, Debug)]
pub struct Opening {
    pub document: Option<Arc<Document>>,
    pub time: SystemTime,
    pub server_start: SystemTime,
    /// The fingerprints of the files around it as they were last read, and as before that.
    pub last_read: Vec<u64>,
    pub read_before: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct SyncTracker {
    state: DiskSync,
    base: Option<(Arc<Document>, BaseOrigin)>,
    /// None if the file is absent or cannot be read.
    disk: Option<Arc<Document>>,
    has_disk_left_base: bool,
    /// The versions of the buffer since the base, oldest first and without the present one.
    past_buffers: VecDeque<Rope>,
    /// How many of the newest of those have not been compared with the disk's versions.
    uncompared: usize,
    is_up_to_date: bool,
    /// The versions that the disk has had since the base, without the present one.
    past_disks: VecDeque<Arc<Document>>,
    /// Until the disk is first read.
    opening: Option<Opening>,
    modified: Option<SystemTime>,
    is_read: bool,
    /// The text that the editor has saved, until the disk is next read.
    saved: Option<Arc<Document>>,
    /// The same for a text that a command has taken in.
    recorded: Option<Arc<Document>>,
    last_saved: Option<Arc<Document>>,
    /// The bases that reloads have replaced since the last save, oldest first. An undo may go back
    /// to any of them.
    earlier_bases: VecDeque<Arc<str>>,
}

impl SyncTracker {
    pub fn new(opening: Opening) -> Self {
        Self {
            state: DiskSync::Dirty,
            base: None,
            disk: None,
            has_disk_left_base: false,
            past_buffers: VecDeque::new(),
            uncompared: 0,
            is_up_to_date: false,
            past_disks: VecDeque::new(),
            opening: Some(opening),
            modified: None,
            is_read: false,
            saved: None,
            recorded: None,
            last_saved: None,
            earlier_bases: VecDeque::new(),
        }
    }

    /// The state as of the last [`Self::update`].
    pub fn state(&self) -> DiskSync {
        self.state
    }

    pub fn base(&self) -> Option<&Arc<Document>> {
        self.base.as_ref().map(|(base, _)| base)
    }

    /// The texts from which the buffer's edits may have started, the likeliest first. A base that is
    /// only guessed is none: what the buffer lacks of it may never have been there.
    pub fn merge_bases(&self) -> Vec<&str> {
        let mut bases = Vec::new();
        if let Some((base, BaseOrigin::Seen)) = &self.base {
            bases.push(base.text());
        }
        bases.extend(self.earlier_bases.iter().rev().map(|text| &**text));
        bases
    }

    /// Takes over the bases of the buffer that this one replaces.
    pub fn inherit_bases(&mut self, closed: Self) {
        self.earlier_bases = closed.earlier_bases;
        if let Some((base, BaseOrigin::Seen)) = closed.base {
            push_recent(&mut self.earlier_bases, base.text().into());
        }
    }

    pub fn last_saved(&self) -> Option<&Arc<Document>> {
        self.last_saved.as_ref()
    }

    pub fn base_origin(&self) -> Option<BaseOrigin> {
        self.base.as_ref().map(|&(_, origin)| origin)
    }

    pub fn disk(&self) -> Option<&Arc<Document>> {
        self.disk.as_ref()
    }

    /// Whether the disk has been read since the file was opened.
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    /// Notes that the buffer no longer has the text `before`.
    pub fn note_edit(&mut self, before: Rope) {
        push_recent(&mut self.past_buffers, before);
        if !self.is_up_to_date {
            self.uncompared += 1;
        }
        self.is_up_to_date = false;
    }

    /// The saved text becomes the base only once the disk is read again. Beside our older copy of
    /// the file, the buffer would look outdated.
    pub fn note_save(&mut self, text: Arc<Document>) {
        self.last_saved = Some(text.clone());
        self.saved = Some(text);
    }

    /// Notes that the disk holds all that the buffer has in `text`, as after a resolve.
    pub fn note_recorded(&mut self, text: Arc<Document>) {
        self.recorded = Some(text);
    }

    /// Notes when the file was last written, as it is read for the first time.
    pub fn note_first_read(&mut self, modified: Option<SystemTime>) {
        self.is_read = true;
        self.modified = modified;
    }

    pub fn note_read(&mut self, disk: Option<Arc<Document>>) {
        if disk != self.disk {
            // An editor that saves in place leaves the file empty for a moment.
            if let Some(before) = self
                .disk
                .take()
                .filter(|before| !before.text().is_empty() && self.has_disk_left_base)
            {
                push_recent(&mut self.past_disks, before);
            }
            // The file was absent when it was opened, so the buffer started from nothing.
            if self.base.is_none()
                && self.opening.is_none()
                && let Some(created) = &disk
            {
                let empty = Document::new(created.path().into(), String::new());
                self.base = Some((empty, BaseOrigin::Seen));
            }
            self.disk = disk;
            self.uncompared = self.past_buffers.len();
            self.note_new_base_or_disk();
        }
        if let Some(recorded) = self.recorded.take() {
            self.set_base(recorded, BaseOrigin::Seen);
        }
        if let Some(saved) = self.saved.take() {
            self.set_base(saved, BaseOrigin::Seen);
            // To take back what one has saved is an edit like any other.
            self.earlier_bases.clear();
        }
    }

    /// Works out the state. `buffer` is its present text, unless that is far over the size limit.
    pub fn update(&mut self, buffer: Option<&Arc<Document>>) {
        if self.is_up_to_date || !self.is_read {
            return;
        }
        if let Some(opening) = self.opening.take()
            && self.base.is_none()
        {
            self.base = self.first_base(&opening);
            // A buffer that comes with edits started from an inherited base only if it is just that.
            if self.base_origin() != Some(BaseOrigin::Seen) {
                let opened = opening.document.as_ref().map_or("", |it| it.text());
                self.earlier_bases.retain(|base| same_content(base, opened));
            }
            self.note_new_base_or_disk();
        }
        self.state = match buffer {
            Some(buffer) => self.compare(buffer),
            None => DiskSync::Dirty,
        };
        self.uncompared = 0;
        self.is_up_to_date = true;
    }

    fn compare(&mut self, buffer: &Arc<Document>) -> DiskSync {
        let equals_buffer = |other: &Arc<Document>| same_content(other.text(), buffer.text());
        if let Some(disk) = self.disk.clone().filter(equals_buffer) {
            self.set_base(disk, BaseOrigin::Seen);
            self.past_buffers.clear();
            self.past_disks.clear();
            return DiskSync::Clean;
        }
        self.find_unseen_agreement(buffer);
        if self.has_disk_left_base && self.base().is_some_and(equals_buffer) {
            return DiskSync::Outdated;
        }
        // An editor that saves in place leaves the file empty for a moment.
        let is_disk_settled = self
            .disk
            .as_ref()
            .is_some_and(|disk| !disk.text().is_empty());
        if self.has_disk_left_base && is_disk_settled {
            DiskSync::Conflicted
        } else {
            DiskSync::Dirty
        }
    }

    /// Makes a base of the newest version of the buffer that the disk has had too.
    fn find_unseen_agreement(&mut self, buffer: &Arc<Document>) {
        if let Some(index) = self
            .past_disks
            .iter()
            .rposition(|disk| same_content(disk.text(), buffer.text()))
        {
            self.set_base(self.past_disks[index].clone(), BaseOrigin::Seen);
            self.past_disks.drain(..=index);
            self.past_buffers.clear();
            return;
        }
        for index in (0..self.past_buffers.len()).rev().take(self.uncompared) {
            let text = self.past_buffers[index].to_string();
            let mut disks = self.past_disks.iter().chain(&self.disk);
            if let Some(agreed) = disks
                .rfind(|disk| same_content(disk.text(), &text))
                .cloned()
            {
                self.set_base(agreed, BaseOrigin::Seen);
                self.past_buffers.drain(..=index);
                return;
            }
        }
    }

    /// The base of a buffer whose file has just been read for the first time.
    fn first_base(&self, opening: &Opening) -> Option<(Arc<Document>, BaseOrigin)> {
        let from_disk = self
            .disk
            .clone()
            .map(|disk| (disk, BaseOrigin::GuessedFromDisk));
        let Some(opened) = opening.document.clone() else {
            return from_disk;
        };
        let is_on_disk = self
            .disk
            .as_ref()
            .is_some_and(|disk| same_content(disk.text(), opened.text()));
        if is_on_disk {
            return self.disk.clone().map(|disk| (disk, BaseOrigin::Seen));
        }
        let opened_print = fingerprint(&opened);
        if opening.last_read.contains(&opened_print) {
            return Some((opened, BaseOrigin::Seen));
        }
        let is_just_written = self.modified.is_some_and(|modified| {
            modified > opening.server_start && modified + MAX_OPENING_TIME >= opening.time
        });
        let is_news = self
            .disk
            .as_ref()
            .is_some_and(|disk| !opening.last_read.contains(&fingerprint(disk)));
        // Even an earlier text of the disk is only a guess: Neovim closes and opens a file on
        // undoing a reload, and that text is then the user's edit.
        if is_just_written && (is_news || opening.read_before.contains(&opened_print)) {
            return Some((opened, BaseOrigin::GuessedFromBuffer));
        }
        from_disk
    }

    fn set_base(&mut self, text: Arc<Document>, origin: BaseOrigin) {
        if let Some((old, BaseOrigin::Seen)) = &self.base
            && !same_content(old.text(), text.text())
        {
            push_recent(&mut self.earlier_bases, old.text().into());
        }
        self.base = Some((text, origin));
        self.note_new_base_or_disk();
    }

    fn note_new_base_or_disk(&mut self) {
        self.has_disk_left_base = match (self.base(), &self.disk) {
            (Some(base), Some(disk)) => {
                !Arc::ptr_eq(base, disk) && !same_content(base.text(), disk.text())
            }
            (Some(_), None) => true,
            (None, _) => false,
        };
        self.is_up_to_date = false;
    }
}

fn push_recent<T>(versions: &mut VecDeque<T>, version: T) {
    if versions.len() == MAX_VERSIONS {
        versions.pop_front();
    }
    versions.push_back(version);
}

//! Files that are checked in the place of the disk's: proposed text, and what could not be checked.

use std::path::Path;
use std::sync::Arc;

use crate::model::artifact::{MAX_FILE_BYTES, STATE};
use crate::text::line_number;
use crate::workspace::layout::ACTIVE;
use crate::workspace::{Document, File, ReadError, Shared, Workspace};

/// The file as it would be if `proposed` were saved. `base` is the text from which the edits
/// started.
pub fn proposed_file(
    on_disk: Option<&File>,
    proposed: Arc<Document>,
    base: Option<Arc<Document>>,
) -> File {
    let error = read_error(proposed.text());
    let mut file = File::edited(on_disk, proposed, base);
    if error.is_some() {
        file.read_error = error;
    }
    file
}

/// Why a file with this text could not be read from the disk.
fn read_error(text: &str) -> Option<ReadError> {
    if text.len() > MAX_FILE_BYTES {
        return Some(ReadError::TooLarge);
    }
    let nul = memchr::memchr(0, text.as_bytes())?;
    let line = line_number(text, &text[nul..]);
    Some(ReadError::Nul { line })
}

/// A workspace on which this program has failed. It is reported as unreadable, and so never as
/// clean.
pub fn failed_workspace(folder: &Path) -> Workspace {
    let mut workspace = Workspace::empty(folder);
    let file = failed_file(&folder.join(STATE));
    workspace.files.insert(STATE.into(), file);
    workspace
}

/// The same for the shared files of `root`.
pub fn failed_shared(root: &Path) -> Shared {
    let mut shared = Shared::empty(root);
    let file = failed_file(&root.join(ACTIVE));
    shared.files.insert(ACTIVE.into(), file);
    shared
}

fn failed_file(path: &Path) -> File {
    let cause = "devrites-lsp has failed on this folder, and its log says where";
    File::read(path.into(), Err(ReadError::Io(cause.into())))
}

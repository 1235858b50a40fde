//! Laying the open buffers over the files that were read from the disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::documents::OpenDocument;
use super::sync::DiskSync;
use crate::lsp::scope::CheckScope;
use crate::project::proposed_file;
use crate::workspace::{File, ReadError, Shared, Workspace, layout};

/// The buffers whose file has changed on disk.
#[derive(Default)]
pub struct StaleBuffers {
    pub outdated: Vec<PathBuf>,
    /// The disk's version of each.
    pub conflicted: Vec<File>,
}

/// The name under which the scope of `open` has its file. None for a file that is not read, such as
/// one in a subfolder.
pub fn file_name(open: &OpenDocument) -> Option<String> {
    let name = layout::relative(&open.address.path, open.scope.folder());
    let is_read = match open.scope {
        CheckScope::Shared(_) => Shared::reads(&name),
        CheckScope::Workspace(_) => Workspace::reads(&name) && !name.contains('/'),
    };
    is_read.then_some(name)
}

/// Puts the text of each of `buffers` that has unsaved edits in the place of its file.
pub fn lay_over(files: &mut BTreeMap<String, File>, buffers: &[&OpenDocument]) -> StaleBuffers {
    let mut stale = StaleBuffers::default();
    for open in buffers {
        let Some(name) = file_name(open) else {
            continue;
        };
        let on_disk = files.get(&name);
        // An editor shows a Latin-1 file as if it were sound, but the engine still cannot read it.
        if on_disk.is_some_and(|file| file.read_error.is_some()) {
            continue;
        }
        let state = open.sync.state();
        match on_disk {
            Some(_) if state == DiskSync::Outdated => {
                stale.outdated.push(open.address.path.clone())
            }
            Some(file) if state == DiskSync::Conflicted => stale.conflicted.push(file.clone()),
            _ => {}
        }
        let Some(document) = open.document() else {
            files.insert(
                name,
                File::read(open.address.path.clone(), Err(ReadError::TooLarge)),
            );
            continue;
        };
        if state.has_unsaved_edits() {
            let file = proposed_file(on_disk, document.clone(), open.sync.base().cloned());
            files.insert(name, file);
        }
    }
    stale
}

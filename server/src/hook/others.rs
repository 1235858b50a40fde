//! Changes that are no edit of the agent's: a workspace that only moves, and what a person has
//! decided while a command ran.

use std::path::Path;

use super::snapshot::Snapshot;
use crate::disk;
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::journal::JOURNAL;
use crate::resolve::{self, Context, Request, Texts};
use crate::workspace::layout::{self, ARCHIVE, WORK};
use crate::workspace::{File, Workspace};

/// Each answer is one more pass over the two files.
const MAX_REPLAYED_ANSWERS: usize = 100;

/// Whether the workspace has only come to this folder or gone from it, as when it is renamed or
/// archived. `earlier` has the other folders as they were.
pub fn has_moved(before: &Workspace, after: &Workspace, earlier: &Snapshot) -> bool {
    // A patch moves one file after the other, so others may stay behind or be there already.
    for name in [QUESTIONS, STATE] {
        match (
            before.files.contains_key(name),
            after.files.contains_key(name),
        ) {
            (true, false) => return lives_on_elsewhere(before, name),
            (false, true) if was_elsewhere(after, name, earlier) => return true,
            _ => {}
        }
    }
    false
}

/// Puts each guarded file that an edit only moves to another workspace back into its place in `proposed`,
/// so that the guards judge what the edit does to its text.
pub fn undo_moves(present: &Snapshot, proposed: &mut Snapshot) {
    let mut arrivals = Vec::new();
    for (path, text) in proposed.texts() {
        if present.text(path).is_none() {
            arrivals.push((path.to_owned(), text.to_owned()));
        }
    }
    for (path, old_text) in present.texts() {
        let (Some(name), None) = (name_in_workspace(path), proposed.text(path)) else {
            continue;
        };
        if ![STATE, QUESTIONS, JOURNAL].map(Path::new).contains(&name) {
            continue;
        }
        let arrival = arrivals
            .iter()
            .find(|(to, _)| name_in_workspace(to) == Some(name));
        if let Some((destination, text)) = arrival {
            proposed.set_text(path.into(), text.clone());
            proposed.set_absent(destination.clone());
        } else if has_copy_elsewhere(path, name, old_text) {
            proposed.set_text(path.into(), old_text.into());
        }
    }
}

/// The workspace `before` a command, had a person given their answers ahead of it. To end a pause
/// may bring up the next blocking question, say, and the command did not do that. None if the
/// journal `after` it has nothing new.
pub fn with_answers_given_since(before: &Workspace, after: &Workspace) -> Option<Workspace> {
    let entries = after.journal.entries_not_in(&before.journal);
    if entries.is_empty() {
        return None;
    }
    let mut texts = Texts::saved_in(before);
    for entry in entries.into_iter().take(MAX_REPLAYED_ANSWERS) {
        let id = entry.supersedes.as_ref().unwrap_or(&entry.id);
        let Ok(mut request) = Request::close(id, entry.status(), &entry.text) else {
            continue;
        };
        request.is_human = true;
        request.supersedes = entry.supersedes.is_some();
        let context = Context {
            slug: &before.slug,
            time: &entry.at,
        };
        texts = resolve::resolve(&texts, &[request], context).texts;
    }
    let mut workspace = before.clone();
    workspace.journal = after.journal.clone();
    for name in [STATE, QUESTIONS] {
        if before.document(name).is_some() {
            let file = File::read(before.folder.join(name), Ok(texts.get(name).into()));
            workspace.files.insert(name.into(), file);
        }
    }
    Some(workspace)
}

fn name_in_workspace(path: &Path) -> Option<&Path> {
    path.strip_prefix(layout::workspace_of(path)?).ok()
}

/// Whether the file called `name` of a workspace was archived or moved, and not deleted.
fn lives_on_elsewhere(gone: &Workspace, name: &str) -> bool {
    let Some(document) = gone.document(name) else {
        return false;
    };
    // Archiving may set the phase on the way, so the text need not be the same.
    let archived = layout::root_of(&gone.folder).map(|it| it.join(ARCHIVE).join(&gone.slug));
    archived.is_some_and(|folder| disk::read_text(&folder.join(name)).is_some())
        || has_copy_elsewhere(document.path(), Path::new(name), document.text())
}

/// Whether another workspace than that of `path` has `text` in its file called `name`.
fn has_copy_elsewhere(path: &Path, name: &Path, text: &str) -> bool {
    let Some(root) = layout::root_of(path) else {
        return false;
    };
    for area in [WORK, ARCHIVE] {
        for folder in disk::workspace_folders(&root.join(area)) {
            let other = folder.join(name);
            if other != path && matches!(disk::read_text(&other), Some(Ok(it)) if it == text) {
                return true;
            }
        }
    }
    false
}

/// Whether the file called `name` has left another workspace in this call, and so brings its old
/// faults and marks along.
fn was_elsewhere(new: &Workspace, name: &str, earlier: &Snapshot) -> bool {
    let path = new.folder.join(name);
    earlier.texts().any(|(other, _)| {
        other != path
            && name_in_workspace(other) == Some(Path::new(name))
            && disk::read_text(other).is_none()
    })
}

//! What a resolve needs to know of a workspace beyond the two files that it writes.

use std::path::Path;
use std::sync::Arc;

use crate::disk::journal::{read_journal, retired_ids};
use crate::disk::read::load::{load_for_context, load_workspace};
use crate::model::artifact::{QUESTIONS, STATE};
use crate::model::records::file_of_record;
use crate::resolve::{ReplacedRecord, Request, Resolution, Texts};
use crate::workspace::{File, Workspace};

/// Tells each of the `requests` that supersedes something what the workspace in `folder` remembers.
pub fn add_history(folder: &Path, requests: &mut [Request]) {
    for request in requests.iter_mut().filter(|request| request.supersedes) {
        request.journal = Arc::new(read_journal(folder).unwrap_or_default());
        request.retired_ids = retired_ids(folder, &request.journal);
        if file_of_record(&request.id).is_some() {
            request.record = ReplacedRecord::find(&load_for_context(folder), &request.id);
        }
    }
}

/// Notes on each step of `resolution` what its answer overturns.
pub(super) fn note_overturns(folder: &Path, resolution: &mut Resolution) {
    if !resolution.steps.iter().any(|step| step.may_overturn) {
        return;
    }
    let workspace = load_with_texts(folder, &resolution.texts);
    let ids = Vec::from_iter(resolution.steps.iter().map(|step| step.id.as_str()));
    let overturns = workspace.overturned_by(&ids);
    for (step, overturn) in resolution.steps.iter_mut().zip(overturns) {
        if step.may_overturn {
            step.overturns = overturn;
        }
    }
}

/// The workspace in `folder`, with these `texts` in the place of its two files.
pub fn load_with_texts(folder: &Path, texts: &Texts) -> Workspace {
    let mut workspace = load_workspace(folder);
    for name in [QUESTIONS, STATE] {
        let file = File::read(folder.join(name), Ok(texts.get(name).into()));
        workspace.files.insert(name.into(), file);
    }
    workspace
}

//! `devrites/prepareSave`.

use crate::ide::saving::{Base, SavePlan, plan_save};
use crate::lsp::ext::{PrepareSaveResult, SaveAction};
use crate::lsp::state::OpenDocument;
use crate::text::{strip_bom, with_lf};
use crate::workspace::ReadError;

/// `on_disk` is the file as it was read just now; none if it is absent.
pub fn prepare_save(
    open: &OpenDocument,
    on_disk: Option<Result<String, ReadError>>,
) -> PrepareSaveResult {
    let plan = match &on_disk {
        None => SavePlan::Save { warning: None },
        // The file is there but cannot be read, so a save might overwrite anything.
        Some(Err(_)) => SavePlan::Conflict,
        Some(Ok(disk)) => plan_against(&open.compared_with(disk), disk),
    };
    let (action, text, warning) = match plan {
        SavePlan::Reload => (SaveAction::Reload, None, None),
        SavePlan::Save { warning } => (SaveAction::Save, None, warning),
        SavePlan::Merge { text, warning } => (SaveAction::Merge, Some(text), warning),
        SavePlan::Conflict => (SaveAction::Conflict, None, None),
    };
    let disk_text = match &on_disk {
        Some(Ok(disk)) => Some(with_lf(strip_bom(disk))),
        Some(Err(_)) | None => None,
    };
    PrepareSaveResult {
        action,
        version: open.version,
        text,
        disk_text,
        warning,
    }
}

fn plan_against(open: &OpenDocument, disk: &str) -> SavePlan {
    let Some(buffer) = open.document() else {
        return SavePlan::Conflict;
    };
    let base = match open.sync.base() {
        Some(base) if open.has_seen_base() => Base::Seen(base.text()),
        // The file was written as it was opened. The buffer may have come with edits, or lack that
        // write, or both.
        Some(_) if open.may_have_come_with_edits() => Base::Unknown,
        Some(base) => Base::Guessed(base.text()),
        None => Base::Unknown,
    };
    plan_save(buffer.name(), buffer.text(), base, disk)
}

//! The commands that write no answer: to agree to a decision, and to lead the user to the place where
//! an answer is typed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_types::{MessageType, Range, ShowDocumentParams, Url};

use super::driver::Driver;
use super::ext::CommandArgument;
use super::handlers::command::CommandError;
use super::snapshot::DocumentSnapshot;
use super::state::State;
use super::to_proto;
use crate::disk::{WriteError, clock};
use crate::ide::actions::{answer_slot, draft_of_change};
use crate::model::agreements::{AgreementKind, Subject};
use crate::model::artifact::QUESTIONS;
use crate::project::agreement::{AgreeError, Choice, record_agreements};
use crate::text::{Edit, Span, excerpt};
use crate::workspace::{Document, layout};

/// How often, and how far apart, we look whether the client has opened a file that we showed it.
const OPENING_ATTEMPTS: usize = 20;
const OPENING_PAUSE: Duration = Duration::from_millis(50);

/// Writes the agreement, or takes it back. Gives what to tell the user. It waits for the locks, so
/// it must run in the background.
pub fn agree(
    folder: &Path,
    argument: &CommandArgument,
    kind: AgreementKind,
) -> Result<String, AgreeError> {
    let choice = match &argument.text {
        Some(text) => Choice::Shown(Subject {
            id: &argument.id,
            question: argument.question.as_deref(),
            text,
        }),
        None => Choice::Id(&argument.id),
    };
    record_agreements(folder, &[choice], kind)?.remove(0)?;
    let (slug, id) = (layout::name_of(folder), excerpt(&argument.id));
    Ok(match kind {
        AgreementKind::Agreed => format!("{}: you have agreed to {id}.", excerpt(&slug)),
        AgreementKind::Withdrawn => {
            format!("{}: your agreement to {id} is taken back.", excerpt(&slug))
        }
    })
}

/// Moves the cursor to where the answer to question `id` is typed, first adding that line to an
/// open buffer.
pub async fn lead_to_answer(driver: Arc<Driver>, folder: PathBuf, id: String) -> Option<()> {
    let uri = driver.read(State::converter).uri(&folder.join(QUESTIONS))?;
    let file = driver.document(&uri).await?;
    let (addition, cursor) = answer_slot(file.files.workspace.as_ref()?, &id)?;
    add_and_show(&driver, &file, addition, cursor).await;
    Some(())
}

/// For a client that cannot prompt: drafts the question that changes `id` in the buffer of
/// `questions.md`, and moves the cursor to its answer. Nothing reaches the disk until that is resolved.
pub async fn lead_to_change(
    driver: &Arc<Driver>,
    folder: &Path,
    id: String,
) -> Result<(), CommandError> {
    let path = folder.join(QUESTIONS);
    let absent = || WriteError::Absent(path.clone());
    let uri = driver
        .read(State::converter)
        .uri(&path)
        .ok_or_else(absent)?;
    draft_in(&driver.document(&uri).await.ok_or_else(absent)?, &id)?;
    // The rest asks things of the client, for which a handler must not wait.
    let driver = driver.clone();
    tokio::spawn(async move {
        let (kind, message) = match add_draft(&driver, &uri, &id).await {
            Ok(()) => (
                MessageType::INFO,
                "Type your answer, then use \"Resolve question\".".into(),
            ),
            Err(error) => (MessageType::ERROR, error.to_string()),
        };
        driver.show_message(kind, &message).await;
    });
    Ok(())
}

async fn add_draft(driver: &Driver, uri: &Url, id: &str) -> Result<(), CommandError> {
    let file = open(driver, uri).await.ok_or(CommandError::NoDraft)?;
    let edit = draft_in(&file, id)?;
    let cursor = edit.span.start + edit.text.trim_end_matches(['\r', '\n']).len();
    if add_and_show(driver, &file, Some(edit), cursor).await {
        Ok(())
    } else {
        Err(CommandError::NoDraft)
    }
}

fn draft_in(file: &DocumentSnapshot, id: &str) -> Result<Edit, CommandError> {
    // With an edit, an outdated buffer could not be saved without loss.
    if file
        .files
        .outdated
        .iter()
        .any(|it| it == file.document.path())
    {
        return Err(CommandError::Outdated);
    }
    let workspace = file.files.workspace.as_ref().ok_or(CommandError::NoDraft)?;
    draft_of_change(workspace, id, &clock::now())?.ok_or(CommandError::NoDraft)
}

/// The buffer of `uri`. The user may be in `decisions.md`, so the client is asked to open it.
async fn open(driver: &Driver, uri: &Url) -> Option<DocumentSnapshot> {
    for attempt in 0..OPENING_ATTEMPTS {
        let file = driver.document(uri).await?;
        if file.version.is_some() {
            return Some(file);
        }
        if attempt == 0 {
            show(driver, uri, None).await;
        } else {
            tokio::time::sleep(OPENING_PAUSE).await;
        }
    }
    None
}

/// `cursor` is an offset in the text after the `addition`, which only an open buffer gets. False
/// if it has not.
async fn add_and_show(
    driver: &Driver,
    file: &DocumentSnapshot,
    addition: Option<Edit>,
    cursor: usize,
) -> bool {
    let (converter, document) = (file.converter(), &file.document);
    let Some(addition) = addition else {
        let selection = to_proto::range(converter, document, Span::at(cursor));
        show(driver, &file.uri, Some(selection)).await;
        return true;
    };
    let mut selection = to_proto::range(converter, document, addition.span);
    let edits = vec![addition];
    let edit =
        to_proto::workspace_edit(converter, document, file.uri.clone(), file.version, &edits);
    let is_added = file.version.is_some() && driver.apply_edit(edit).await;
    if is_added {
        let edited = Document::new(
            document.path().into(),
            Edit::apply_all(edits, document.text()),
        );
        selection = to_proto::range(converter, &edited, Span::at(cursor));
    }
    show(driver, &file.uri, Some(selection)).await;
    is_added
}

/// Helix obeys this without saying that it can.
async fn show(driver: &Driver, uri: &Url, selection: Option<Range>) {
    let params = ShowDocumentParams {
        uri: uri.clone(),
        external: None,
        take_focus: Some(true),
        selection,
    };
    driver.show_document(params).await;
}

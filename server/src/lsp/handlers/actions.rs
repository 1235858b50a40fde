//! Code actions and code lenses.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeLens, Command,
};

use crate::ide::actions::{self, Action, Effect, Verb};
use crate::ide::lenses;
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};
use crate::text::Edit;

pub fn code_actions(file: &DocumentSnapshot, params: &CodeActionParams) -> CodeActionResponse {
    let kinds = params.context.only.as_deref().unwrap_or_default();
    let wants_quick_fixes = kinds.is_empty()
        || kinds.contains(&CodeActionKind::QUICKFIX)
        || kinds.contains(&CodeActionKind::EMPTY);
    if !wants_quick_fixes {
        return Vec::new();
    }
    let span = from_proto::span(file.converter(), &file.document, params.range);
    let mut offered = actions::at(file.scope(), span, &file.files.report().findings);
    // An outdated buffer gets no edits, after which it could not be saved without loss. Nor does it
    // get "Clear the pause", since the pause that it shows may be gone from the disk.
    let outdated = &file.files.outdated;
    let is_outdated = outdated.iter().any(|path| path == file.document.path());
    if is_outdated {
        offered.retain(|action| match &action.effect {
            Effect::Run(invocation) => invocation.verb != Verb::ClearPause,
            Effect::Edit(_) => false,
        });
    }
    // A client that prompts for the new answer lists the options itself.
    if file.converter().client.manages_buffers {
        offered.retain(|action| match &action.effect {
            Effect::Run(invocation) => {
                invocation.verb != Verb::Supersede || invocation.text.is_none()
            }
            Effect::Edit(_) => true,
        });
    }
    let mut converted = Vec::new();
    for action in offered {
        let action = code_action(file, action);
        if file.converter().client.action_literals {
            converted.push(action.into());
        } else if let (Some(command), None) = (action.command, action.edit) {
            converted.push(command.into());
        }
    }
    converted
}

fn code_action(file: &DocumentSnapshot, action: Action) -> CodeAction {
    let mut converted = CodeAction {
        title: action.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        ..Default::default()
    };
    if let Some(finding) = action.fixes {
        converted.diagnostics = Some(vec![to_proto::diagnostic(file.converter(), finding)]);
    }
    let workspace_edit = |edits: &[Edit]| {
        let uri = file.uri.clone();
        to_proto::workspace_edit(file.converter(), &file.document, uri, file.version, edits)
    };
    let is_preferred = action.is_preferred();
    match action.effect {
        Effect::Run(invocation) => {
            converted.command = Some(to_proto::command(action.title, invocation, &file.uri))
        }
        Effect::Edit(edits) => {
            converted.edit = Some(workspace_edit(&edits));
            converted.is_preferred = Some(is_preferred);
        }
    }
    converted
}

pub fn code_lenses(file: &DocumentSnapshot) -> Vec<CodeLens> {
    let mut converted = Vec::new();
    // The lenses must agree with the diagnostics on screen, so they use the published report. An
    // outdated buffer plays no part in that one.
    let published_report = || file.published.report().clone();
    for lens in lenses::in_document(file.scope(), published_report) {
        let command = match lens.invocation {
            Some(invocation) => to_proto::command(lens.title, invocation, &file.uri),
            None => Command {
                title: lens.title,
                ..Default::default()
            },
        };
        let range = to_proto::range(file.converter(), &file.document, lens.span);
        converted.push(CodeLens {
            range,
            command: Some(command),
            data: None,
        });
    }
    converted
}

//! Code actions and code lenses.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeLens, Command,
};

use crate::ide::actions::{self, Action, Effect, Verb};
use crate::ide::lenses;
use crate::lsp::snapshot::DocumentSnapshot;
use crate::lsp::{from_proto, to_proto};

pub fn code_actions(
    file: &DocumentSnapshot,
    params: &CodeActionParams,
    now: &str,
) -> CodeActionResponse {
    let kinds = params.context.only.as_deref().unwrap_or_default();
    if !kinds.is_empty()
        && !kinds.contains(&CodeActionKind::QUICKFIX)
        && !kinds.contains(&CodeActionKind::EMPTY)
    {
        return Vec::new();
    }
    let span = from_proto::span(file.converter(), &file.document, params.range);
    let mut offered = actions::at(file.scope(), span, &file.files.report().findings, now);
    // An edit would turn an outdated buffer into one that cannot be saved without loss, and the
    // pause that it shows may be gone.
    if file
        .files
        .outdated
        .iter()
        .any(|path| path == file.document.path())
    {
        offered.retain(
            |action| matches!(&action.effect, Effect::Run(run) if run.verb != Verb::ClearPause),
        );
    }
    offered
        .into_iter()
        .map(|action| code_action(file, action).into())
        .collect()
}

fn code_action(file: &DocumentSnapshot, action: Action) -> CodeAction {
    let mut converted = CodeAction {
        title: action.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: action
            .fixes
            .map(|finding| vec![to_proto::diagnostic(file.converter(), finding)]),
        ..Default::default()
    };
    match action.effect {
        Effect::Run(invocation) => {
            converted.command = Some(to_proto::command(action.title, invocation, &file.uri))
        }
        Effect::Edit(edits) => {
            let edit = to_proto::workspace_edit(
                file.converter(),
                &file.document,
                file.uri.clone(),
                file.version,
                &edits,
            );
            converted.edit = Some(edit);
            if action.fixes.is_some() {
                converted.is_preferred = Some(true);
            }
        }
    }
    converted
}

pub fn code_lenses(file: &DocumentSnapshot) -> Vec<CodeLens> {
    let mut converted = Vec::new();
    // The verdict is the published one, in which an outdated buffer plays no part.
    for lens in lenses::in_document(file.scope(), || file.published.report().clone()) {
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

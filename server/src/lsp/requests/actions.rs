//! Code actions and code lenses.

use std::sync::Arc;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CodeLens, Command, Url,
};

use super::Focus;
use crate::disk::clock;
use crate::ide::actions::{self, Effect, Verb};
use crate::ide::lenses;
use crate::lsp::commands::command;
use crate::lsp::convert::Converter;
use crate::lsp::session::Session;
use crate::lsp::view::View;

pub async fn code_actions(
    session: &Arc<Session>,
    params: CodeActionParams,
) -> Option<CodeActionResponse> {
    let is_ours =
        |kind: &CodeActionKind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(kind);
    if params
        .context
        .only
        .is_some_and(|kinds| !kinds.is_empty() && !kinds.iter().any(is_ours))
    {
        return None;
    }
    let (uri, converter) = (params.text_document.uri, Converter::new(session));
    let focus = Focus::on(session, &uri).await?;
    let Focus {
        view,
        document,
        version,
        ..
    } = &focus;
    let report = view.check(session);
    let mut offered = actions::at(
        focus.scope(),
        converter.span(document, params.range),
        &report.findings,
        &clock::now(),
    );
    // An edit would turn a buffer that is merely behind into one that cannot be saved without loss, and the
    // pause that it shows may be gone.
    if view.behind.iter().any(|path| path == document.path()) {
        offered.retain(
            |action| matches!(&action.effect, Effect::Run(run) if run.verb != Verb::ClearPause),
        );
    }
    let converted = offered.into_iter().map(|action| {
        let plain = CodeAction {
            title: action.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: action
                .mends
                .map(|finding| vec![converter.diagnostic(finding)]),
            ..Default::default()
        };
        match action.effect {
            Effect::Run(invocation) => CodeAction {
                command: Some(command(action.title, invocation, &uri)),
                ..plain
            },
            Effect::Edit(edits) => CodeAction {
                edit: Some(converter.workspace_edit(document, uri.clone(), *version, &edits)),
                is_preferred: action.mends.map(|_| true),
                ..plain
            },
        }
    });
    Some(converted.map(Into::into).collect())
}

pub async fn code_lenses(session: &Arc<Session>, uri: &Url) -> Option<Vec<CodeLens>> {
    let (focus, converter) = (Focus::on(session, uri).await?, Converter::new(session));
    // The verdict is the published one, in which a buffer that is behind plays no part.
    let check = || {
        View::of(session, &focus.unit, None)
            .map(|view| view.check(session))
            .unwrap_or_default()
    };
    let converted = lenses::in_document(focus.scope(), check)
        .into_iter()
        .map(|lens| CodeLens {
            range: converter.range(&focus.document, lens.span),
            command: Some(match lens.invocation {
                Some(invocation) => command(lens.title, invocation, uri),
                None => Command {
                    title: lens.title,
                    ..Default::default()
                },
            }),
            data: None,
        });
    Some(converted.collect())
}

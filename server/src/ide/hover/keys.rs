//! Hovers on the keys of `state.md`, a question, `AFK` and `lsp.toml`, and on a phase.

use super::text::HoverText;
use crate::ide::Scope;
use crate::model::afk::{AfkKey, AfkSetting};
use crate::model::config::Config;
use crate::model::{Key, Phase, SECTIONS, State};
use crate::rules::Rule;
use crate::text::Span;
use crate::workspace::{Model, Workspace};

pub(super) fn at(scope: Scope, offset: usize) -> Option<(HoverText, Span)> {
    match scope.document.model() {
        Model::State(state) => in_state(scope, state, offset),
        Model::Questions(_) => in_questions(scope, offset),
        Model::Afk(settings) => in_afk(scope, settings, offset),
        Model::Config(config) => in_config(scope, config, offset),
        _ => None,
    }
}

/// Whether `offset` is in or next to the slice `text` of the document.
fn is_hovered(scope: Scope, text: &str, offset: usize) -> bool {
    scope.document.span(text).touches(offset)
}

fn explanation(title: &str, meaning: &str) -> HoverText {
    let mut hover = HoverText::new(title);
    hover.add_paragraph(meaning);
    hover
}

fn in_state(scope: Scope, state: &State, offset: usize) -> Option<(HoverText, Span)> {
    let workspace = scope.workspace?;
    let field = state.fields.iter().find(|field| {
        is_hovered(scope, field.key_text, offset) || is_hovered(scope, field.value, offset)
    })?;
    let is_on_key = is_hovered(scope, field.key_text, offset);
    let phase = match field.key {
        Key::Phase | Key::ReturnPhase => Phase::parse(field.value),
        _ => None,
    };
    let mut hover = match phase {
        Some(phase) if !is_on_key => HoverText::new(format!("Phase {}", phase.name())),
        _ => explanation(field.key.name(), field.key.meaning()),
    };
    if let Some(phase) = phase {
        describe_phase(&mut hover, phase, workspace);
    }
    let hovered = if is_on_key {
        field.key_text
    } else {
        field.value
    };
    Some((hover, scope.document.span(hovered)))
}

/// Adds the phase's purpose, a checklist of the sections that it requires, and its command.
fn describe_phase(hover: &mut HoverText, phase: Phase, workspace: &Workspace) {
    hover.add_paragraph(phase.purpose());
    let mut checklist = Vec::new();
    for section in SECTIONS.iter() {
        if section.required_from <= phase {
            let is_written = workspace.filled(section.file).is_some();
            let mark = if is_written { '✓' } else { '✗' };
            checklist.push(format!("- {mark} {} ({})", section.name, section.file));
        }
    }
    if !checklist.is_empty() {
        hover.add_paragraph(checklist.join("\n"));
    }
    if let Some(command) = phase.resume_command() {
        hover.add_paragraph(format!("Resume with `{command}`."));
    }
}

fn in_questions(scope: Scope, offset: usize) -> Option<(HoverText, Span)> {
    let questions = scope.workspace?.question_list();
    let field = questions
        .iter()
        .filter_map(|question| question.block.as_ref())
        .flat_map(|block| &block.fields)
        .find(|field| is_hovered(scope, field.key, offset))?;
    let name = field.name?;
    let hover = explanation(name.as_str(), name.meaning());
    Some((hover, scope.document.span(field.key)))
}

fn in_afk(scope: Scope, settings: &[AfkSetting], offset: usize) -> Option<(HoverText, Span)> {
    let setting = settings
        .iter()
        .find(|setting| is_hovered(scope, setting.key, offset))?;
    let key = AfkKey::named(setting.key)?;
    let mut hover = explanation(key.name, key.meaning);
    hover.add_paragraph(format!("Takes {}.", key.value.describe()));
    Some((hover, scope.document.span(setting.key)))
}

fn in_config(scope: Scope, config: &Config, offset: usize) -> Option<(HoverText, Span)> {
    let setting = config
        .settings
        .iter()
        .find(|setting| is_hovered(scope, setting.code_text, offset))?;
    let rule = Rule::with_code(&setting.code)?;
    let title = format!("{} ({})", rule.code, rule.class.label());
    let hover = explanation(&title, rule.summary());
    Some((hover, scope.document.span(setting.code_text)))
}

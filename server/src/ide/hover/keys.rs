//! Hovers on the keys of the cursor, a question, `AFK` and `lsp.toml`, and on a phase.

use super::Card;
use crate::ide::Scope;
use crate::model::afk::AfkKey;
use crate::model::questions::QuestionList;
use crate::model::{Key, Phase, SECTIONS, State};
use crate::rules::Rule;
use crate::text::Span;
use crate::workspace::{Model, Workspace};

pub(super) fn at(scope: Scope, offset: usize) -> Option<(Card, Span)> {
    let is_here = |part: &str| scope.document.span(part).touches(offset);
    let (card, part) = match scope.document.model() {
        Model::State(state) => in_cursor(state, scope.workspace?, is_here)?,
        Model::Questions(_) => in_question(scope.workspace?.question_list(), is_here)?,
        Model::Afk(settings) => {
            let written = settings
                .iter()
                .map(|setting| setting.key)
                .find(|key| is_here(key))?;
            let key = AfkKey::named(written)?;
            (
                Card::titled(key.name)
                    .say(key.meaning)
                    .say(format!("Takes {}.", key.value.describe())),
                written,
            )
        }
        Model::Config(config) => {
            let setting = config
                .settings
                .iter()
                .find(|setting| is_here(setting.code_text))?;
            let rule = Rule::with_code(&setting.code)?;
            (
                Card::titled(format!("{} ({})", rule.code, rule.class.label())).say(rule.summary()),
                setting.code_text,
            )
        }
        _ => return None,
    };
    Some((card, scope.document.span(part)))
}

fn in_cursor<'a>(
    state: &State<'a>,
    workspace: &Workspace,
    is_here: impl Fn(&str) -> bool,
) -> Option<(Card, &'a str)> {
    let field = state
        .fields
        .iter()
        .find(|field| is_here(field.key_text) || is_here(field.value))?;
    let part = if is_here(field.key_text) {
        field.key_text
    } else {
        field.value
    };
    let card = Card::titled(field.key.name()).say(field.key.meaning());
    Some(
        match Phase::parse(field.value)
            .filter(|_| matches!(field.key, Key::Phase | Key::ReturnPhase))
        {
            Some(phase) if is_here(field.key_text) => (with_phase(card, phase, workspace), part),
            Some(phase) => (
                with_phase(
                    Card::titled(format!("Phase {}", phase.name())),
                    phase,
                    workspace,
                ),
                part,
            ),
            None => (card, part),
        },
    )
}

fn with_phase(card: Card, phase: Phase, workspace: &Workspace) -> Card {
    let required = SECTIONS
        .iter()
        .filter(|section| section.required_from <= phase);
    let ticked = required.map(|section| {
        format!(
            "- {} {} ({})",
            if workspace.filled(section.file).is_some() {
                '✓'
            } else {
                '✗'
            },
            section.name,
            section.file
        )
    });
    let sections = Some(ticked.collect::<Vec<_>>().join("\n")).filter(|list| !list.is_empty());
    let resume = phase
        .resume_command()
        .map(|command| format!("Resume with `{command}`."));
    sections
        .into_iter()
        .chain(resume)
        .fold(card.say(phase.purpose()), Card::say)
}

fn in_question(
    question_list: QuestionList<'_>,
    is_here: impl Fn(&str) -> bool,
) -> Option<(Card, &str)> {
    let mut fields = question_list
        .iter()
        .flat_map(|question| &question.block)
        .flat_map(|block| &block.fields);
    let field = fields.find(|field| is_here(field.key))?;
    field
        .name
        .map(|name| (Card::titled(name.as_str()).say(name.meaning()), field.key))
}

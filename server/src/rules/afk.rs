//! The AFK counter in `state.md`, and the `AFK` file. A counter never has a quick fix: only a human sets it.

use std::collections::HashMap;
use std::sync::Arc;

use super::catalog::{AFK_EXHAUSTED, INVALID_AFK_CONFIG, INVALID_AFK_COUNTER};
use super::finding::did_you_mean;
use super::{Finding, Severity, Subject};
use crate::model::afk::{AFK_KEYS, AfkKey, AfkSetting};
use crate::model::{Key, is_digits};
use crate::text::{excerpt, nearest};
use crate::workspace::layout::{self, AFK};
use crate::workspace::{Document, Model, Shared};

/// The cap on `max_parallel` that DevRites documents. The engine's own is unconfirmed, so passing it is a warning.
const MAX_PARALLEL: i64 = 10;

pub(super) fn check_counter(subject: &Subject, findings: &mut Vec<Finding>) {
    let Subject {
        state,
        shared,
        workspace,
        ..
    } = subject;
    let Some(field) = state.get(Key::AfkSlicesRemaining) else {
        return;
    };
    let at = state.at(field.value_or_line());
    let help = "write how many slices may still be built unattended, or remove the field";
    match state.afk_slices_remaining() {
        Some(0) => {
            let problem = "the AFK budget is spent, so the next dispatch stops";
            findings.push(Finding::new(
                &AFK_EXHAUSTED,
                at,
                problem,
                "raise the counter to let the agent go on",
            ));
        }
        Some(_) => {}
        None if field.is("none") => {
            let is_active =
                shared.active() == Some(&workspace.slug) && !layout::is_archived(&workspace.folder);
            if let Some(afk) = shared.files.get(AFK).filter(|_| is_active) {
                let problem = "the AFK counter is `none` while AFK is on, which stops the run";
                findings.push(
                    Finding::new(&INVALID_AFK_COUNTER, at, problem, help)
                        .related(afk.first_line(), "AFK is on"),
                );
            }
        }
        None => {
            let fault = if is_digits(field.value) {
                "is too large"
            } else {
                "is not a whole number of 0 or more"
            };
            let problem = format!(
                "the AFK counter `{}` {fault}, which stops the run",
                excerpt(field.value)
            );
            findings.push(Finding::new(&INVALID_AFK_COUNTER, at, problem, help));
        }
    }
}

pub(super) fn check_config(shared: &Shared, findings: &mut Vec<Finding>) {
    let Some(document) = shared.document(AFK) else {
        return;
    };
    let Model::Afk(settings) = document.model() else {
        return;
    };
    let mut first_uses = HashMap::new();
    for setting in settings {
        let Some(key) = AfkKey::named(setting.key).filter(|_| setting.value.is_some()) else {
            findings.push(unknown_key(document, setting));
            continue;
        };
        let first = *first_uses.entry(key.name).or_insert(setting.key);
        if std::ptr::eq(first, setting.key) {
            findings.extend(bad_value(document, setting, key));
        } else {
            let problem = format!("`{}` is set twice", key.name);
            let at = document.at(setting
                .value
                .filter(|value| !value.is_empty())
                .unwrap_or(setting.key));
            let finding = Finding::new(&INVALID_AFK_CONFIG, at, problem, "keep one of the two");
            findings.push(finding.related(document.at(first), "first set here"));
        }
    }
}

fn unknown_key(document: &Arc<Document>, setting: &AfkSetting) -> Finding {
    let at = document.at(setting.key);
    if setting.value.is_none() {
        let help = "write `key: value`, or start the line with `#`";
        let finding = Finding::new(
            &INVALID_AFK_CONFIG,
            at,
            "this line has no colon, so it sets nothing",
            help,
        );
        let names_key = setting
            .key
            .split([' ', '\t', '='])
            .next()
            .and_then(AfkKey::named)
            .is_some();
        return if names_key {
            finding
        } else {
            finding.lowered_to(Severity::Warning)
        };
    }
    let guess = nearest(setting.key, AFK_KEYS.iter().map(|key| key.name));
    let problem = format!(
        "`{}` is not a key of AFK, so it sets nothing",
        excerpt(setting.key)
    );
    let finding = Finding::new(
        &INVALID_AFK_CONFIG,
        at,
        problem,
        did_you_mean(guess, "remove it"),
    );
    finding.or_replace_with(guess).lowered_to(Severity::Warning)
}

fn bad_value(document: &Arc<Document>, setting: &AfkSetting, key: &AfkKey) -> Option<Finding> {
    let Some(wrong) = setting.mismatch(key.value) else {
        let value = setting.value.filter(|_| key.name == "max_parallel")?;
        let problem =
            format!("`max_parallel` is above {MAX_PARALLEL}, the most that DevRites documents");
        let finding = Finding::new(&INVALID_AFK_CONFIG, document.at(value), problem, "lower it");
        return (value.parse::<i64>().ok()? > MAX_PARALLEL)
            .then(|| finding.lowered_to(Severity::Warning));
    };
    let (at, problem) = match wrong {
        "" => (setting.key, format!("`{}` has no value", key.name)),
        _ => (
            wrong,
            format!("`{}` is no value for `{}`", excerpt(wrong), key.name),
        ),
    };
    Some(Finding::new(
        &INVALID_AFK_CONFIG,
        document.at(at),
        problem,
        format!("write {}", key.value.describe()),
    ))
}

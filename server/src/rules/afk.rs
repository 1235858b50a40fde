//! The AFK counter in `state.md`, and the `AFK` file.
//!
//! The counter never has a quick fix: only a human decides how long the agent may run unattended.

use std::collections::HashMap;
use std::sync::Arc;

use super::catalog::{AFK_EXHAUSTED, INVALID_AFK_CONFIG, INVALID_AFK_COUNTER, Severity};
use super::context::RuleContext;
use super::finding::{Finding, did_you_mean};
use crate::model::Key;
use crate::model::afk::{AFK_KEYS, AfkKey, AfkSetting};
use crate::text::{excerpt, is_digits, nearest};
use crate::workspace::layout::{self, AFK};
use crate::workspace::{Document, Location, Model};

/// The limit that DevRites documents. The engine's own is unconfirmed, so a higher value is only a
/// warning.
const MAX_PARALLEL: i64 = 10;

const COUNTER_HELP: &str =
    "write how many slices may still be built unattended, or remove the field";

pub(super) fn check_counter(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(state) = context.state else {
        return;
    };
    let Some(field) = state.get(Key::AfkSlicesRemaining) else {
        return;
    };
    let at = state.at(field.value_or_line());
    match state.afk_slices_remaining() {
        Some(0) if context.workspace.is_budget_spent(context.shared) => {
            let problem = "the AFK budget is spent, so the agent stops before the next slice";
            let help = "raise this number to let the agent go on";
            findings.push(Finding::new(&AFK_EXHAUSTED, at, problem, help));
        }
        Some(_) => {}
        None if field.is("none") => findings.extend(unset_counter(context, at)),
        None => findings.push(malformed_counter(at, field.value)),
    }
}

/// `none` is fine, except in the workspace that the agent is building while AFK is on.
fn unset_counter(context: &RuleContext, at: Location) -> Option<Finding> {
    let afk_file = context.shared.files.get(AFK)?;
    let workspace = context.workspace;
    if context.shared.active() != Some(&workspace.slug) || layout::is_archived(&workspace.folder) {
        return None;
    }
    let problem = "the AFK counter is `none` while AFK is on, which stops the run";
    let finding = Finding::new(&INVALID_AFK_COUNTER, at, problem, COUNTER_HELP);
    Some(finding.with_related(afk_file.first_line(), "AFK is on"))
}

fn malformed_counter(at: Location, value: &str) -> Finding {
    let reason = if is_digits(value) {
        "is too large"
    } else {
        "is not a whole number of 0 or more"
    };
    let value = excerpt(value);
    let problem = format!("the AFK counter `{value}` {reason}, which stops the run");
    Finding::new(&INVALID_AFK_COUNTER, at, problem, COUNTER_HELP)
}

pub(super) fn check_config(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(document) = context.shared.document(AFK) else {
        return;
    };
    let Model::Afk(settings) = document.model() else {
        return;
    };
    let mut first_uses: HashMap<&str, &str> = HashMap::new();
    for setting in settings {
        let Some(value) = setting.value else {
            findings.push(missing_colon(document, setting.key));
            continue;
        };
        let Some(key) = AfkKey::named(setting.key) else {
            findings.push(unknown_key(document, setting.key));
            continue;
        };
        if let Some(first_use) = first_uses.get(key.name) {
            let at = document.at(if value.is_empty() { setting.key } else { value });
            let problem = format!("`{}` is set twice", key.name);
            let finding = Finding::new(&INVALID_AFK_CONFIG, at, problem, "keep one of the two");
            findings.push(finding.with_related(document.at(first_use), "first set here"));
            continue;
        }
        first_uses.insert(key.name, setting.key);
        if let Some(finding) = invalid_value(document, setting, key) {
            findings.push(finding);
        } else if key.name == "max_parallel" {
            findings.extend(too_many_in_parallel(document, value));
        }
    }
}

/// `max_parallel = 3` was meant as a setting and is an error. Other text may be only a note.
fn missing_colon(document: &Arc<Document>, line: &str) -> Finding {
    let problem = "this line has no colon, so it sets nothing";
    let help = "write `key: value`, or start the line with `#`";
    let finding = Finding::new(&INVALID_AFK_CONFIG, document.at(line), problem, help);
    let first_word = line.split([' ', '\t', '=']).next().unwrap_or_default();
    if AfkKey::named(first_word).is_some() {
        finding
    } else {
        finding.lowered_to(Severity::Warning)
    }
}

fn unknown_key(document: &Arc<Document>, key: &str) -> Finding {
    let suggestion = nearest(key, AFK_KEYS.iter().map(|known| known.name));
    let problem = format!("`{}` is not a key of AFK, so it sets nothing", excerpt(key));
    let help = did_you_mean(suggestion, "remove it");
    Finding::new(&INVALID_AFK_CONFIG, document.at(key), problem, help)
        .with_suggested_fix(suggestion)
        .lowered_to(Severity::Warning)
}

fn invalid_value(document: &Arc<Document>, setting: &AfkSetting, key: &AfkKey) -> Option<Finding> {
    let invalid = setting.mismatch(key.value)?;
    let help = format!("write {}", key.value.describe());
    if invalid.is_empty() {
        let at = document.at(setting.key);
        let problem = format!("`{}` has no value", key.name);
        return Some(Finding::new(&INVALID_AFK_CONFIG, at, problem, help));
    }
    let at = document.at(invalid);
    let problem = format!("`{}` is no value for `{}`", excerpt(invalid), key.name);
    Some(Finding::new(&INVALID_AFK_CONFIG, at, problem, help))
}

fn too_many_in_parallel(document: &Arc<Document>, value: &str) -> Option<Finding> {
    if value.parse::<i64>().ok()? <= MAX_PARALLEL {
        return None;
    }
    let problem =
        format!("`max_parallel` is above {MAX_PARALLEL}, the most that DevRites documents");
    let finding = Finding::new(&INVALID_AFK_CONFIG, document.at(value), problem, "lower it");
    Some(finding.lowered_to(Severity::Warning))
}

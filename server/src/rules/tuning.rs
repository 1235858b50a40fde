//! The levels that `lsp.toml` gives to rules, and its own faults.

use super::catalog::{
    INVALID_CONFIG, INVALID_PHASE, MERGE_CONFLICT, MISSING_STATE, RULES, UNREADABLE_FILE,
};
use super::finding::did_you_mean;
use super::{Finding, Rule, Severity};
use crate::model::config::{Config, RuleSetting};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::layout::CONFIG;
use crate::workspace::{Parsed, Shared};

/// Lowering one of these would let a workspace that was never checked, or a setting that never held, pass as clean.
static FIXED: [&Rule; 5] = [
    &UNREADABLE_FILE,
    &MERGE_CONFLICT,
    &MISSING_STATE,
    &INVALID_PHASE,
    &INVALID_CONFIG,
];

const OFF: &str = "off";

/// A rule's new severity; none turns it off.
pub(super) type Level = (&'static Rule, Option<Severity>);

/// Every word that may stand for a level.
pub fn level_names() -> impl Iterator<Item = &'static str> {
    Severity::ALL.into_iter().map(Severity::as_str).chain([OFF])
}

pub(super) fn levels(shared: &Shared) -> Vec<Level> {
    let Some(config) = shared.document(CONFIG).and_then(Parsed::<Config>::new) else {
        return Vec::new();
    };
    config
        .settings
        .iter()
        .filter_map(|setting| level(config, setting).ok())
        .collect()
}

pub(super) fn check(shared: &Shared, findings: &mut Vec<Finding>) {
    let Some(config) = shared.document(CONFIG).and_then(Parsed::<Config>::new) else {
        return;
    };
    let help = "write `[rules]`, and under it lines such as `over-budget = \"off\"`";
    findings.extend(
        config
            .problems
            .iter()
            .map(|(at, problem)| Finding::new(&INVALID_CONFIG, config.at(at), problem, help)),
    );
    findings.extend(
        config
            .settings
            .iter()
            .filter_map(|setting| level(config, setting).err().map(|fault| *fault)),
    );
}

fn level(config: Parsed<Config>, setting: &RuleSetting) -> Result<Level, Box<Finding>> {
    let invalid = |at, problem: String, help: String| {
        Finding::new(&INVALID_CONFIG, config.at(at), problem, help)
    };
    let Some(rule) = Rule::with_code(&setting.code) else {
        let guess = nearest(&setting.code, RULES.map(|rule| rule.code));
        let help = did_you_mean(guess, "`devrites-lsp explain` lists the codes");
        let problem = format!("there is no rule `{}`", excerpt(&setting.code));
        return Err(invalid(setting.code_text, problem, help)
            .or_replace_with(guess)
            .into());
    };
    let Some(name) = setting
        .level
        .as_deref()
        .filter(|name| level_names().any(|known| known == *name))
    else {
        let help = format!("write one of these, in quotes: {}", listed(level_names()));
        return Err(invalid(
            setting.level_text,
            format!("{} is not a level", excerpt(setting.level_text)),
            help,
        )
        .into());
    };
    let severity = Severity::ALL
        .into_iter()
        .find(|severity| severity.as_str() == name);
    if FIXED.contains(&rule) && severity != Some(Severity::Error) {
        let problem = format!(
            "`{}` cannot be lowered, since it means that something went unchecked",
            rule.code
        );
        return Err(invalid(setting.level_text, problem, "remove this line".into()).into());
    }
    Ok((rule, severity))
}

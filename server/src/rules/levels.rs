//! The levels that `lsp.toml` gives to rules.

use super::catalog::{
    INVALID_CONFIG, INVALID_PHASE, MERGE_CONFLICT, MISSING_STATE, Rule, Severity, UNREADABLE_FILE,
};
use crate::model::config::{Config, RuleSetting};
use crate::workspace::layout::CONFIG;
use crate::workspace::{Parsed, Shared};

/// These rules say that something went unchecked. If one could be lowered, a workspace that was
/// never read would pass as clean.
static ALWAYS_ERRORS: [&Rule; 5] = [
    &UNREADABLE_FILE,
    &MERGE_CONFLICT,
    &MISSING_STATE,
    &INVALID_PHASE,
    &INVALID_CONFIG,
];

const OFF: &str = "off";

/// One valid setting, such as `over-budget = "off"`.
#[derive(Clone, Debug)]
pub(super) struct RuleLevel {
    pub rule: &'static Rule,
    /// None if the rule is off.
    pub severity: Option<Severity>,
}

/// Why a setting has no effect.
pub(super) enum SettingError {
    UnknownRule,
    UnknownLevel,
    CannotBeLowered(&'static Rule),
}

impl RuleLevel {
    pub fn parse(setting: &RuleSetting) -> Result<Self, SettingError> {
        let rule = Rule::with_code(&setting.code).ok_or(SettingError::UnknownRule)?;
        let name = setting.level.as_deref().ok_or(SettingError::UnknownLevel)?;
        let severity = Severity::ALL
            .into_iter()
            .find(|severity| severity.as_str() == name);
        if severity.is_none() && name != OFF {
            return Err(SettingError::UnknownLevel);
        }
        if ALWAYS_ERRORS.contains(&rule) && severity != Some(Severity::Error) {
            return Err(SettingError::CannotBeLowered(rule));
        }
        Ok(Self { rule, severity })
    }
}

/// Every word that is a level.
pub fn level_names() -> impl Iterator<Item = &'static str> {
    Severity::ALL.into_iter().map(Severity::as_str).chain([OFF])
}

/// The valid settings of `lsp.toml`. `invalid-config` reports the others.
pub(super) fn configured_levels(shared: &Shared) -> Vec<RuleLevel> {
    let Some(config) = shared.document(CONFIG).and_then(Parsed::<Config>::new) else {
        return Vec::new();
    };
    config
        .settings
        .iter()
        .filter_map(|setting| RuleLevel::parse(setting).ok())
        .collect()
}

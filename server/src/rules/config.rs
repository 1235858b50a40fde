//! Mistakes in `lsp.toml`.

use super::catalog::{INVALID_CONFIG, RULES};
use super::context::RuleContext;
use super::finding::{Finding, report_problems};
use super::levels::{RuleLevel, SettingError, level_names};
use super::suggestions::did_you_mean;
use crate::model::config::{Config, RuleSetting};
use crate::text::{excerpt, listed, nearest};
use crate::workspace::Parsed;
use crate::workspace::layout::CONFIG;

pub(super) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let document = context.shared.document(CONFIG);
    let Some(config) = document.and_then(Parsed::<Config>::new) else {
        return;
    };
    report_problems(&INVALID_CONFIG, config.document, &config.problems, findings);
    for setting in &config.settings {
        if let Err(error) = RuleLevel::parse(setting) {
            findings.push(invalid_setting(config, setting, error));
        }
    }
}

fn invalid_setting(config: Parsed<Config>, setting: &RuleSetting, error: SettingError) -> Finding {
    match error {
        SettingError::UnknownRule => {
            let suggestion = nearest(&setting.code, RULES.map(|rule| rule.code));
            let problem = format!("there is no rule `{}`", excerpt(&setting.code));
            let help = did_you_mean(suggestion, "`devrites-lsp explain` lists the codes");
            Finding::new(&INVALID_CONFIG, config.at(setting.code_text), problem, help)
                .with_suggested_fix(suggestion)
        }
        SettingError::UnknownLevel => {
            let at = config.at(setting.level_text);
            let problem = format!("{} is not a level", excerpt(setting.level_text));
            let help = format!("write one of these, in quotes: {}", listed(level_names()));
            Finding::new(&INVALID_CONFIG, at, problem, help)
        }
        SettingError::CannotBeLowered(rule) => {
            let at = config.at(setting.level_text);
            let problem = format!(
                "`{}` cannot be lowered, since it means that something went unchecked",
                rule.code
            );
            Finding::new(&INVALID_CONFIG, at, problem, "remove this line")
        }
    }
}

//! Mistakes in the root's `ACTIVE` and `lsp.toml`.

use super::catalog::{INVALID_ACTIVE, INVALID_CONFIG, RULES, Severity, UNREAD_FIELD};
use super::context::RuleContext;
use super::finding::{Finding, did_you_mean, report_problems};
use super::levels::{RuleLevel, SettingError, level_names};
use crate::model::config::{Config, RuleSetting};
use crate::text::{BOM, excerpt, listed, nearest};
use crate::workspace::layout::{ACTIVE, CONFIG};
use crate::workspace::{Parsed, Shared};

pub(super) fn check_active(context: &RuleContext, findings: &mut Vec<Finding>) {
    findings.extend(byte_order_mark(context.shared));
    findings.extend(invalid_slug(context.shared));
}

/// Editors leave the mark out of their buffers. So this reads the saved text, and offers no fix,
/// since no edit of the buffer would remove the mark.
fn byte_order_mark(shared: &Shared) -> Option<Finding> {
    let file = shared.files.get(ACTIVE)?;
    if !file.saved()?.text().starts_with(BOM) {
        return None;
    }
    let at = file.first_line();
    let problem =
        "ACTIVE starts with a byte order mark, which the engine takes for part of the slug";
    let help = "save the file as UTF-8 without a BOM (in Vim, `:set nobomb`), \
                or delete it and write it anew";
    Some(Finding::new(&UNREAD_FIELD, at, problem, help))
}

fn invalid_slug(shared: &Shared) -> Option<Finding> {
    let text = shared.active_text()?;
    let at = shared.document(ACTIVE)?.at(text);
    if shared.active().is_none() {
        let problem = if text.contains(['\n', '\r']) {
            "ACTIVE has more than one line"
        } else {
            "ACTIVE is a path, not a slug"
        };
        let help = "write only the name of one folder in work/";
        return Some(Finding::new(&INVALID_ACTIVE, at, problem, help));
    }
    if shared.slugs.contains(text) {
        return None;
    }
    let suggestion = nearest(text, shared.slugs.iter().map(String::as_str));
    let problem = format!("there is no workspace `{}`", excerpt(text));
    let help = did_you_mean(suggestion, "name a folder in work/, or empty the file");
    let mut finding = Finding::new(&INVALID_ACTIVE, at, problem, help);
    // An agent that opens a workspace may write `ACTIVE` first.
    finding.is_left_to_phase = suggestion.is_none();
    Some(finding.lowered_to(Severity::Warning))
}

pub(super) fn check_config(context: &RuleContext, findings: &mut Vec<Finding>) {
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

//! The `explain` command: a rule's page, or the list of rules.

use super::output::{self, CliError, Exit};
use crate::rules::Rule;
use crate::rules::catalog::RULES;
use crate::text::{excerpt, nearest};

pub fn run(code: Option<&str>) -> Result<Exit, CliError> {
    let Some(code) = code else {
        output::print(&rule_list())?;
        return Ok(Exit::Success);
    };
    let Some(rule) = Rule::with_code(&code.to_lowercase()) else {
        return Err(unknown_rule(code));
    };
    output::print(rule.page)?;
    Ok(Exit::Success)
}

fn rule_list() -> String {
    let width = RULES.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    let mut list = String::new();
    for rule in RULES {
        let class = rule.class.label();
        list += &format!("{:width$}  {class:11}  {}\n", rule.code, rule.summary());
    }
    list
}

fn unknown_rule(code: &str) -> CliError {
    let help = match nearest(code, RULES.map(|rule| rule.code)) {
        Some(suggestion) => format!("did you mean `{suggestion}`?"),
        None => "`devrites-lsp explain` lists them".to_owned(),
    };
    let message = format!("there is no rule `{}`; {help}", excerpt(code));
    CliError::new(Exit::CannotStart, message)
}

//! `explain`.

use super::output::{self, CliError, Exit};
use crate::rules::Rule;
use crate::rules::catalog::RULES;
use crate::text::{excerpt, nearest};

pub fn run(code: Option<&str>) -> Result<Exit, CliError> {
    match code {
        None => output::print(&list())?,
        Some(code) => output::print(
            Rule::with_code(&code.to_lowercase())
                .ok_or_else(|| unknown(code))?
                .page,
        )?,
    }
    Ok(Exit::Success)
}

fn list() -> String {
    let width = RULES
        .iter()
        .map(|rule| rule.code.len())
        .max()
        .unwrap_or_default();
    RULES
        .iter()
        .map(|rule| {
            format!(
                "{:width$}  {:11}  {}\n",
                rule.code,
                rule.class.label(),
                rule.summary()
            )
        })
        .collect()
}

fn unknown(code: &str) -> CliError {
    let guess = nearest(code, RULES.map(|rule| rule.code));
    let help = guess.map_or("`devrites-lsp explain` lists them".into(), |guess| {
        format!("did you mean `{guess}`?")
    });
    CliError::new(
        Exit::CannotStart,
        format!("there is no rule `{}`; {help}", excerpt(code)),
    )
}

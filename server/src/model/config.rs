//! `lsp.toml`, which tunes the rules.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use crate::text::{Span, strip_bom};

/// What `lsp.toml` says. Whether its codes and levels exist is for the rules to tell.
#[derive(Debug, Default)]
pub struct Config<'a> {
    pub settings: Vec<RuleSetting<'a>>,
    /// What is not of the right shape, and why.
    pub problems: Vec<(&'a str, String)>,
}

/// One `code = "level"` under `[rules]`.
#[derive(Debug)]
pub struct RuleSetting<'a> {
    pub code: String,
    /// None if the value is not a string.
    pub level: Option<String>,
    pub code_text: &'a str,
    pub level_text: &'a str,
}

impl<'a> Config<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = strip_bom(text);
        let mut config = Self::default();
        match DeTable::parse(text) {
            Ok(table) => config.read_top_level(text, table.get_ref()),
            Err(error) => {
                let place = slice(text, error.span().unwrap_or_default());
                let message = format!("this is not TOML: {}", error.message());
                config.problems.push((place, message));
            }
        }
        config
    }

    fn read_top_level(&mut self, text: &'a str, table: &DeTable) {
        for (key, value) in table {
            if let DeValue::Table(rules) = value.get_ref()
                && key.get_ref().eq_ignore_ascii_case("rules")
            {
                self.read_rules(text, rules);
            } else {
                let message = "this is not the table `[rules]`, nor in it";
                self.problems
                    .push((slice(text, key.span()), message.into()));
            }
        }
    }

    fn read_rules(&mut self, text: &'a str, rules: &DeTable) {
        for (code, value) in rules {
            let level = value.get_ref().as_str();
            self.settings.push(RuleSetting {
                code: code.get_ref().to_lowercase(),
                level: level.map(|level| level.trim().to_lowercase()),
                code_text: slice(text, code.span()),
                level_text: slice(text, value.span()),
            });
        }
    }
}

fn slice(text: &str, range: Range<usize>) -> &str {
    Span::new(range.start, range.end).slice(text)
}

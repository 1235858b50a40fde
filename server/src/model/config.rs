//! `lsp.toml`, which tunes the rules.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::ParseProblem;
use crate::text::{Span, strip_bom};

/// A setting that version 0.2 had. The engine is now detected, so the key is passed over.
const ENGINE: &str = "engine";
const SHAPE_HELP: &str = "write `[rules]`, and under it lines such as `over-budget = \"off\"`";

/// What `lsp.toml` says. Whether its codes and levels exist is for the rules to tell.
#[derive(Debug, Default)]
pub struct Config<'a> {
    pub settings: Vec<RuleSetting<'a>>,
    /// What is not of the right shape.
    pub problems: Vec<ParseProblem<'a>>,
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
                config
                    .problems
                    .push(ParseProblem::new(place, message, SHAPE_HELP));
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
            } else if !key.get_ref().eq_ignore_ascii_case(ENGINE) {
                let message = "this is not the table `[rules]`, nor in that table";
                let place = slice(text, key.span());
                self.problems
                    .push(ParseProblem::new(place, message, SHAPE_HELP));
            }
        }
    }

    fn read_rules(&mut self, text: &'a str, rules: &DeTable) {
        for (code, value) in rules {
            if code.get_ref().eq_ignore_ascii_case(ENGINE) {
                continue;
            }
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

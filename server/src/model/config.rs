//! `lsp.toml`, which tunes the rules.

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
        let slice = |range: std::ops::Range<usize>| Span::new(range.start, range.end).slice(text);
        let mut config = Self::default();
        let table = match DeTable::parse(text) {
            Ok(table) => table.into_inner(),
            Err(error) => {
                let problem = format!("this is not TOML: {}", error.message());
                return Self {
                    problems: vec![(slice(error.span().unwrap_or_default()), problem)],
                    ..config
                };
            }
        };
        for (key, value) in &table {
            match value.get_ref() {
                DeValue::Table(rules) if key.get_ref().eq_ignore_ascii_case("rules") => {
                    config.settings.extend(rules.iter().map(|(code, level)| {
                        RuleSetting {
                            code: code.get_ref().to_lowercase(),
                            level: level
                                .get_ref()
                                .as_str()
                                .map(|level| level.trim().to_lowercase()),
                            code_text: slice(code.span()),
                            level_text: slice(level.span()),
                        }
                    }));
                }
                _ => config.problems.push((
                    slice(key.span()),
                    "this is not the table `[rules]`, nor in it".into(),
                )),
            }
        }
        config
    }
}

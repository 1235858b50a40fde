//! The release of DevRites that is installed in a project.

use std::fmt;
use std::sync::Arc;

use crate::text::{split_while, strip_bom, strip_prefix_any_case};

const PREFIX: &str = "# devrites-version:";

/// A version such as `6.4.4` or `6.5.0-beta.1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    /// Releases are compared by these alone, so a suffix plays no part.
    pub numbers: [u64; 3],
    name: Arc<str>,
}

/// What follows the prefix, if `line` is the one of the installer's manifest that has the version.
pub fn version_on(line: &str) -> Option<&str> {
    Some(strip_prefix_any_case(strip_bom(line).trim_start(), PREFIX)?.trim())
}

impl Release {
    /// None for `unknown`, and for anything else that does not start with three numbers.
    pub fn parse(version: &str) -> Option<Self> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+');
        let (name, _) = split_while(version, is_allowed);
        let (dotted, _suffix) = split_while(name, |c| c.is_ascii_digit() || c == '.');
        let mut parts = dotted.split('.');
        let mut numbers = [0; 3];
        for number in &mut numbers {
            *number = parts.next()?.parse().ok()?;
        }
        Some(Self {
            numbers,
            name: name.into(),
        })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

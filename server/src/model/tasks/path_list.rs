//! The lists of files that a slice may write.

use crate::markdown::unfenced;
use crate::text::strip_prefix_any_case;

pub const ALLOWLIST: &str = "Writer allowlist";
pub const LIKELY_TOUCHED: &str = "Files likely touched";

/// The value on `line`, if it starts with `key` in any case and a colon.
pub fn field_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let after_key = strip_prefix_any_case(line, key)?;
    Some(after_key.strip_prefix(':')?.trim())
}

/// The paths in the `value` of a list.
pub fn paths(value: &str) -> impl Iterator<Item = &str> {
    value
        .split([',', ';'])
        .map(|item| item.trim_matches([' ', '\t', '`', '"', '\'']))
        .filter(|path| !path.is_empty() && !path.eq_ignore_ascii_case("none"))
}

/// The paths of every allowlist in the `text` of `tasks.md`.
pub fn all_allowed_paths(text: &str) -> impl Iterator<Item = &str> {
    unfenced(text)
        .filter_map(|line| field_value(line, ALLOWLIST))
        .flat_map(paths)
}

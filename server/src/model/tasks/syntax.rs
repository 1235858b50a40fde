//! The ids, headers, keys and lists of paths that the engine looks for in `tasks.md`.

use crate::markdown::{Field, Scan};
use crate::model::ids::is_word_byte;
use crate::text::{split_while, strip_prefix_any_case};

pub(super) const SLICE_PREFIX: &str = "SLICE-";
pub(super) const DEPENDENCIES: &str = "Dependencies";
pub(super) const DEPENDS_ON: &str = "depends_on";

/// The two keys that name dependencies. If a slice has both, the first counts.
pub const DEPENDENCY_KEYS: [&str; 2] = [DEPENDENCIES, DEPENDS_ON];

/// The digits that `text` starts with, if a word ends after them.
pub(super) fn number_at_start(text: &str) -> Option<&str> {
    let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
    if digits.is_empty() || rest.as_bytes().first().is_some_and(is_word_byte) {
        return None;
    }
    Some(digits)
}

/// The slice id that `text` starts with.
pub(super) fn id_at_start(text: &str) -> Option<&str> {
    let number = number_at_start(text.strip_prefix(SLICE_PREFIX)?)?;
    Some(&text[..SLICE_PREFIX.len() + number.len()])
}

/// The number of a slice id without its leading zeros: `7` for `SLICE-007`.
pub(super) fn unpadded_number(id: &str) -> &str {
    id[SLICE_PREFIX.len()..].trim_start_matches('0')
}

/// The id on a slice's header. To the engine, a no-break space is no blank.
pub(super) fn header_id(line: &str) -> Option<&str> {
    let title = line.strip_prefix("##")?;
    if !title.starts_with(|c: char| c.is_ascii_whitespace()) {
        return None;
    }
    id_at_start(title.trim_ascii_start())
}

/// Whether `field` was meant to name dependencies, as `- **Depends on:** SLICE-001` was.
pub(super) fn is_meant_as_dependencies(field: &Field) -> bool {
    strip_prefix_any_case(field.key, "depend").is_some() && field.key.len() <= DEPENDENCIES.len()
}

pub const ALLOWLIST: &str = "Writer allowlist";
pub const LIKELY_TOUCHED: &str = "Files likely touched";

/// The value on `line`, if it starts with `key` in any case and a colon.
pub fn field_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    // The colon comes first, since it rules out most lines at one glance.
    let (written_key, rest) = line.split_at_checked(key.len())?;
    let value = rest.strip_prefix(':')?;
    written_key.eq_ignore_ascii_case(key).then(|| value.trim())
}

/// The paths in the `value` of a list.
pub fn paths(value: &str) -> impl Iterator<Item = &str> {
    value
        .split([',', ';'])
        .map(|item| item.trim_matches([' ', '\t', '`', '"', '\'']))
        .filter(|path| !path.is_empty() && !path.eq_ignore_ascii_case("none"))
}

/// The paths of every allowlist in `tasks.md`.
pub fn all_allowed_paths<'a>(scan: &Scan<'a>) -> impl Iterator<Item = &'a str> {
    scan.unfenced()
        .filter_map(|line| field_value(line, ALLOWLIST))
        .flat_map(paths)
}

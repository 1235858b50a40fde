//! Numbers as the engine accepts them. Rust's own parser also takes a sign.

/// Whether `text` is one or more ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is digits with no leading zero: `0` or `70`, but not `07`.
pub(super) fn is_unpadded_number(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

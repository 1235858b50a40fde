//! Code spans: text between runs of backticks.

use crate::text::split_while;

/// The parts of `line` that lie in no code span. What follows a span that is not closed counts as
/// code.
pub fn outside_code(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (prose, code) = rest.split_at(rest.find('`').unwrap_or(rest.len()));
        rest = skip_code_span(code);
        Some(prose)
    })
}

/// What follows the code span that `text` starts with. Only a run of as many backticks closes it.
fn skip_code_span(text: &str) -> &str {
    let (opener, mut rest) = split_while(text, |c| c == '`');
    while let Some(start) = rest.find('`') {
        let (backticks, after) = split_while(&rest[start..], |c| c == '`');
        if backticks == opener {
            return after;
        }
        rest = after;
    }
    ""
}

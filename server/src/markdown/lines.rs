//! Lines, and which of them are fenced code.

/// One line. Only LF ends a line, as in the engine.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its LF or CRLF.
    pub text: &'a str,
    /// The line with its ending.
    pub whole: &'a str,
    /// Whether it is a fence line, or lies between two.
    pub fenced: bool,
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// The LF or CRLF; empty on a last line that has none.
    pub fn ending(&self) -> &'a str {
        &self.whole[self.text.len()..]
    }

    /// The text, unless it is fenced code.
    pub fn prose(&self) -> Option<&'a str> {
        (!self.fenced).then_some(self.text)
    }
}

/// Every line of `text`.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    let mut open: Option<&str> = None;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let whole;
        (whole, rest) =
            rest.split_at(memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1));
        let text = whole.strip_suffix('\n').unwrap_or(whole);
        let text = text.strip_suffix('\r').unwrap_or(text);
        let was_open = open.is_some();
        open = fence_after(open, text);
        Some(Line {
            text,
            whole,
            fenced: was_open || open.is_some(),
        })
    })
}

/// The text of every line outside fenced code.
pub fn unfenced(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter_map(|line| line.prose())
}

/// The text of each line that holds `mark`, fenced or not. The other lines cost next to nothing.
pub fn lines_with<'a>(text: &'a str, mark: &str) -> impl Iterator<Item = &'a str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let found = memchr::memmem::find(rest.as_bytes(), mark.as_bytes())?;
        rest = &rest[memchr::memrchr(b'\n', &rest.as_bytes()[..found]).map_or(0, |at| at + 1)..];
        let line = lines(rest).next()?;
        rest = &rest[line.whole.len()..];
        Some(line.text)
    })
}

/// How many bytes of spaces and tabs start `line`.
pub fn indent(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
}

/// The run of backticks or tildes that is still open after `line`.
pub(super) fn fence_after<'a>(open: Option<&'a str>, line: &'a str) -> Option<&'a str> {
    let Some((run, after)) = fence_run(line) else {
        return open;
    };
    match open {
        Some(opener) if run.starts_with(opener) && indent(after) == after.len() => None,
        Some(_) => open,
        None if run.starts_with('`') && after.contains('`') => None,
        None => Some(run),
    }
}

/// The run of backticks or tildes that starts `line`, and what follows it.
pub(super) fn fence_run(line: &str) -> Option<(&str, &str)> {
    let spaces = line
        .bytes()
        .take(3)
        .take_while(|&byte| byte == b' ')
        .count();
    let rest = &line[spaces..];
    let mark = rest
        .bytes()
        .next()
        .filter(|mark| matches!(mark, b'`' | b'~'))?;
    let length = rest.bytes().take_while(|&byte| byte == mark).count();
    (length >= 3).then(|| rest.split_at(length))
}

//! Fences that were not meant to hide what they hide.

use memchr::memmem;

use super::lines::{Line, fence_after, fence_run, lines};
use crate::text::{Span, strip_bom};

/// What is wrong with a fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceProblem {
    NeverClosed,
    /// It starts on the first line and ends on the last, as when a chat's reply is saved as it came.
    WrapsFile,
}

#[derive(Clone, Copy, Debug)]
pub struct StrayFence<'a> {
    pub problem: FenceProblem,
    pub opener: Line<'a>,
    /// The last line of a fence that wraps the file.
    pub closer: Option<Line<'a>>,
    /// The lines that it turns into code.
    pub hidden: &'a str,
}

/// A fence whose end has not been seen yet.
struct OpenFence<'a> {
    line: Line<'a>,
    run: &'a str,
    /// A line such as "```sh" inside it. Its writer must have believed that no fence was open.
    next_opener: Option<Line<'a>>,
}

/// The fences of `text` that lack their own closing line, or the one that wraps all of it.
pub fn stray_fences(text: &str) -> Vec<StrayFence<'_>> {
    let text = strip_bom(text);
    let mut found = Vec::new();
    if memmem::find(text.as_bytes(), b"```").is_none()
        && memmem::find(text.as_bytes(), b"~~~").is_none()
    {
        return found;
    }
    let content = Span::locate(text.trim(), text);
    let is_first = |line: Line| Span::locate(line.whole, text).start <= content.start;
    let is_last = |line: Line| Span::locate(line.whole, text).end >= content.end;
    let mut first_opener = None;
    // The opener and the closer of the last fence that seemed sound.
    let mut last_closed = None;
    let mut open: Option<OpenFence> = None;
    for line in lines(text).filter(|line| line.fenced) {
        let Some(fence) = &mut open else {
            open = fence_after(None, line.text).map(|run| OpenFence {
                line,
                run,
                next_opener: None,
            });
            if is_first(line) {
                first_opener = Some(line);
            }
            continue;
        };
        if fence_after(Some(fence.run), line.text).is_some() {
            if fence.next_opener.is_none() && fence_after(None, line.text) == Some(fence.run) {
                fence.next_opener = Some(line);
            }
        } else if is_first(fence.line) && is_last(line) {
            return vec![wrapping(text, fence.line, line)];
        } else {
            last_closed = Some((fence.line, line));
            // The closing line was written for the inner fence.
            if let Some(next) = fence.next_opener {
                last_closed = None;
                found.push(never_closed(
                    text,
                    fence.line,
                    Span::locate(next.whole, text).start,
                ));
            }
            open = None;
        }
    }
    let Some(fence) = open else {
        // With bare code blocks inside a wrapped file, all fences pair up wrongly. The title in the first gives it away.
        if let Some((first, (_, last))) = first_opener.zip(last_closed)
            && is_last(last)
            && text_after(text, first).trim_start().starts_with("# ")
        {
            return vec![wrapping(text, first, last)];
        }
        return found;
    };
    // A code block inside a wrapped file ends the wrapper early, and the wrapper's own end then opens a fence.
    let is_bare = fence_run(fence.line.text).is_some_and(|(_, info)| info.trim().is_empty());
    if let Some(first) = first_opener
        && is_bare
        && is_last(fence.line)
        && !is_first(fence.line)
    {
        return vec![wrapping(text, first, fence.line)];
    }
    // An open fence takes the bare opener of the next code block for its end, and that block's end is left over.
    if let Some((opener, closer)) = last_closed
        && is_bare
        && !has_text_below(text, fence.line)
        && has_text_below(text, closer)
        && has_text_above(text, fence.line)
    {
        found.push(never_closed(
            text,
            opener,
            Span::locate(closer.whole, text).start,
        ));
    }
    found.push(never_closed(text, fence.line, text.len()));
    found
}

fn text_after<'a>(text: &'a str, line: Line) -> &'a str {
    &text[Span::locate(line.whole, text).end..]
}

fn has_text_below(text: &str, line: Line) -> bool {
    text_after(text, line)
        .lines()
        .next()
        .is_some_and(|below| !below.trim().is_empty())
}

fn has_text_above(text: &str, line: Line) -> bool {
    text[..Span::locate(line.whole, text).start]
        .lines()
        .next_back()
        .is_some_and(|above| !above.trim().is_empty())
}

fn never_closed<'a>(text: &'a str, opener: Line<'a>, end: usize) -> StrayFence<'a> {
    let hidden = Span::new(Span::locate(opener.whole, text).end, end).slice(text);
    StrayFence {
        problem: FenceProblem::NeverClosed,
        opener,
        closer: None,
        hidden,
    }
}

fn wrapping<'a>(text: &'a str, opener: Line<'a>, closer: Line<'a>) -> StrayFence<'a> {
    let hidden = Span::new(
        Span::locate(opener.whole, text).end,
        Span::locate(closer.whole, text).start,
    )
    .slice(text);
    StrayFence {
        problem: FenceProblem::WrapsFile,
        opener,
        closer: Some(closer),
        hidden,
    }
}

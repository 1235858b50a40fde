//! Fences that turn text into code by mistake.

use super::Scan;
use super::lines::{Fence, Line};
use crate::text::Span;

/// What is wrong with a fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FenceProblem {
    NeverClosed,
    /// It starts on the first line and ends on the last, as when a chat's reply is saved as it
    /// came.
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

/// The fences that lack their own closing line, or the one that wraps the whole text.
pub fn stray_fences<'a>(scan: &Scan<'a>) -> Vec<StrayFence<'a>> {
    let scan = scan.without_bom();
    let text = scan.text();
    if !scan.has_fence_marks() {
        return Vec::new();
    }
    let blocks = code_blocks(scan);
    if let Some(wrapper) = find_wrapper(text, &blocks) {
        return vec![wrapper];
    }

    let mut found = Vec::new();
    let mut previous = None;
    for block in &blocks {
        if block.closer.is_none() {
            if let Some(previous) = previous
                && let Some(stray) = find_stolen_opener(text, previous, block)
            {
                found.push(stray);
            }
            found.push(never_closed(text, block.opener, text.len()));
        } else if let Some(inner_opener) = block.inner_opener {
            // The closing line was written for the inner fence.
            found.push(never_closed(
                text,
                block.opener,
                start_of(text, inner_opener),
            ));
        }
        previous = Some(block);
    }
    found
}

/// Fenced code, as the engine pairs the fences.
struct CodeBlock<'a> {
    opener: Line<'a>,
    fence: Fence<'a>,
    /// The first line inside that opens a fence of the same kind and names a language. Its writer
    /// must have believed that no fence was open.
    inner_opener: Option<Line<'a>>,
    closer: Option<Line<'a>>,
}

impl<'a> CodeBlock<'a> {
    /// Whether the opener names no language, and so may have been meant as a closing line.
    fn has_bare_opener(&self) -> bool {
        self.fence.info.trim().is_empty()
    }

    /// The closing line, unless it was written for an inner fence.
    fn own_closer(&self) -> Option<Line<'a>> {
        if self.inner_opener.is_some() {
            None
        } else {
            self.closer
        }
    }
}

fn code_blocks<'a>(scan: &Scan<'a>) -> Vec<CodeBlock<'a>> {
    let mut blocks: Vec<CodeBlock> = Vec::new();
    for line in scan
        .lines()
        .filter(|line| line.fenced && !line.is_in_list_fence)
    {
        let Some(fence) = Fence::parse(line.text) else {
            continue;
        };
        let Some(open) = blocks.last_mut().filter(|block| block.closer.is_none()) else {
            blocks.push(CodeBlock {
                opener: line,
                fence,
                inner_opener: None,
                closer: None,
            });
            continue;
        };
        if fence.closes(open.fence) {
            open.closer = Some(line);
        } else if open.inner_opener.is_none() && fence.can_open() && fence.marks == open.fence.marks
        {
            open.inner_opener = Some(line);
        }
    }
    blocks
}

/// The fence around the whole of `text`, if there is one.
fn find_wrapper<'a>(text: &'a str, blocks: &[CodeBlock<'a>]) -> Option<StrayFence<'a>> {
    let content = Span::locate(text.trim(), text);
    let opener = blocks.first()?.opener;
    let last = blocks.last()?;
    let closer = last.closer.unwrap_or(last.opener);
    if start_of(text, opener) > content.start || end_of(text, closer) < content.end {
        return None;
    }
    let is_wrapper = if blocks.len() == 1 {
        last.closer.is_some()
    } else if last.closer.is_none() {
        // A code block inside the file ended the wrapper early, so the wrapper's own end opens a
        // fence.
        last.has_bare_opener()
    } else {
        // With bare code blocks inside the file, all fences pair up wrongly. Only the title in the
        // first block shows that it is not code.
        last.own_closer().is_some() && text[end_of(text, opener)..].trim_start().starts_with("# ")
    };
    if !is_wrapper {
        return None;
    }
    Some(StrayFence {
        problem: FenceProblem::WrapsFile,
        opener,
        closer: Some(closer),
        hidden: Span::new(end_of(text, opener), start_of(text, closer)).slice(text),
    })
}

/// Blames `previous` if it only seems closed, because it took the bare opener of the next code
/// block for its end. That block's real end is then left over, and opens `unclosed`.
fn find_stolen_opener<'a>(
    text: &'a str,
    previous: &CodeBlock<'a>,
    unclosed: &CodeBlock<'a>,
) -> Option<StrayFence<'a>> {
    let closer = previous.own_closer()?;
    let closer_looks_like_opener = has_text_below(text, closer);
    let opener_looks_like_closer = unclosed.has_bare_opener()
        && has_text_above(text, unclosed.opener)
        && !has_text_below(text, unclosed.opener);
    if !closer_looks_like_opener || !opener_looks_like_closer {
        return None;
    }
    Some(never_closed(text, previous.opener, start_of(text, closer)))
}

fn never_closed<'a>(text: &'a str, opener: Line<'a>, end: usize) -> StrayFence<'a> {
    StrayFence {
        problem: FenceProblem::NeverClosed,
        opener,
        closer: None,
        hidden: Span::new(end_of(text, opener), end).slice(text),
    }
}

fn start_of(text: &str, line: Line) -> usize {
    Span::locate(line.whole, text).start
}

fn end_of(text: &str, line: Line) -> usize {
    Span::locate(line.whole, text).end
}

fn has_text_below(text: &str, line: Line) -> bool {
    let below = text[end_of(text, line)..].lines().next();
    below.is_some_and(|below| !below.trim().is_empty())
}

fn has_text_above(text: &str, line: Line) -> bool {
    let above = text[..start_of(text, line)].lines().next_back();
    above.is_some_and(|above| !above.trim().is_empty())
}

//! Colour on a terminal, and wrapping. Whatever is painted has its control characters escaped.

use std::borrow::Cow;
use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};

use super::output;
use crate::disk::process;
use crate::text::{escape_controls, wrap_to};
use crate::views::AgentState;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Text is never wrapped more widely than this, since long lines are hard to read.
const MAX_WIDTH: usize = 100;
const WIDTH_WITHOUT_TERMINAL: usize = 80;
/// The most lines that one text takes in a row of a menu.
const MAX_MENU_LINES: usize = 4;

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(output::has_colour);
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| process::is_terminal(std::io::stdout()));

/// `text`, safe to print, and in `style` if stdout shows colour.
pub fn paint(style: Style, text: &str) -> String {
    painted(style, escape_controls(text)).into()
}

fn painted(style: Style, safe_text: Cow<str>) -> Cow<str> {
    if *HAS_COLOUR {
        format!("{style}{safe_text}{style:#}").into()
    } else {
        safe_text
    }
}

pub fn state_style(state: AgentState) -> Style {
    match state {
        AgentState::Waiting => AnsiColor::Yellow.on_default().bold(),
        AgentState::Stuck => RED.bold(),
        AgentState::Stopped => AnsiColor::Magenta.on_default().bold(),
        AgentState::Idle => GREEN.bold(),
        AgentState::Open => CYAN,
    }
}

/// `text` after `lead`, with its later lines indented as far, wrapped to fit.
pub fn paragraph(style: Style, lead: &str, text: &str) -> String {
    let margin = " ".repeat(textwrap::core::display_width(lead));
    let mut result = String::new();
    for line in text.lines() {
        for row in wrap(&escape_controls(line), margin.len()) {
            let start = if result.is_empty() {
                lead
            } else {
                margin.as_str()
            };
            result += start;
            result += &painted(style, row.into());
            result.push('\n');
        }
    }
    result
}

/// `label` as a row of a menu, safe to print. Each of its lines is wrapped and not cut, so that two
/// rows which start alike can be told apart.
pub fn menu_row(label: &str) -> String {
    let mut rows = Vec::new();
    for line in label.lines() {
        // The menu's pointer takes two columns, and the last one stays free.
        let line = escape_controls(line);
        let mut wrapped = wrap(&line, 3);
        if wrapped.len() > MAX_MENU_LINES {
            wrapped.splice(MAX_MENU_LINES - 2..wrapped.len() - 1, ["…"]);
        }
        rows.extend(wrapped.into_iter().map(String::from));
    }
    rows.join("\n  ")
}

/// `line` in pieces that fit beside a margin.
fn wrap(line: &str, margin: usize) -> Vec<&str> {
    wrap_to(line, text_width().saturating_sub(margin))
}

/// The columns that a line of text may take.
pub fn text_width() -> usize {
    let columns = terminal_size().map_or(WIDTH_WITHOUT_TERMINAL, |(columns, _)| columns);
    columns.min(MAX_WIDTH)
}

/// Its columns and its lines.
pub fn terminal_size() -> Option<(usize, usize)> {
    if !*IS_TERMINAL {
        return None;
    }
    match crossterm::terminal::size() {
        Ok((columns, lines)) if columns > 0 => Some((columns.into(), lines.into())),
        _ => None,
    }
}

//! Colour and wrapping, on a terminal. Whatever is painted has its control characters escaped.

use std::borrow::Cow;
use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};

use super::output;
use crate::disk::process;
use crate::text::{escape_controls, one_line};
use crate::views::AgentState;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Text is never wrapped more narrowly than this.
const MIN_WIDTH: usize = 20;

static HAS_COLOUR: LazyLock<bool> = LazyLock::new(output::has_colour);

/// `text`, safe to print, and in `style` if stdout shows colour.
pub fn paint(style: Style, text: &str) -> String {
    let text = escape_controls(text);
    if *HAS_COLOUR {
        format!("{style}{text}{style:#}")
    } else {
        text.into()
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

/// `text` after `lead`, with its later lines indented as far. On a terminal it is wrapped to fit.
pub fn paragraph(style: Style, lead: &str, text: &str) -> String {
    let margin = " ".repeat(lead.len());
    let mut result = String::new();
    for line in text.lines() {
        let line = escape_controls(line);
        let rows = match terminal_width() {
            Some(width) => textwrap::wrap(&line, width.saturating_sub(lead.len()).max(MIN_WIDTH)),
            None => vec![Cow::Borrowed(&*line)],
        };
        for row in rows {
            let start = if result.is_empty() {
                lead
            } else {
                margin.as_str()
            };
            result += &format!("{start}{}\n", paint(style, &row));
        }
    }
    result
}

/// As much of `text` as fits a row of a menu, safe to print.
pub fn on_one_line(text: &str) -> String {
    let line = one_line(text);
    let line = escape_controls(&line);
    // The menu's pointer takes two columns, and the mark of the cut one more.
    let width = terminal_width().unwrap_or(80).max(MIN_WIDTH) - 4;
    let rows = textwrap::wrap(&line, width);
    match &rows[..] {
        [first, _, ..] => format!("{first}…"),
        _ => line.to_string(),
    }
}

fn terminal_width() -> Option<usize> {
    if !process::is_terminal(std::io::stdout()) {
        return None;
    }
    match crossterm::terminal::size() {
        Ok((columns, _)) if columns > 0 => Some(columns.into()),
        _ => None,
    }
}

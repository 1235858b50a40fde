//! Colour, on a terminal. Every text that is painted has its control characters escaped first.

use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};

use super::output;
use crate::text::escape_controls;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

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

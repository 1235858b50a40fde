//! A screen of its own on the terminal, on which a text is shown and a key is read.

use std::io::{self, Write};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::interruption;
use super::output::{CliError, Exit};
use super::style::{DIM, paint, terminal_size};

/// The terminal is put back when this is dropped.
pub struct FullScreen(());

impl FullScreen {
    pub fn enter() -> Result<Self, CliError> {
        interruption::watch_signals();
        interruption::set_full_screen(true);
        let screen = Self(());
        terminal::enable_raw_mode().map_err(lost_terminal)?;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)
            .map_err(lost_terminal)?;
        // A paste then comes as one event, and its letters are not taken for keys. An old Windows
        // console lacks this.
        execute!(io::stdout(), event::EnableBracketedPaste).ok();
        Ok(screen)
    }

    /// Shows the three texts until a key is pressed that does not scroll the `body`. Ctrl-C counts
    /// as Escape, and a change of the terminal's size as no key.
    pub fn ask(&mut self, header: &str, body: &str, footer: &str) -> Result<KeyCode, CliError> {
        let lines = Vec::from_iter(body.lines());
        let height = terminal_size().map_or(24, |(_, height)| height);
        // One line stays blank above the body, and the one below it says if there is more.
        let taken = header.lines().count() + footer.lines().count() + 2;
        let room = height.saturating_sub(taken).max(1);
        let last_top = lines.len().saturating_sub(room);
        let mut top = 0;
        loop {
            let mut rows = Vec::from_iter(header.lines());
            rows.push("");
            rows.extend((top..top + room).map(|row| lines.get(row).copied().unwrap_or_default()));
            let more = paint(DIM, if top < last_top { "↓ more below" } else { "" });
            rows.push(&more);
            rows.extend(footer.lines());
            draw(&rows).map_err(lost_terminal)?;
            match read_key().map_err(lost_terminal)? {
                KeyCode::Down | KeyCode::Char('j') => top = (top + 1).min(last_top),
                KeyCode::PageDown | KeyCode::Char(' ') => top = (top + room).min(last_top),
                KeyCode::Up | KeyCode::Char('k') => top = top.saturating_sub(1),
                KeyCode::PageUp => top = top.saturating_sub(room),
                key => return Ok(key),
            }
        }
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        execute!(io::stdout(), event::DisableBracketedPaste).ok();
        execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
        interruption::set_full_screen(false);
    }
}

fn draw(rows: &[&str]) -> io::Result<()> {
    let mut bytes = Vec::new();
    queue!(
        bytes,
        cursor::MoveTo(0, 0),
        Clear(ClearType::FromCursorDown)
    )?;
    bytes.extend(rows.join("\r\n").bytes());
    let mut stdout = io::stdout().lock();
    stdout.write_all(&bytes)?;
    stdout.flush()
}

fn read_key() -> io::Result<KeyCode> {
    loop {
        match event::read()? {
            Event::Resize(..) => return Ok(KeyCode::Null),
            // A key that is held down would agree to screens that nobody has seen.
            Event::Key(key) if key.kind == KeyEventKind::Press => {
                let has_control = key
                    .modifiers
                    .intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
                match key.code {
                    KeyCode::Char('c' | 'd') if has_control => return Ok(KeyCode::Esc),
                    _ if has_control => {}
                    KeyCode::Char(letter) => return Ok(KeyCode::Char(letter.to_ascii_lowercase())),
                    code => return Ok(code),
                }
            }
            _ => {}
        }
    }
}

fn lost_terminal(error: io::Error) -> CliError {
    CliError::new(
        Exit::Failure,
        format!("the terminal cannot be used: {error}"),
    )
}

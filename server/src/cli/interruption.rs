//! Being ended in the middle of a prompt or an editor: the terminal is put back, and what the user
//! has written is kept in a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use super::output;
use crate::disk::AnswerFile;
use crate::text::escape_controls;

/// What the user has written, and is not recorded yet.
struct Unrecorded {
    /// The answer that they wrote last.
    draft: String,
    /// What stands in the open prompt.
    input: String,
    /// The file that is open in their editor.
    edited_file: Option<PathBuf>,
}

static UNRECORDED: Mutex<Unrecorded> = Mutex::new(Unrecorded {
    draft: String::new(),
    input: String::new(),
    edited_file: None,
});

/// Set at the very moment of a SIGINT or SIGQUIT. The watching thread may wake only once the editor
/// has ended, and could not tell by itself that the signal was the editor's.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

static IS_FULL_SCREEN: AtomicBool = AtomicBool::new(false);

pub fn set_full_screen(is_on: bool) {
    IS_FULL_SCREEN.store(is_on, Ordering::SeqCst);
}

pub fn set_draft(text: &str) {
    UNRECORDED.lock().draft = text.into();
}

pub fn set_input(text: &str) {
    UNRECORDED.lock().input = text.into();
}

pub fn take_input() -> String {
    std::mem::take(&mut UNRECORDED.lock().input)
}

/// Runs `edit`, during which Ctrl-C and Ctrl-\ are for the editor alone.
pub fn while_editing<T>(file: PathBuf, edit: impl FnOnce() -> T) -> T {
    UNRECORDED.lock().edited_file = Some(file);
    watch_signals();
    let result = edit();
    IS_INTERRUPTED.store(false, Ordering::SeqCst);
    UNRECORDED.lock().edited_file = None;
    result
}

/// For when the terminal has gone, so that nothing can be shown on it.
pub fn keep_unrecorded() {
    UNRECORDED.lock().keep();
}

pub fn kept_in(file: &Path) -> String {
    let line = format!("What you wrote is kept in {}", file.display());
    escape_controls(&line).into()
}

impl Unrecorded {
    fn keep(&mut self) {
        if let Some(file) = &self.edited_file {
            output::note(&kept_in(file));
            return;
        }
        for text in [&mut self.draft, &mut self.input].map(std::mem::take) {
            if text.trim().is_empty() {
                continue;
            }
            match AnswerFile::create(&format!("{text}\n")) {
                Ok(file) => output::note(&kept_in(&file.keep())),
                Err(_) => tell_unrecorded(&text),
            }
        }
    }
}

pub fn tell_unrecorded(text: &str) {
    output::note("Not recorded:");
    for line in text.lines() {
        output::note(&format!("    {}", escape_controls(line)));
    }
}

/// From now on, a signal that ends the process tidies up first. Windows has no such signals.
pub fn watch_signals() {
    #[cfg(unix)]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        // If it fails, the signals keep their usual effect.
        ONCE.call_once(|| drop(spawn_watcher()));
    }
}

#[cfg(unix)]
fn spawn_watcher() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    const FROM_KEYS: [i32; 2] = [SIGINT, SIGQUIT];
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGTERM])?;
    for signal in FROM_KEYS {
        // Handlers run in this order, so the flag is set before the thread wakes.
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone())?;
        signals.add_signal(signal)?;
    }
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // The lock is held to the end, so that the main thread cannot exit half-way through.
            let mut unrecorded = UNRECORDED.lock();
            let is_for_editor =
                unrecorded.edited_file.is_some() || !IS_INTERRUPTED.load(Ordering::SeqCst);
            if FROM_KEYS.contains(&signal) && is_for_editor {
                continue;
            }
            restore_terminal();
            unrecorded.keep();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    })?;
    Ok(())
}

/// Undoes what an open prompt has done to the terminal.
#[cfg(unix)]
fn restore_terminal() {
    use crossterm::{cursor, event, terminal};

    if !terminal::is_raw_mode_enabled().unwrap_or(false) {
        return;
    }
    terminal::disable_raw_mode().ok();
    if IS_FULL_SCREEN.load(Ordering::SeqCst) {
        crossterm::execute!(std::io::stdout(), terminal::LeaveAlternateScreen).ok();
    }
    output::note("");
    crossterm::execute!(
        std::io::stderr(),
        terminal::Clear(terminal::ClearType::FromCursorDown),
        event::DisableBracketedPaste,
        cursor::Show
    )
    .ok();
}

//! The program in a pseudo-terminal, with an emulator that keeps the screen.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Once};
use std::time::Duration;

use rexpect::process::PtyProcess;
use signal_hook::consts::SIGINT;

use crate::support::{BINARY, NOW, Project};

pub const ENTER: &str = "\r";
pub const DOWN: &str = "\x1b[B";
pub const ESCAPE: &str = "\x1b";
pub const CTRL_C: &str = "\x03";

pub const WHICH: &str = "Which question?";
pub const MENU: &str = "Your answer:";
pub const CONFIRM: &str = "? Record it?";

/// Rows and columns. The first has room for all that a test prints.
const ROOMY: (u16, u16) = (200, 120);
const SMALL: (u16, u16) = (24, 80);
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Terminal {
    keyboard: File,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// All that the program has written, with its escape sequences.
    pub written: Vec<u8>,
    _process: PtyProcess,
}

impl Terminal {
    /// The editor is the shell script `editor` at the top of the project.
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        Self::spawn(project, &[&[BINARY], arguments].concat(), ROOMY)
    }

    /// The same at 80 by 24.
    pub fn start_small(project: &Project, arguments: &[&str]) -> Self {
        Self::spawn(project, &[&[BINARY], arguments].concat(), SMALL)
    }

    /// Runs a shell's `script`, in which the program is `devrites-lsp`.
    pub fn shell(project: &Project, script: &str) -> Self {
        Self::spawn(project, &["/bin/sh", "-c", script], ROOMY)
    }

    fn spawn(project: &Project, words: &[&str], (rows, columns): (u16, u16)) -> Self {
        stop_ignoring_ctrl_c();
        // Like a user's shell, this one outlives a Ctrl-C.
        let script =
            format!(r#"trap : INT; stty echo rows {rows} cols {columns}; "$@"; echo "[exit $?]""#);
        let folder = Path::new(BINARY).parent().unwrap().display();
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &script, "sh"])
            .args(words)
            .current_dir(project.top())
            .env_clear()
            .env("PATH", format!("{folder}:/usr/bin:/bin"))
            .env("TERM", "xterm-256color")
            .env("TMPDIR", project.top())
            .env("EDITOR", "/bin/sh editor")
            .env("DEVRITES_NOW", NOW);
        let process = PtyProcess::new(command).unwrap();
        let mut display = process.get_file_handle().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = display.read(&mut bytes) {
                sender.send(bytes[..count].to_vec()).ok();
            }
        });
        Self {
            keyboard: process.get_file_handle().unwrap(),
            output,
            emulator: vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0),
            written: Vec::new(),
            _process: process,
        }
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    /// Whether the cursor shows, and a paste arrives as plain keys.
    pub fn is_ordinary(&self) -> bool {
        let screen = self.emulator.screen();
        !screen.hide_cursor() && !screen.bracketed_paste() && !screen.alternate_screen()
    }

    /// Waits until the screen shows `text`.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(TIMEOUT) else {
                panic!("no {text:?} on the screen:\n{}", self.screen());
            };
            self.emulator.process(&bytes);
            self.written.extend(bytes);
        }
        self
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Narrows a menu to the row with `word`, and takes it.
    #[track_caller]
    pub fn chooses(&mut self, prompt: &str, word: &str) -> &mut Self {
        self.sees(&format!("? {prompt}")).types(word).types(ENTER)
    }

    #[track_caller]
    pub fn exits(&mut self, status: i32) {
        self.sees("[exit ").sees(&format!("[exit {status}]"));
    }
}

/// A script's `cargo test &` ignores SIGINT, and its children would inherit that. They do not inherit a handler.
fn stop_ignoring_ctrl_c() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let always = Arc::new(AtomicBool::new(true));
        signal_hook::flag::register_conditional_default(SIGINT, always).unwrap();
    });
}

/// The text of the file in which, as `printed` says, the user's words are kept.
#[track_caller]
pub fn kept_text(printed: &str) -> String {
    let (_, rest) = printed.split_once("is kept in ").expect(printed);
    std::fs::read_to_string(rest.lines().next().unwrap()).expect(printed)
}

//! The server's process, and the messages on its stdin and stdout.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::NamedTempFile;

/// Only a test that fails waits this long.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Dropping it ends the server, and fails the test if the server logged a panic that nobody looked
/// for.
pub struct Wire {
    child: Child,
    inbox: Receiver<Value>,
    log: NamedTempFile,
}

impl Wire {
    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let stderr = fs::File::options().append(true).open(&log).unwrap();
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap();
        let (mut stdout, (sender, inbox)) =
            (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|one| sender.send(one))
        });
        Self { child, inbox, log }
    }

    pub fn send_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes.as_ref())
            .unwrap();
    }

    pub fn send_body(&mut self, body: impl AsRef<[u8]>) {
        self.send_bytes(frame(body.as_ref()));
    }

    pub fn receive(&self, deadline: Instant) -> Option<Value> {
        self.inbox
            .recv_timeout(deadline.checked_duration_since(Instant::now())?)
            .ok()
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    /// Waits for the server to end by itself.
    #[track_caller]
    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("the server to exit", || self.child.try_wait().unwrap()).code()
    }

    /// What the server has logged since this was last asked.
    pub fn take_log(&mut self) -> String {
        let log = fs::read_to_string(&self.log).unwrap();
        self.log.as_file().set_len(0).unwrap();
        log
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
        let log = self.take_log();
        assert!(
            thread::panicking() || !log.contains("panicked"),
            "the server logged:\n{log}"
        );
    }
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [
        format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

/// Tries `attempt` until it gives something.
#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Strict, so that anything but a message on stdout fails the test.
fn read_message(stdout: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    stdout
        .read_line(&mut header)
        .and_then(|_| stdout.read_line(&mut header))
        .ok()
        .filter(|&read| read > 0)?;
    let length = header
        .strip_prefix("Content-Length: ")
        .and_then(|rest| rest.strip_suffix("\r\n\r\n")?.parse().ok());
    let mut body = vec![0; length.expect(&header)];
    stdout.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

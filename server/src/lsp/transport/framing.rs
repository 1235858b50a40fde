//! Messages on stdin and stdout, as bytes.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_HEADER_BYTES: usize = 4096;
const LENGTH_HEADER: &str = "content-length:";

/// How long the process may outlive its stdin.
pub const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// A message's body, or why there is none.
pub type Frame = Result<Vec<u8>, &'static str>;

/// Reads stdin on a thread of its own, so that a client is never held up by a busy server.
pub fn read_stdin() -> UnboundedReceiver<Frame> {
    let (sender, receiver) = unbounded_channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(frame) = read_frame(&mut input) {
            sender.send(frame).ok();
        }
        drop(sender);
        // The main thread may be stuck writing to a client that reads no more.
        std::thread::sleep(GRACE_PERIOD);
        std::process::exit(0);
    });
    receiver
}

/// None at the end of the input.
///
/// Whatever precedes a length header is passed over. After a message with a wrong length, that is
/// how the start of the next one is found.
fn read_frame(input: &mut impl BufRead) -> Option<Frame> {
    let mut length = None;
    let mut has_header = false;
    loop {
        let bytes = read_line_end(input)?;
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        let line = line.trim();
        if line.is_empty() && has_header {
            break;
        }
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse::<u64>().ok();
        }
        if !line.is_empty() {
            has_header = true;
        }
    }
    let Some(length) = length else {
        return Some(Err("the message has no valid Content-Length"));
    };
    let mut body = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(Err("the message is over the limit of 64 MiB"));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).ok()?;
    if (bytes.len() as u64) < length {
        return None;
    }
    Some(Ok(bytes))
}

/// Reads a line of any length, and gives at least its last [`MAX_HEADER_BYTES`] bytes.
fn read_line_end(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        let excess = line.len().saturating_sub(MAX_HEADER_BYTES);
        line.drain(..excess);
        let mut chunk = input.take(MAX_HEADER_BYTES as u64);
        let bytes_read = chunk.read_until(b'\n', &mut line).ok()?;
        if bytes_read == 0 {
            return None;
        }
    }
    Some(line)
}

/// Takes `json` over and frames it in place, since a status can be megabytes long.
pub fn write_frame(json: String) -> io::Result<()> {
    // Stdout is buffered by line, so without a last newline each message would take two writes.
    let mut frame = json + "\n";
    frame.insert_str(0, &format!("Content-Length: {}\r\n\r\n", frame.len()));
    let mut output = io::stdout().lock();
    output.write_all(frame.as_bytes())?;
    output.flush()
}

//! A language server that checks nothing. The time it takes to answer a keystroke is that of the
//! client and the pipes, which no real server can go below.

use std::fs::File;
use std::io::{self, BufRead, Write};
use std::os::fd::AsFd;

fn main() -> io::Result<()> {
    let mut input = io::stdin().lock();
    // `Stdout` flushes at line ends, so it would send the header and the body in two writes.
    let mut output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    while let Some(message) = read_message(&mut input)? {
        if let Some(reply) = reply_to(&message) {
            let framed = format!("Content-Length: {}\r\n\r\n{reply}", reply.len());
            output.write_all(framed.as_bytes())?;
        }
    }
    Ok(())
}

fn read_message(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut length = 0;
    loop {
        let mut header = String::new();
        if input.read_line(&mut header)? == 0 {
            return Ok(None);
        }
        if header == "\r\n" {
            break;
        }
        if let Some(value) = header.strip_prefix("Content-Length:") {
            length = value.trim().parse().map_err(io::Error::other)?;
        }
    }
    let mut body = vec![0; length];
    input.read_exact(&mut body)?;
    String::from_utf8(body).map(Some).map_err(io::Error::other)
}

fn reply_to(message: &str) -> Option<String> {
    match raw_value(message, r#""method":"#)?.trim_matches('"') {
        "initialize" => {
            let id = raw_value(message, r#""id":"#)?;
            let result = r#"{"capabilities":{"textDocumentSync":2}}"#;
            Some(format!(
                r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#
            ))
        }
        "textDocument/didOpen" | "textDocument/didChange" => {
            let uri = raw_value(message, r#""uri":"#)?;
            let version = raw_value(message, r#""version":"#)?;
            let method = "textDocument/publishDiagnostics";
            let params = format!(r#"{{"uri":{uri},"version":{version},"diagnostics":[]}}"#);
            Some(format!(
                r#"{{"jsonrpc":"2.0","method":"{method}","params":{params}}}"#
            ))
        }
        _ => None,
    }
}

/// The JSON after the first `key`, up to a comma or a brace. This is enough for the benchmark's
/// client, whose URIs have those characters percent-encoded.
fn raw_value<'a>(message: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = message.split_once(key)?;
    rest.split([',', '}']).next().map(str::trim)
}

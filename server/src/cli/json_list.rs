//! Printing a JSON document that has one long list, without ever holding all of its text.

use std::io;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{Formatter, PrettyFormatter};

use super::output::{self, CliError};

/// How many items one thread writes at a time, and how many all do before the text is printed.
const ITEMS_PER_PIECE: usize = 64;
const ITEMS_PER_BATCH: usize = 1024;

const INDENT: &str = "  ";

/// Prints `document` as [`output::json`] would, had its empty list `key` the JSON of the `items`.
pub fn print<'a, Item: Sync, Json: Serialize>(
    document: &impl Serialize,
    key: &str,
    items: &[&'a Item],
    to_json: impl Fn(&'a Item) -> Json + Sync,
) -> Result<(), CliError> {
    let text = output::json(document);
    let opening = format!("\"{key}\": [");
    let (head, tail) = match text.split_once(&opening) {
        Some(parts) if !items.is_empty() => parts,
        _ => return output::print(&text),
    };
    let margin = &head[head.trim_end_matches(' ').len()..];
    let depth = margin.len() / INDENT.len() + 1;

    output::print(&format!("{head}{opening}"))?;
    let mut is_first = true;
    for batch in items.chunks(ITEMS_PER_BATCH) {
        let pieces: Vec<String> = batch
            .par_chunks(ITEMS_PER_PIECE)
            .map(|piece| render(piece.iter().copied().map(&to_json), depth))
            .collect();
        for piece in &pieces {
            let skipped_comma = usize::from(std::mem::take(&mut is_first));
            output::print(&piece[skipped_comma..])?;
        }
    }
    output::print(&format!("\n{margin}{tail}"))
}

/// Each of the `items` after a comma and on a line of its own, indented `depth` times.
fn render(items: impl Iterator<Item = impl Serialize>, depth: usize) -> String {
    let separator = format!(",\n{}", INDENT.repeat(depth));
    // A formatter has no other way to be told how deep it starts.
    let mut formatter = PrettyFormatter::with_indent(INDENT.as_bytes());
    for _ in 0..depth {
        formatter.begin_array(&mut io::sink()).ok();
    }
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend_from_slice(separator.as_bytes());
        let mut serializer = Serializer::with_formatter(&mut bytes, formatter.clone());
        item.serialize(&mut serializer).ok();
    }
    String::from_utf8(bytes).unwrap_or_default()
}

//! The line scanner, and positions.

use crate::markdown::{self, Field, Heading, Line, Row, Scan};
use crate::text::{Edit, Encoding, LineIndex, Span, strip_bom};

/// About how many offsets of a text are converted to a position and back.
const MAX_OFFSETS: usize = 32;

/// Scanning loses no byte, gives only slices of `text`, and sees the same in CRLF as in LF.
pub fn scanner(text: &str) {
    let rejoined: String = markdown::lines(text).map(|line| line.whole).collect();
    assert_eq!(rejoined, text);
    let parts = |line: Line| (line.text.len(), line.whole.len(), line.fenced);
    assert!(
        Scan::new(text)
            .lines()
            .map(parts)
            .eq(markdown::lines(text).map(parts))
    );
    for line in markdown::lines(text) {
        for slice in scanned_slices(line.text) {
            assert_eq!(Span::locate(slice, line.text).slice(line.text), slice);
        }
    }
    if !text.contains('\r') {
        let crlf = text.replace('\n', "\r\n");
        assert!(markdown::unfenced(text).eq(markdown::unfenced(&crlf)));
        assert_eq!(markdown::is_stub(text), markdown::is_stub(&crlf));
    }
    assert_positions_round_trip(text);
    // The two halves serve as two arbitrary texts.
    let (old, new) = text.split_at(text.floor_char_boundary(text.len() / 2));
    assert_eq!(Edit::apply_all(vec![Edit::difference(old, new)], old), new);
}

/// Every slice that the scanner cuts from `line`.
fn scanned_slices(line: &str) -> Vec<&str> {
    let mut slices = vec![markdown::unwrap_markup(line)];
    slices.extend(markdown::list_item(line));
    slices.extend(markdown::section_title(line));
    let headings = [Heading::parse(line), Heading::parse_lenient(line)];
    for heading in headings.into_iter().flatten() {
        slices.push(heading.title);
    }
    if let Some(field) = Field::parse(line) {
        slices.extend([field.lead, field.key, field.value]);
    }
    let rows = [Row::parse(line), Row::parse_lenient(line)];
    for row in rows.into_iter().flatten() {
        assert!(!row.is_delimiter() || row.text.contains('-'));
        slices.extend(row.cells());
        slices.extend(row.raw_cells());
    }
    slices
}

fn assert_positions_round_trip(text: &str) {
    let index = LineIndex::new(text);
    let bom_length = text.len() - strip_bom(text).len();
    let step = text.len() / MAX_OFFSETS + 1;
    for offset in (bom_length..=text.len()).step_by(step) {
        // No position lies inside a character, or between a CR and its LF.
        if !text.is_char_boundary(offset) || text[..offset].ends_with('\r') {
            continue;
        }
        for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Characters] {
            let position = index.position(text, offset, encoding);
            assert_eq!(index.offset(text, position, encoding), offset);
        }
    }
}

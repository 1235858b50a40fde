//! The line scanner, and positions.

use crate::markdown::{self, Field, Heading, Row};
use crate::text::{Edit, Encoding, LineIndex, Span, strip_bom};

/// Scanning loses no byte, gives only slices of `text`, and sees the same in CRLF as in LF.
pub fn scanner(text: &str) {
    assert_eq!(
        markdown::lines(text)
            .map(|line| line.whole)
            .collect::<String>(),
        text
    );
    for line in markdown::lines(text) {
        for part in parts(line.text) {
            assert_eq!(Span::locate(part, line.text).slice(line.text), part);
        }
    }
    if !text.contains('\r') {
        let crlf = text.replace('\n', "\r\n");
        assert!(markdown::unfenced(text).eq(markdown::unfenced(&crlf)));
        assert_eq!(markdown::is_stub(text), markdown::is_stub(&crlf));
    }
    positions_lead_back(text);
    let (old, new) = text.split_at(text.floor_char_boundary(text.len() / 2));
    assert_eq!(Edit::apply_all(vec![Edit::difference(old, new)], old), new);
}

/// Every slice that the scanner cuts from `line`.
fn parts(line: &str) -> Vec<&str> {
    let mut parts = vec![markdown::unwrap_markup(line)];
    parts.extend(
        markdown::list_item(line)
            .into_iter()
            .chain(markdown::section_title(line)),
    );
    parts.extend(
        [Heading::parse(line), Heading::parse_lenient(line)]
            .into_iter()
            .flatten()
            .map(|heading| heading.title),
    );
    parts.extend(
        Field::parse(line)
            .into_iter()
            .flat_map(|field| [field.lead, field.key, field.value]),
    );
    for row in [Row::parse(line), Row::parse_lenient(line)]
        .into_iter()
        .flatten()
    {
        assert!(!row.is_delimiter() || row.text.contains('-'));
        parts.extend(row.cells().chain(row.raw_cells()));
    }
    parts
}

fn positions_lead_back(text: &str) {
    const MAX_OFFSETS: usize = 32;
    let index = LineIndex::new(text);
    let offsets =
        (text.len() - strip_bom(text).len()..=text.len()).step_by(text.len() / MAX_OFFSETS + 1);
    for offset in
        offsets.filter(|&offset| text.is_char_boundary(offset) && !text[..offset].ends_with('\r'))
    {
        for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Characters] {
            assert_eq!(
                index.offset(text, index.position(text, offset, encoding), encoding),
                offset
            );
        }
    }
}

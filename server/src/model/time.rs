//! The times that the files record.

use jiff::Timestamp;

/// `time` in UTC, as `YYYY-MM-DDTHH:MM:SSZ`.
pub fn format(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// An RFC 3339 time or a date. With no zone it is in UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    text.parse()
        .or_else(|_| format!("{text}Z").parse())
        .or_else(|_| format!("{text}T00:00:00Z").parse())
        .ok()
}

/// The time that `text` starts with, and what follows it. A blank may part the date from the hour,
/// and brackets or emphasis may stand around them.
pub fn split(text: &str) -> Option<(Timestamp, &str)> {
    let mut word_ends = text.match_indices([' ', '\t']).map(|(offset, _)| offset);
    let first_end = word_ends.next().unwrap_or(text.len());
    let second_end = word_ends.next().unwrap_or(text.len());
    for end in [second_end, first_end] {
        let written = text[..end].trim_matches(|c: char| !c.is_alphanumeric());
        // In `2026-03-06 12 tests pass`, the number is no hour.
        let is_bare_number = end > first_end && !text[first_end..end].contains(':');
        if !is_bare_number && let Some(time) = parse(written) {
            return Some((time, text[end..].trim_start()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_with_no_zone_is_in_utc() {
        for (written, meant) in [
            ("2026-03-05T09:00:00+01:00", "2026-03-05T08:00:00Z"),
            ("2026-03-05T09:00:00", "2026-03-05T09:00:00Z"),
            ("2026-03-05", "2026-03-05T00:00:00Z"),
        ] {
            assert_eq!(parse(written).map(format).as_deref(), Some(meant));
        }
        assert_eq!(parse("yesterday"), None);
    }

    #[test]
    fn a_number_after_a_date_is_an_hour_only_with_its_minutes() {
        let parts = |text| split(text).map(|(time, rest)| (format(time), rest));
        assert_eq!(
            parts("[2026-03-06 12:30] tests pass"),
            Some(("2026-03-06T12:30:00Z".into(), "tests pass"))
        );
        assert_eq!(
            parts("2026-03-06 12 tests pass"),
            Some(("2026-03-06T00:00:00Z".into(), "12 tests pass"))
        );
    }
}

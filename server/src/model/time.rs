//! The times that the files record.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

/// How far the time of a file may lie from one that was recorded by the same write.
pub const SAME_WRITE: SignedDuration = SignedDuration::from_mins(1);

/// `time` in UTC, as `YYYY-MM-DDTHH:MM:SSZ`.
pub fn format(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// The zones that `date` prints and that mean one thing, with their hours east of UTC. `CST` and
/// `IST` each stand for several.
const ZONE_NAMES: [(&str, i8); 21] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("BST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("JST", 9),
    ("KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
    ("NZST", 12),
    ("NZDT", 13),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

/// A date or a time, with nothing after it. With no zone it is in UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    match split(text)? {
        (time, "") => Some(time),
        _ => None,
    }
}

/// An RFC 3339 time as the engine reads one: with `T`, its seconds and its zone.
pub fn parse_exact(text: &str) -> Option<Timestamp> {
    let has_form = text.get(10..11) == Some("T") && text.get(16..17) == Some(":");
    if has_form { text.parse().ok() } else { None }
}

/// The time that `text` starts with, and what follows it. Blanks may part the date, the hour, `PM`
/// and the zone, and brackets or emphasis may stand around them.
pub fn split(text: &str) -> Option<(Timestamp, &str)> {
    let (first, mut rest) = next_word(text);
    let mut written = without_marks(first).to_owned();
    let (second, after_second) = next_word(rest);
    // In `2026-03-06 12 tests pass`, the number is no hour.
    if let Some((hour, minutes)) = without_marks(second).split_once(':') {
        let joined = format!("{written}T{hour:0>2}:{minutes}");
        if joined.parse::<Timestamp>().is_ok() || joined.parse::<DateTime>().is_ok() {
            (written, rest) = (joined, after_second);
        }
    }
    let has_hour = written.contains(':');
    if let Ok(time) = written.parse::<Timestamp>() {
        return Some((time, rest));
    }

    let mut time: DateTime = written.parse().ok()?;
    let (word, after_word) = next_word(rest);
    if has_hour && let Some(hour) = hour_of_day(time.hour(), without_marks(word)) {
        time = time.with().hour(hour).build().ok()?;
        rest = after_word;
    }
    let mut offset = Offset::UTC;
    let (word, after_word) = next_word(rest);
    if has_hour && let Some(named) = parse_zone(word) {
        (offset, rest) = (named, after_word);
    }
    Some((offset.to_timestamp(time).ok()?, rest))
}

fn next_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn without_marks(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// The hour from 0 to 23, if `word` is `AM` or `PM`.
fn hour_of_day(hour: i8, word: &str) -> Option<i8> {
    match word {
        _ if !(1..=12).contains(&hour) => None,
        "AM" | "am" => Some(hour % 12),
        "PM" | "pm" => Some(hour % 12 + 12),
        _ => None,
    }
}

/// `+0900`, `-05:00`, `UTC+9` or `JST`. A bare `+12` is none: it may count tests.
fn parse_zone(word: &str) -> Option<Offset> {
    let word = word.trim_start_matches('(');
    let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    if let Some((_, hours)) = ZONE_NAMES.iter().find(|(name, _)| *name == word) {
        return Offset::from_hours(*hours).ok();
    }
    let after_name = word.strip_prefix("UTC").or(word.strip_prefix("GMT"));
    let signed = after_name.unwrap_or(word);
    let digits = signed.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let (hours, minutes) = match digits.len() {
        1 | 2 if after_name.is_some() => (number, 0),
        3 if after_name.is_some() => (number / 100, number % 100),
        4 => (number / 100, number % 100),
        _ => return None,
    };
    if hours > 14 || ![0, 30, 45].contains(&minutes) {
        return None;
    }
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    Offset::from_seconds(sign * (hours * 60 + minutes) * 60).ok()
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
    fn what_follows_the_hour_is_a_part_of_the_time_only_if_it_can_be() {
        for (after_date, hour, rest) in [
            ("18:00:00 +0900 built", "09:00", "built"),
            ("04:00 -05:00: built", "09:00", "built"),
            ("14:30 (UTC+5:30) built", "09:00", "built"),
            ("9:00 UTC built", "09:00", "built"),
            ("6:00 PM JST] built", "09:00", "built"),
            ("12:10 am built", "00:10", "built"),
            ("09:00Z +0100 built", "09:00", "+0100 built"),
            ("09:00 +12 tests", "09:00", "+12 tests"),
            ("09:00 -1234 lines", "09:00", "-1234 lines"),
            ("18:00 PM agreed", "18:00", "PM agreed"),
            ("EST is wrong", "00:00", "EST is wrong"),
        ] {
            let text = format!("2026-03-05 {after_date}");
            let (time, after) = split(&text).unwrap();
            let expected = format!("2026-03-05T{hour}:00Z");
            assert_eq!((format(time), after), (expected, rest), "{text}");
        }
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

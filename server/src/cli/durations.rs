//! Lengths of time, as the user gives them and as they are shown.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo, Timestamp};

use crate::disk::clock;

/// A duration such as `90s`, `1h30m` or `2 days`. A bare number is seconds, as for `sleep`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let span = text
        .parse::<Span>()
        .or_else(|_| format!("{text}s").parse::<Span>());
    if let Ok(span) = span
        && let Ok(signed) = span.to_duration(SpanRelativeTo::days_are_24_hours())
        && let Ok(duration) = Duration::try_from(signed)
    {
        return Ok(duration);
    }
    Err("write a duration such as 30s, 15m, 8h, 2d or 1w".into())
}

/// A date or a time, or a duration that leads back from now.
pub fn parse_since(text: &str) -> Result<Timestamp, String> {
    if let Some(time) = clock::parse(text) {
        return Ok(time);
    }
    match parse_duration(text) {
        Ok(duration) => Ok(clock::current_time()
            .checked_sub(duration)
            .unwrap_or(Timestamp::MIN)),
        Err(help) => Err(format!("{help}, or a date such as 2026-03-05")),
    }
}

/// How long ago `time` was, to the minute or the hour: `12m`, `9h 5m`, `3d 2h`.
pub fn age(time: Timestamp) -> String {
    let minutes = (clock::current_time().as_second() - time.as_second()).max(0) / 60;
    match (minutes / (24 * 60), minutes / 60 % 24, minutes % 60) {
        (0, 0, minutes) => format!("{minutes}m"),
        (0, hours, 0) => format!("{hours}h"),
        (0, hours, minutes) => format!("{hours}h {minutes}m"),
        (days, 0, _) => format!("{days}d"),
        (days, hours, _) => format!("{days}d {hours}h"),
    }
}

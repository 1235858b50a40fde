//! The present time, and the times that the files record.

use jiff::Timestamp;

use super::process;

/// `DEVRITES_NOW` pins it to an RFC 3339 time or a date.
pub fn current_time() -> Timestamp {
    let pinned = process::variable("DEVRITES_NOW").and_then(|text| parse(text.to_str()?.trim()));
    pinned.unwrap_or_else(Timestamp::now)
}

/// The present time, as a resolve records it.
pub fn now() -> String {
    format(current_time())
}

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

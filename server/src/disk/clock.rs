//! The time that a resolve records.

use jiff::Timestamp;

/// The time in UTC, as `YYYY-MM-DDTHH:MM:SSZ`. `DEVRITES_NOW` pins it to an RFC 3339 time or a
/// date.
pub fn now() -> String {
    let pinned = std::env::var("DEVRITES_NOW")
        .ok()
        .and_then(|text| parse(text.trim()));
    pinned
        .unwrap_or_else(Timestamp::now)
        .strftime("%Y-%m-%dT%H:%M:%SZ")
        .to_string()
}

fn parse(text: &str) -> Option<Timestamp> {
    text.parse()
        .or_else(|_| format!("{text}T00:00:00Z").parse())
        .ok()
}

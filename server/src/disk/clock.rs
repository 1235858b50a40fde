//! The present time.

use jiff::Timestamp;

use crate::model::time;

use super::process;

/// `DEVRITES_NOW` pins it to an RFC 3339 time or a date.
pub fn current_time() -> Timestamp {
    let pinned =
        process::variable("DEVRITES_NOW").and_then(|text| time::parse(text.to_str()?.trim()));
    pinned.unwrap_or_else(Timestamp::now)
}

/// The present time, as a resolve records it.
pub fn now() -> String {
    time::format(current_time())
}

//! The present time.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::model::time;

use super::process;

/// `DEVRITES_NOW` pins it to an RFC 3339 time or a date.
pub fn current_time() -> Timestamp {
    let pinned =
        process::variable("DEVRITES_NOW").and_then(|text| time::parse(text.to_str()?.trim()));
    pinned.unwrap_or_else(Timestamp::now)
}

/// `time` as the user's clock shows it, as in `2026-03-05 18:00`.
pub fn local_time(time: Timestamp) -> String {
    // The library reads the real `TZ`, of which a stand-in for the process knows nothing.
    let stand_in = process::with_stand_in(|_| ()).map(|()| {
        let name = process::variable("TZ").unwrap_or_default();
        TimeZone::posix(&name.to_string_lossy()).unwrap_or(TimeZone::UTC)
    });
    let zone = stand_in.unwrap_or_else(TimeZone::system);
    zone.to_datetime(time)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

/// The present time, as a resolve records it.
pub fn now() -> String {
    time::format(current_time())
}

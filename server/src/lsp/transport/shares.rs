//! Neovim on Windows writes the share `\\server\share` as `file:////server/share`.
//!
//! The protocol's URI type cannot hold four slashes, and keeps three. So the fourth is put back in
//! the text of each message to such a client.

use crate::lsp::uri_style::is_drive;

const THREE_SLASHES: &str = "\"file:///";

/// Whether this message from the client names a share in that way.
pub fn has_four_slashes(message: &[u8]) -> bool {
    cfg!(windows) && memchr::memmem::find(message, b"\"file:////").is_some()
}

pub fn with_four_slashes(json: &str) -> String {
    let mut parts = json.split(THREE_SLASHES);
    let mut restored = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // The user's own words may hold a URI too, and stay as they are.
        let is_uri = URI_PLACES.iter().any(|place| restored.ends_with(place));
        let first_segment = part.split(['/', '"']).next().unwrap_or_default();
        restored.push_str(THREE_SLASHES);
        if is_uri && !is_drive(first_segment) {
            restored.push('/');
        }
        restored.push_str(part);
    }
    restored
}

/// What precedes a URI in our messages. The last two are for the items of a list.
const URI_PLACES: [&str; 5] = ["\"uri\":", "\"target\":", "\"changes\":{", "[", ","];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_uris_of_shares_get_a_fourth_slash() {
        let message = |share: &str| {
            let text = "file:///nas/x, \"uri\":\"file:///nas/x";
            serde_json::json!({ "uri": share, "files": [share, "file:///c%3A/x", share], "newText": text })
                .to_string()
        };
        let restored = with_four_slashes(&message("file:///nas/beds"));
        assert_eq!(restored, message("file:////nas/beds"));
    }
}

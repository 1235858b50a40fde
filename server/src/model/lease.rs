//! `parallel-lease.md`: the slices that are being built side by side.

use serde::Deserialize;

use crate::markdown::Scan;

pub const LEASE: &str = "parallel-lease.md";

/// The statuses of a lease on which nobody works any more.
const ENDED: [&str; 5] = ["complete", "completed", "done", "released", "aborted"];

#[derive(Debug, Deserialize)]
pub struct LeasedSlice {
    pub id: String,
    /// Absent for a slice of the workspace that holds the lease.
    pub workspace: Option<String>,
}

#[derive(Deserialize)]
struct Lease {
    #[serde(default)]
    status: String,
    slices: Vec<LeasedSlice>,
}

/// The slices in the file's fenced JSON. None if that cannot be read, or the lease has ended.
pub fn leased_slices(scan: &Scan) -> Vec<LeasedSlice> {
    let mut json = String::new();
    for line in scan.lines().filter(|line| line.fenced) {
        if !json.is_empty() || line.text.trim_start().starts_with('{') {
            json.push_str(line.whole);
        }
    }
    // Unlike `from_str`, this does not mind the closing fence after the value.
    match Lease::deserialize(&mut serde_json::Deserializer::from_str(&json)) {
        Ok(lease) if !ENDED.contains(&lease.status.to_lowercase().as_str()) => lease.slices,
        _ => Vec::new(),
    }
}

//! The logs that the engine keeps of each run of a gate, under `references/gates/`.

use std::io::Read;

use memchr::memmem;

use super::tree::{Tree, TreeError};
use crate::model::digest::Digest;
use crate::text::excerpt;
use crate::workspace::{GateRun, Verification};

const FIRST_LINE: &str = "DEVRITES-GATE-TRANSCRIPT v2";
const END_OF_HEADER: &str = "--- OUTPUT ---";
const LAST_LINE: &str = "TRANSCRIPT_SHA256: ";
const MAX_HEADER_BYTES: u64 = 64 * 1024;
const MAX_TRANSCRIPT_BYTES: u64 = 64 * 1024 * 1024;
/// The most that is read for one workspace, over all its transcripts.
const MAX_TOTAL_BYTES: u64 = 256 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
enum TranscriptError {
    #[error("has a log over 64 MiB, or takes the logs over 256 MiB in all")]
    TooLarge,
    #[error(transparent)]
    Path(#[from] TreeError),
}

pub struct TranscriptReader<'t, 'a> {
    workspace: &'t mut Tree<'a>,
    total_bytes: u64,
}

impl<'t, 'a> TranscriptReader<'t, 'a> {
    pub const fn new(workspace: &'t mut Tree<'a>) -> Self {
        Self {
            workspace,
            total_bytes: 0,
        }
    }

    /// Whether some log records `run`, and is whole.
    pub fn verify_run(&mut self, run: &GateRun) -> Verification {
        self.find_run(run)
            .unwrap_or_else(|error| unknown(&run.folder, &error))
    }

    /// Whether the latest log in `folder` records a pass.
    pub fn verify_dry_run(&mut self, folder: &str) -> Verification {
        self.find_latest_pass(folder)
            .unwrap_or_else(|error| unknown(folder, &error))
    }

    fn find_run(&mut self, run: &GateRun) -> Result<Verification, TranscriptError> {
        let wanted = [
            "RESULT: pass".to_owned(),
            "EXIT: 0".to_owned(),
            format!("DEFINITION_SHA256: {}", run.definition),
            format!("OUTPUT_SHA256: {}", run.output_digest),
            format!("OUTPUT_BYTES: {}", run.output_bytes),
        ];
        let mut reason = format!("{} has no log of that run", excerpt(&run.folder));
        for path in self.logs_in(&run.folder)? {
            let header = self.header(&path)?;
            let has_line = |wanted: &String| header.lines().any(|line| line == wanted);
            if !header.starts_with(FIRST_LINE) || !wanted.iter().all(has_line) {
                continue;
            }
            let bytes = self.read(&path, MAX_TRANSCRIPT_BYTES + 1)?;
            if ends_in_own_digest(&bytes) {
                return Ok(Verification::Holds);
            }
            reason = format!("{} was changed or cut off after the run", excerpt(&path));
        }
        Ok(Verification::Fails(reason))
    }

    fn find_latest_pass(&mut self, folder: &str) -> Result<Verification, TranscriptError> {
        let mut latest = None;
        for path in self.logs_in(folder)? {
            let (_, metadata) = self.workspace.open(&path)?;
            let has_passed = self.header(&path)?.contains("\nRESULT: pass\n");
            // A checkout gives all logs one time. A pass then wins, since the order is unknown.
            latest = latest.max(Some((metadata.modified().ok(), has_passed)));
        }
        Ok(match latest {
            Some((_, true)) => Verification::Holds,
            Some(_) => Verification::Fails("its latest run did not pass".into()),
            None => Verification::Fails("it has not run with this command and directory".into()),
        })
    }

    fn logs_in(&mut self, folder: &str) -> Result<Vec<String>, TreeError> {
        let mut logs = Vec::new();
        let metadata = self.workspace.metadata(folder)?;
        if metadata.is_some_and(|metadata| metadata.is_dir()) {
            for (name, kind) in self.workspace.list(folder)? {
                // A link is kept, so that opening it fails and the run counts as unverified.
                if !kind.is_dir() && name.ends_with(".log") {
                    logs.push(format!("{folder}/{name}"));
                }
            }
        }
        logs.sort();
        Ok(logs)
    }

    /// What stands before the command's output, which could hold any line.
    fn header(&mut self, path: &str) -> Result<String, TranscriptError> {
        let bytes = self.read(path, MAX_HEADER_BYTES)?;
        let end = memmem::find(&bytes, END_OF_HEADER.as_bytes()).unwrap_or(bytes.len());
        Ok(String::from_utf8_lossy(&bytes[..end]).into_owned())
    }

    fn read(&mut self, path: &str, max_bytes: u64) -> Result<Vec<u8>, TranscriptError> {
        let (file, metadata) = self.workspace.open(path)?;
        let length = metadata.len().min(max_bytes);
        if length > MAX_TRANSCRIPT_BYTES || self.total_bytes + length > MAX_TOTAL_BYTES {
            return Err(TranscriptError::TooLarge);
        }
        self.total_bytes += length;
        let mut bytes = Vec::new();
        file.take(length)
            .read_to_end(&mut bytes)
            .map_err(TreeError::from)?;
        Ok(bytes)
    }
}

/// Whether the last line of `transcript` has the digest of all before it.
fn ends_in_own_digest(transcript: &[u8]) -> bool {
    let transcript = transcript.trim_ascii_end();
    let start = memchr::memrchr(b'\n', transcript).map_or(0, |newline| newline + 1);
    let (body, last_line) = transcript.split_at(start);
    last_line == format!("{LAST_LINE}{}", Digest::default().raw(body).hex()).as_bytes()
}

fn unknown(folder: &str, error: &TranscriptError) -> Verification {
    Verification::Unknown(format!("`{}` {error}", excerpt(folder)))
}

//! The logs that the engine keeps of each run of a gate, under `references/gates/`.

use std::io::Read;

use super::tree::{Tree, TreeError};
use crate::model::gates::{GateRun, records_pass};
use crate::text::excerpt;
use crate::workspace::Verification;

/// How much of a log is read to tell which run it is of.
const START_BYTES: u64 = 64 * 1024;
/// No transcript is as long, since the engine cuts its output at 1 MiB.
const MAX_LOG_BYTES: u64 = 8 * 1024 * 1024;
/// The most that is read for one workspace, over all its transcripts.
const MAX_TOTAL_BYTES: u64 = 256 * 1024 * 1024;

#[derive(Debug, thiserror::Error)]
enum TranscriptError {
    #[error("takes the logs over 256 MiB in all")]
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
            .unwrap_or_else(|error| verification_after(&error, run))
    }

    /// Whether the latest log of `run` records a pass, and if that is asked, is a whole transcript.
    pub fn verify_dry_run(&mut self, run: &GateRun, must_be_whole: bool) -> Verification {
        self.find_latest_pass(run, must_be_whole)
            .unwrap_or_else(|error| verification_after(&error, run))
    }

    fn find_run(&mut self, run: &GateRun) -> Result<Verification, TranscriptError> {
        let reason = format!("{} has no log of that run", excerpt(&run.folder));
        let mut verification = Verification::Fails(reason);
        for path in self.logs_in(&run.folder)? {
            if run.may_be_in(&self.read(&path, START_BYTES)?) {
                verification = self.verify_log(run, &path)?;
            }
            if verification == Verification::Holds {
                break;
            }
        }
        Ok(verification)
    }

    fn find_latest_pass(
        &mut self,
        run: &GateRun,
        must_be_whole: bool,
    ) -> Result<Verification, TranscriptError> {
        let reason = "it has not run with this command and directory";
        let mut verification = Verification::Fails(reason.into());
        // A checkout gives all logs one time. A pass then wins, since the order is unknown.
        for path in self.latest_logs_in(&run.folder)? {
            verification = if !records_pass(&self.read(&path, START_BYTES)?) {
                Verification::Fails("its latest run did not pass".into())
            } else if must_be_whole {
                self.verify_log(run, &path)?
            } else {
                Verification::Holds
            };
            if verification == Verification::Holds {
                break;
            }
        }
        Ok(verification)
    }

    fn verify_log(&mut self, run: &GateRun, path: &str) -> Result<Verification, TranscriptError> {
        let name = path.rsplit('/').next().unwrap_or(path);
        Ok(match run.verify(&self.read(path, MAX_LOG_BYTES)?) {
            Ok(()) => Verification::Holds,
            Err(cause) => Verification::Fails(format!("its log {} {cause}", excerpt(name))),
        })
    }

    /// The engine takes only regular files.
    fn logs_in(&mut self, folder: &str) -> Result<Vec<String>, TreeError> {
        let mut logs = Vec::new();
        let metadata = self.workspace.metadata(folder)?;
        if metadata.is_some_and(|metadata| metadata.is_dir()) {
            for (name, kind) in self.workspace.list(folder)? {
                if kind.is_file() && name.ends_with(".log") {
                    logs.push(format!("{folder}/{name}"));
                }
            }
        }
        logs.sort();
        Ok(logs)
    }

    /// The logs that were modified last.
    fn latest_logs_in(&mut self, folder: &str) -> Result<Vec<String>, TreeError> {
        let mut latest = Vec::new();
        let mut latest_time = None;
        for path in self.logs_in(folder)? {
            let (_, metadata) = self.workspace.open(&path)?;
            let time = metadata.modified().ok();
            if time > latest_time {
                latest_time = time;
                latest.clear();
            }
            if time == latest_time {
                latest.push(path);
            }
        }
        Ok(latest)
    }

    fn read(&mut self, path: &str, max_bytes: u64) -> Result<Vec<u8>, TranscriptError> {
        let (file, metadata) = self.workspace.open(path)?;
        let length = metadata.len().min(max_bytes);
        if self.total_bytes + length > MAX_TOTAL_BYTES {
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

/// The engine refuses a folder that is a link or is none. Any other error may be ours alone.
fn verification_after(error: &TranscriptError, run: &GateRun) -> Verification {
    let reason = format!("`{}` {error}", excerpt(&run.folder));
    match error {
        TranscriptError::Path(TreeError::SymbolicLink | TreeError::ParentIsNoFolder) => {
            Verification::Fails(reason)
        }
        _ => Verification::Unknown(reason),
    }
}

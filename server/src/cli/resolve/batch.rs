//! `resolve --batch`.

use std::path::Path;

use super::option_number::clarify_all;
use super::recorder::{Recorder, Refusal};
use super::text_source::read_input;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::question_choice::{Purpose, choose_for_ids};
use crate::model::BatchLine;
use crate::resolve::Request;

pub fn run(file: &Path, recorder: Recorder) -> Result<Exit, CliError> {
    let text = read_input(file, "batch file")?;
    let lines: Vec<BatchLine> = BatchLine::parse_all(&text).collect();
    let is_dry_run = recorder.options.dry_run;

    let mut requests = Vec::new();
    let mut malformed = None;
    for (index, line) in lines.iter().enumerate() {
        match Request::from_batch(line) {
            Ok(request) => requests.push(request),
            Err(error) if index == 0 => return Err(at_line(file, &lines, (0, error), is_dry_run)),
            Err(error) => {
                malformed = Some((index, error));
                break;
            }
        }
    }

    let ids: Vec<&str> = requests.iter().map(|request| request.id.as_str()).collect();
    let slug = recorder.options.workspace.as_deref();
    let mut choice = choose_for_ids(&ids, slug, Purpose::Close)?;
    clarify_all(&mut choice, &mut requests)?;
    if lines.is_empty() {
        output::print("The batch has no lines to apply.\n").ok();
    }
    let refused = recorder.record(&choice, |_| Ok(requests.clone()), malformed.is_none())?;
    match refused.or(malformed) {
        Some(refusal) => Err(at_line(file, &lines, refusal, is_dry_run)),
        None => Ok(Exit::Success),
    }
}

fn at_line(file: &Path, lines: &[BatchLine], refusal: Refusal, is_dry_run: bool) -> CliError {
    let (index, cause) = refusal;
    let error = CliError::from(cause);
    let Some(line) = lines.get(index) else {
        return error;
    };
    let source = if file == Path::new("-") {
        "standard input".into()
    } else {
        file.display().to_string()
    };
    let earlier = if index == 0 || is_dry_run {
        ""
    } else {
        " (the lines before it stay applied)"
    };
    let message = format!("{source}, line {}{earlier}: {}", line.number, error.message);
    CliError::new(error.exit, message)
}

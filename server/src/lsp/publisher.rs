//! The task that checks units and pushes their diagnostics.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, Url};

use super::convert::Converter;
use super::loader::Job;
use super::queue::Priority;
use super::session::Session;
use super::store::Unit;
use super::view::View;

/// What the client shows for one file.
#[derive(PartialEq)]
struct Shown {
    uri: Url,
    /// The revision and version of the buffer, if the file is open.
    buffer: Option<(u64, i32)>,
    diagnostics: Vec<Diagnostic>,
}

/// Each file of a unit that is open or has findings.
type Screen = BTreeMap<PathBuf, Shown>;

pub async fn run(session: Arc<Session>) {
    let mut screens: HashMap<Unit, Screen> = HashMap::new();
    loop {
        let (units, priority, _hold) = session.checks.take(1).await;
        for unit in units {
            let screen = match catch_unwind(AssertUnwindSafe(|| check(&session, &unit))) {
                Ok(Some(screen)) => screen,
                Ok(None) => continue,
                Err(_panic) => {
                    session
                        .tell(
                            MessageType::ERROR,
                            "a check failed, so its findings are not shown; see the log",
                        )
                        .await;
                    Screen::new()
                }
            };
            let messages = difference(&screens.remove(&unit).unwrap_or_default(), &screen);
            screens.insert(unit, screen);
            for PublishDiagnosticsParams {
                uri,
                diagnostics,
                version,
            } in messages
            {
                session
                    .client
                    .publish_diagnostics(uri, diagnostics, version)
                    .await;
            }
        }
        if priority == Priority::Background {
            tokio::task::yield_now().await;
        }
    }
}

/// None if the loader has yet to read something, after which it asks for the check again.
fn check(session: &Session, unit: &Unit) -> Option<Screen> {
    let Some(view) = View::of(session, unit, None) else {
        let is_served = session.store.lock().roots.contains_key(unit.root());
        return (!is_served).then(|| {
            session.board.note_check(unit, None);
            Screen::new()
        });
    };
    if view.lacks_surroundings() {
        session
            .loads
            .push(Job::Load(unit.clone()), Priority::Urgent);
        return None;
    }
    let report = view.check(session);
    let mut screen = Screen::new();
    for buffer in session.buffers.iter().filter(|buffer| buffer.unit == *unit) {
        let (uri, version) = (buffer.uri.clone(), Some((buffer.revision, buffer.version)));
        screen.insert(
            buffer.key().clone(),
            Shown {
                uri,
                buffer: version,
                diagnostics: Vec::new(),
            },
        );
    }
    let notices: Vec<_> = view
        .notices()
        .filter(|notice| screen.contains_key(notice.at.path()))
        .collect();
    let converter = Converter::new(session);
    for finding in notices.iter().chain(&report.findings) {
        let path = finding.at.path();
        if !screen.contains_key(path) {
            screen.extend(session.uri_of(path).map(|uri| {
                (
                    path.into(),
                    Shown {
                        uri,
                        buffer: None,
                        diagnostics: Vec::new(),
                    },
                )
            }));
        }
        screen
            .get_mut(path)
            .into_iter()
            .for_each(|shown| shown.diagnostics.push(converter.diagnostic(finding)));
    }
    session.board.note_check(
        unit,
        view.live_workspace()
            .cloned()
            .map(|workspace| (workspace, report)),
    );
    Some(screen)
}

/// The messages that turn the screen `before` into `after`.
fn difference(before: &Screen, after: &Screen) -> Vec<PublishDiagnosticsParams> {
    let is_gone = |path, old: &Shown| {
        !old.diagnostics.is_empty() && after.get(path).is_none_or(|new| new.uri != old.uri)
    };
    let gone = before.iter().filter(|&(path, old)| is_gone(path, old));
    let cleared =
        gone.map(|(_, old)| PublishDiagnosticsParams::new(old.uri.clone(), Vec::new(), None));
    let changed = after
        .iter()
        .filter(|&(path, new)| before.get(path) != Some(new))
        .map(|(_, new)| {
            PublishDiagnosticsParams::new(
                new.uri.clone(),
                new.diagnostics.clone(),
                new.buffer.map(|(_, version)| version),
            )
        });
    cleared.chain(changed).collect()
}

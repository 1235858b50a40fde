//! `review` on a terminal: one decision a screen, and one key for each.

use std::collections::BTreeSet;

use crossterm::event::KeyCode;

use super::{agreeing, screen};
use crate::cli::arguments::ResolveOptions;
use crate::cli::full_screen::FullScreen;
use crate::cli::output::{self, CliError, Exit};
use crate::cli::places::Places;
use crate::cli::resolve::{Dialog, Ending, Recorder};
use crate::cli::style::{BOLD, CYAN, DIM, PLAIN, paragraph};
use crate::cli::workspace_choice::WorkspaceChoice;
use crate::disk::Deadline;
use crate::project::agreement::Choice;
use crate::project::inbox::items_of;
use crate::project::review::read_item_again;
use crate::views::{AttentionKind, DecisionKind, ReviewItem};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Unreviewed,
    Agreed,
    Changed,
}

struct Session {
    items: Vec<ReviewItem>,
    outcomes: Vec<Outcome>,
    /// The item on the screen. Past the last one, the closing screen is shown.
    index: usize,
    /// The items that were agreed to, in that order.
    agreements: Vec<usize>,
    /// What the last key has done.
    notice: String,
    places: Places,
}

pub fn run(items: Vec<ReviewItem>) -> Result<Exit, CliError> {
    let mut session = Session {
        outcomes: vec![Outcome::Unreviewed; items.len()],
        items,
        index: 0,
        agreements: Vec::new(),
        notice: String::new(),
        places: Places::new(),
    };
    let ending = session.take_keys();
    output::print(&session.summary())?;
    ending.map(|()| Exit::Success)
}

impl Session {
    fn take_keys(&mut self) -> Result<(), CliError> {
        let mut terminal = FullScreen::enter()?;
        loop {
            let is_at_end = self.index == self.items.len();
            if is_at_end && self.agreements.is_empty() {
                return Ok(());
            }
            let key = terminal.ask(&self.header(), &self.body(), &self.footer())?;
            self.notice.clear();
            let mut wants_change = false;
            match key {
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char('u') => wants_change = self.take_back(),
                KeyCode::Enter if is_at_end => return Ok(()),
                _ if is_at_end => {}
                KeyCode::Char('a') => self.agree(),
                KeyCode::Char('c') => wants_change = true,
                KeyCode::Char('s') | KeyCode::Right => self.go_on(Outcome::Unreviewed),
                _ => {}
            }
            if wants_change {
                // The dialog draws on the normal screen, where its result also stays to be read.
                drop(terminal);
                self.change()?;
                terminal = FullScreen::enter()?;
            }
        }
    }

    fn header(&self) -> String {
        let Some(item) = self.items.get(self.index) else {
            return String::new();
        };
        let lead = format!("{} of {}  ", self.index + 1, self.items.len());
        paragraph(DIM, &lead, &screen::heading(item, &self.places))
    }

    fn body(&self) -> String {
        match self.items.get(self.index) {
            Some(item) => screen::body(item),
            None => paragraph(BOLD, "", "That was the last one.") + &self.counts(),
        }
    }

    fn footer(&self) -> String {
        let mut keys = match self.items.get(self.index).map(|item| item.kind) {
            Some(DecisionKind::Assumed) => vec!["a agree, as your answer", "c change", "s skip"],
            Some(_) => vec!["a agree", "c change", "s skip"],
            None => Vec::new(),
        };
        if !self.agreements.is_empty() {
            keys.push("u take back");
        }
        keys.push("q quit");
        paragraph(PLAIN, "", &self.notice) + &paragraph(CYAN, "", &keys.join("   "))
    }

    fn agree(&mut self) {
        let item = &self.items[self.index];
        match agreeing::agree(&item.folder, Choice::Shown(item.subject())) {
            Ok(()) => {
                self.notice = format!("Agreed to {}.", item.id);
                self.agreements.push(self.index);
                self.go_on(Outcome::Agreed);
            }
            Err(error) => self.show_again(&error),
        }
    }

    /// True if the last agreement can only be changed: to an open question, it was the answer.
    fn take_back(&mut self) -> bool {
        let Some(&index) = self.agreements.last() else {
            return false;
        };
        let item = &self.items[index];
        if item.kind == DecisionKind::Assumed {
            self.index = index;
            return true;
        }
        match agreeing::withdraw(item) {
            Ok(()) => {
                self.notice = format!("Your agreement to {} is taken back.", item.id);
                self.agreements.pop();
                self.outcomes[index] = Outcome::Unreviewed;
                self.index = index;
            }
            Err(error) => self.notice = format!("Not taken back: {}", error.message),
        }
        false
    }

    fn change(&mut self) -> Result<(), CliError> {
        let item = &self.items[self.index];
        let was_agreed = self.outcomes[self.index] == Outcome::Agreed;
        let options = ResolveOptions {
            supersede: item.kind != DecisionKind::Assumed || was_agreed,
            ..ResolveOptions::default()
        };
        let choice = WorkspaceChoice {
            folder: item.folder.clone(),
            is_default: false,
            deadline: Deadline::from_now(),
        };
        if was_agreed {
            let note = "Your agreement is recorded as the answer. A new answer supersedes it.";
            output::print(&paragraph(PLAIN, "", note))?;
            self.agreements.pop();
        }
        match Dialog::open(&choice, &item.id, Recorder::new(&options)).and_then(Dialog::ask) {
            Ok(Ending::Recorded) => {
                self.notice = format!("Your answer to {} is recorded.", item.id);
                self.go_on(Outcome::Changed);
            }
            Ok(Ending::Cancelled) if was_agreed => self.go_on(Outcome::Agreed),
            Ok(Ending::Cancelled) => {}
            Err(error) if error.is_interruption => return Err(error),
            Err(error) => self.show_again(&error),
        }
        Ok(())
    }

    /// Goes to the next item that has not been dealt with.
    fn go_on(&mut self, outcome: Outcome) {
        self.outcomes[self.index] = outcome;
        self.index += 1;
        while self
            .outcomes
            .get(self.index)
            .is_some_and(|it| *it != Outcome::Unreviewed)
        {
            self.index += 1;
        }
    }

    /// The agent or another review may have been at the item meanwhile.
    fn show_again(&mut self, error: &CliError) {
        self.notice = format!("Not recorded: {}", error.message);
        if let Some(present) = read_item_again(&self.items[self.index]) {
            self.items[self.index] = present;
        }
    }

    fn counts(&self) -> String {
        let count = |outcome| self.outcomes.iter().filter(|it| **it == outcome).count();
        format!(
            "{} agreed, {} changed, {} left to review.\n",
            count(Outcome::Agreed),
            count(Outcome::Changed),
            count(Outcome::Unreviewed)
        )
    }

    /// The counts, and what each agent must be told of the changes.
    fn summary(&self) -> String {
        let mut text = format!("\n{}", self.counts());
        let mut folders = BTreeSet::new();
        for (item, outcome) in self.items.iter().zip(&self.outcomes) {
            if *outcome == Outcome::Changed {
                folders.insert(&item.folder);
            }
        }
        for folder in folders {
            let items = items_of(folder);
            if let Some(item) = items
                .iter()
                .find(|it| it.kind == AttentionKind::ChangedAnswer)
                && let Some(step) = &item.next
            {
                let command = self.places.command(folder, step, false);
                let name = self.places.name(folder);
                text += &paragraph(PLAIN, "", &format!("Next for {name}: {command}"));
            }
        }
        text
    }
}

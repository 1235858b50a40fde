//! Writing `state.md` and `questions.md`, and noting for each line what may become of it.

use super::texts::{
    EMPTY_ANSWERS, EMPTY_TIMES, LATE_NOTES, LOOKALIKES, NESTED_NOTES, NOTES, PLAIN_NOTES,
    SENTENCES, WRAPPED,
};

/// What a resolve of a line's own question may do to it. Any other resolve must leave it as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Stays,
    MayChange,
    Goes,
    /// The line may change, but the file must still have each of these texts.
    Keeps(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// The line after `--fix`. It differs from `text` for a near miss that can be mended.
    pub fixed: String,
    /// The questions whose resolve brings about `fate`.
    pub owners: Vec<String>,
    pub fate: Fate,
}

#[derive(Debug)]
pub struct Workspace {
    pub state: Vec<Line>,
    pub questions: Vec<Line>,
    pub open_ids: Vec<String>,
    pub line_ending: &'static str,
    pub has_last_newline: bool,
    pub answer: &'static str,
    pub is_human: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum PauseForm {
    List,
    LooseList,
    NestedList,
    Table,
    CursorField,
}

struct Generator<'a> {
    /// Each byte makes one choice. Zero makes the plainest, so a failing case shrinks well.
    choices: std::slice::Iter<'a, u8>,
    lines: Vec<Line>,
    /// The owners of the lines that are being written.
    owners: Vec<String>,
    note_count: usize,
    /// Whether a line of plain words would wrap the field above.
    is_under_free_text: bool,
    /// Further notes that are no more than notes at this place.
    special_notes: &'static [&'static str],
}

pub fn generate(choices: &[u8]) -> Workspace {
    let mut generator = Generator {
        choices: choices.iter(),
        lines: Vec::new(),
        owners: Vec::new(),
        note_count: 0,
        is_under_free_text: false,
        special_notes: &[],
    };
    let open_count = generator.pick(&[1, 2, 3]);
    let open_ids = Vec::from_iter((1..=open_count).map(|n| format!("q-2026-03-05-00{n}")));
    let paused_count = generator.pick(&[1, 1, 2]).min(open_count);
    Workspace {
        line_ending: generator.pick(&["\n", "\r\n"]),
        has_last_newline: !generator.one_in(5),
        answer: generator.pick(&SENTENCES),
        is_human: generator.one_in(2),
        state: generator.state(&open_ids[..paused_count]),
        questions: generator.questions(&open_ids),
        open_ids,
    }
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[usize::from(*self.choices.next().unwrap_or(&0)) % items.len()]
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.choices.next().unwrap_or(&0) % count == count - 1
    }

    fn write(&mut self, text: &str, fate: Fate) {
        for line in text.split('\n') {
            self.write_slip(line, line, fate.clone());
        }
    }

    fn write_slip(&mut self, text: &str, fixed: &str, fate: Fate) {
        self.is_under_free_text = false;
        self.lines.push(Line {
            text: text.into(),
            fixed: fixed.into(),
            owners: self.owners.clone(),
            fate,
        });
    }

    /// Writes `sound`, or now and then one of its `slips`.
    fn write_or_slip(&mut self, sound: &str, slips: &[&str], fate: Fate) {
        let text = if self.one_in(8) {
            self.pick(slips)
        } else {
            sound
        };
        self.write_slip(text, sound, fate);
    }

    /// Perhaps writes some notes. This is called between any two fields, rows and sections.
    fn notes(&mut self) {
        while self.one_in(5) {
            let note = if !self.special_notes.is_empty() && self.one_in(2) {
                self.pick(self.special_notes)
            } else if !self.is_under_free_text && self.one_in(8) {
                self.pick(&PLAIN_NOTES)
            } else {
                self.pick(&NOTES)
            };
            self.note_count += 1;
            self.write(
                &note.replace("{}", &self.note_count.to_string()),
                Fate::Stays,
            );
        }
    }

    /// A field with a sentence, which may go on below: after `indent`, or at column 0.
    fn free_text(&mut self, key: &str, indent: &str, fate: Fate) {
        let sentence = self.pick(&SENTENCES);
        self.write(&format!("{key}: {sentence}"), fate.clone());
        if self.one_in(3) {
            // A line at column 0 would end a list item, and cut off the fields that are left.
            let margin = if key.starts_with(' ') { indent } else { "" };
            let (indent, wrapped) = (self.pick(&[indent, margin]), self.pick(&WRAPPED));
            // At column 0 the line may as well be a note, so it is no fault if it stays.
            let may_stay = fate == Fate::Goes && indent.is_empty();
            let fate = if may_stay { Fate::MayChange } else { fate };
            self.write(&format!("{indent}{wrapped}"), fate);
        }
        self.is_under_free_text = true;
    }

    fn options(&mut self, key_line: &str, indent: &str, fate: Fate) {
        self.write(key_line, fate.clone());
        for number in 1..=2 {
            let sentence = self.pick(&SENTENCES);
            self.write(&format!("{indent}{number}. {sentence}"), fate.clone());
        }
        self.is_under_free_text = true;
    }

    fn state(&mut self, paused_ids: &[String]) -> Vec<Line> {
        use PauseForm::{CursorField, List, LooseList, NestedList, Table};
        let form = self.pick(&[List, Table, LooseList, NestedList, CursorField]);
        self.write("# State\n", Fate::Stays);
        self.cursor(paused_ids, form);
        let is_log_first = self.one_in(2);
        if is_log_first {
            self.log();
        }
        if form != CursorField {
            self.pause_section(paused_ids, form);
        }
        if !is_log_first && self.one_in(2) {
            self.log();
        }
        std::mem::take(&mut self.lines)
    }

    fn cursor(&mut self, paused_ids: &[String], form: PauseForm) {
        let is_table = self.one_in(2);
        if is_table {
            self.write("## Cursor\n| Key | Value |\n| --- | --- |", Fate::Stays);
        }
        let action = format!("/rite-resolve {} \"<answer>\"", paused_ids[0]);
        for (in_table, in_list, value, fate) in [
            ("phase", "Phase", "build", Fate::Stays),
            ("status", "Status", "awaiting_human", Fate::MayChange),
            (
                "risk",
                "Risk",
                "high - see 2026-03-04: `### Usage`",
                Fate::Stays,
            ),
            ("next_action", "Next step", &action, Fate::MayChange),
        ] {
            self.owners = paused_ids.to_vec();
            let (sound, slip) = if is_table {
                (
                    format!("| {in_table} | {value} |"),
                    format!("| {in_table} | {value}"),
                )
            } else {
                (
                    format!("- {in_list}: {value}"),
                    format!("- **{in_list}:** {value}"),
                )
            };
            if in_table == "risk" {
                self.write(&sound, fate);
            } else {
                self.write_or_slip(&sound, &[&slip], fate);
            }
            self.notes();
        }
        for id in paused_ids {
            if form == PauseForm::CursorField || self.one_in(6) {
                self.owners = vec![id.clone()];
                let line = if is_table {
                    format!("| question_id | {id} |")
                } else {
                    format!("- qid: {id}")
                };
                self.write(&line, Fate::Goes);
                self.notes();
            }
        }
    }

    fn log(&mut self) {
        self.write("", Fate::Stays);
        self.write_or_slip("## Log", &["## log"], Fate::Stays);
        self.write("- 2026-03-04 build: paused - gate: blocking", Fate::Stays);
        self.special_notes = &LATE_NOTES;
        self.notes();
        self.special_notes = &[];
    }

    fn pause_section(&mut self, paused_ids: &[String], form: PauseForm) {
        self.owners = paused_ids.to_vec();
        self.write("", Fate::Stays);
        let slips = ["## Awaiting Human", "## ⏸ Awaiting human"];
        self.write_or_slip("## Awaiting human", &slips, Fate::MayChange);
        self.special_notes = &NESTED_NOTES;
        if self.one_in(10) {
            let background = "### Background\n- Impact: the shed is shut\n### Pause";
            self.write(background, Fate::Stays);
        }
        for (index, id) in paused_ids.iter().enumerate() {
            self.owners = vec![id.clone()];
            if self.one_in(2) || (index > 0 && form == PauseForm::Table) {
                self.write("", Fate::Stays);
            }
            self.notes();
            if form == PauseForm::Table {
                self.table_pause(id);
            } else {
                self.list_pause(id, form);
            }
        }
        self.special_notes = &[];
    }

    /// The id of a pause. No fix may drop the remark that it sometimes has.
    fn pause_id(&mut self, id: &str) -> String {
        if self.one_in(10) {
            format!("{id} (ask the steward)")
        } else {
            id.into()
        }
    }

    fn table_pause(&mut self, id: &str) {
        self.write("| Key | Value |\n| --- | --- |", Fate::MayChange);
        let id = self.pause_id(id);
        self.write(&format!("| question_id | {id} |"), Fate::Goes);
        self.notes();
        for key in ["gate", "question", "proposed", "blocking_slices"] {
            if self.one_in(2) {
                let value = self.pick(&SENTENCES).replace('|', "\\|");
                self.write(&format!("| {key} | {value} |"), Fate::Goes);
                self.notes();
            }
        }
    }

    fn list_pause(&mut self, id: &str, form: PauseForm) {
        let id = self.pause_id(id);
        self.write(&format!("- qid: {id}"), Fate::Goes);
        let (lead, indent) = if form == PauseForm::NestedList {
            ("  ", "    ")
        } else {
            ("- ", "  ")
        };
        for key in [
            "gate",
            "slice",
            "question",
            "options",
            "proposed",
            "raised_at",
            "impact",
        ] {
            if !self.one_in(2) {
                continue;
            }
            // An indented field under a note would be a part of that note.
            if form != PauseForm::NestedList {
                self.notes();
            }
            if form == PauseForm::LooseList {
                self.write("", Fate::Stays);
            }
            let start = format!("{lead}{key}");
            match key {
                "question" | "proposed" => self.free_text(&start, indent, Fate::Goes),
                "options" => {
                    let margin = if form == PauseForm::NestedList {
                        indent
                    } else {
                        ""
                    };
                    let indent = self.pick(&[indent, margin]);
                    self.options(&format!("{start}:"), indent, Fate::Goes);
                }
                "raised_at" => self.write(&format!("{start}: 2026-03-05T09:30:00Z"), Fate::Goes),
                "gate" => self.write(&format!("{start}: blocking"), Fate::Goes),
                _ => self.write(&format!("{start}: SLICE-002 - AC-001"), Fate::Goes),
            }
        }
        self.notes();
    }

    fn questions(&mut self, open_ids: &[String]) -> Vec<Line> {
        let mut ids = open_ids.to_vec();
        let place = self.pick(&[0, ids.len()]);
        ids.insert(place, "q-2026-03-02-001".into());
        // Whether each question has a row, and whether it has a block.
        let shapes = [(false, true), (false, true), (true, false), (true, true)];
        let shapes = Vec::from_iter(ids.iter().map(|_| self.pick(&shapes)));

        self.write("# Questions\n", Fate::Stays);
        if shapes.iter().any(|&(has_row, _)| has_row) {
            let header =
                "| Id | Status | Gate | Question | Answer |\n| --- | --- | --- | --- | --- |";
            self.write(header, Fate::Stays);
        }
        for (id, &(has_row, _)) in ids.iter().zip(&shapes) {
            if has_row {
                self.row(id, open_ids.contains(id));
            }
        }
        self.notes();
        for (id, &(has_row, has_block)) in ids.iter().zip(&shapes) {
            if has_block {
                self.block(id, open_ids.contains(id), has_row);
            }
        }
        std::mem::take(&mut self.lines)
    }

    fn row(&mut self, id: &str, is_open: bool) {
        self.owners = vec![id.into()];
        let question = self.pick(&SENTENCES).replace('|', "\\|");
        let mut kept = vec![question.clone()];
        let (status, answer) = if !is_open {
            ("answered", "Seven days.")
        } else if self.one_in(4) {
            kept.push("Typed into the row - 2026-03-09".into());
            ("open", "Typed into the row - 2026-03-09")
        } else {
            ("open", self.pick(&EMPTY_ANSWERS))
        };
        let row = format!("| {id} | {status} | blocking | {question} | {answer} |");
        self.write(&row, Fate::Keeps(kept));
    }

    fn block(&mut self, id: &str, is_open: bool, has_row: bool) {
        self.owners = vec![id.into()];
        self.write("", Fate::Stays);
        let slips = [
            format!("## Question {id}"),
            format!("## [{id}]"),
            format!("## **{id}**"),
        ];
        self.write_or_slip(
            &format!("## {id}"),
            &slips.each_ref().map(String::as_str),
            Fate::Stays,
        );
        let has_answer_fields = !is_open || !self.one_in(4);
        let has_slips = self.one_in(4);
        if has_answer_fields && !has_slips {
            self.special_notes = &LOOKALIKES;
        }
        self.notes();
        // Of a repeated field the last counts, so this is only a note.
        if !has_slips && self.one_in(12) {
            self.write("Status: the lawyer has not replied", Fate::Stays);
        }
        let status = if is_open { "open" } else { "answered" };
        self.field("status", status, has_slips, Fate::MayChange);
        self.field("gate", "blocking", has_slips, Fate::Stays);
        self.free_text("question", "  ", Fate::Stays);
        self.notes();
        if self.one_in(2) {
            let indent = self.pick(&["  ", ""]);
            self.options("options: |", indent, Fate::Stays);
            self.notes();
        }
        if self.one_in(2) {
            self.free_text("proposed", "  ", Fate::Stays);
            self.notes();
        }
        if !is_open {
            self.field(
                "answered_at",
                "2026-03-02T11:45:00Z",
                has_slips,
                Fate::Stays,
            );
            self.field("answer", "Seven days.", has_slips, Fate::Stays);
            self.field("answered_by", "human", false, Fate::Stays);
        } else if has_answer_fields {
            self.unanswered_fields(has_slips, has_row);
        }
        self.special_notes = &[];
    }

    fn unanswered_fields(&mut self, has_slips: bool, has_row: bool) {
        let time = self.pick(&EMPTY_TIMES);
        self.field("answered_at", time, has_slips, Fate::MayChange);
        // Different answers in a row and its block are refused, since only one could be the draft.
        if !has_row && self.one_in(4) {
            let typed = format!("Typed: {}", self.pick(&SENTENCES));
            self.field(
                "answer",
                &typed,
                has_slips,
                Fate::Keeps(vec![typed.clone()]),
            );
        } else {
            let placeholder = self.pick(&EMPTY_ANSWERS);
            self.field("answer", placeholder, has_slips, Fate::MayChange);
        }
        if self.one_in(4) {
            let by = self.pick(&["", "<human>", "human"]);
            self.write(format!("answered_by: {by}").trim_end(), Fate::MayChange);
            if self.one_in(4) {
                self.write("  (or the clerk, in August)", Fate::Stays);
            }
            self.notes();
        }
    }

    /// A field of a block, and any notes under it.
    fn field(&mut self, key: &str, value: &str, may_slip: bool, fate: Fate) {
        let sound = format!("{key}: {value}");
        let sound = sound.trim_end();
        let lead = if may_slip {
            self.pick(&["", "- ", "* "])
        } else {
            ""
        };
        self.write_slip(&format!("{lead}{sound}"), sound, fate);
        self.notes();
    }
}

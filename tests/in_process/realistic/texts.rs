//! What people and agents write.

/// The values of free-text fields.
pub const SENTENCES: [&str; 16] = [
    "Who gets a lapsed packet?",
    "Move the swap day - 2026-03-09 is a holiday?",
    "Ship it - risk: members lose holds",
    "Keep `### Usage` in the README?",
    "Rename ## Log to ## History?",
    "Follow https://example.org/a:b#c-d?x=1 or not?",
    "Refund — except: orders over 30 days",
    "2026-03-09 or 2026-03-16: which day?",
    "Is status: open right for it - gate: none?",
    "Use <YYYY-MM-DDTHH:MM:SSZ> in the export?",
    "As q-2026-01-01-009 said, or as - qid: says?",
    "Write a | b, or a || b?",
    "Phase: build is over at 09:30 - go on?",
    "**Bold**, _slanted_ or `code`: größer, 种子, 🌱?",
    "- a dash first",
    "### Usage",
];

/// The second line of a value. It has no key, so it may also stand at column 0.
pub const WRAPPED: [&str; 4] = [
    "or keep it until 2026-03-09 - whichever is sooner",
    "as the committee wrote in its long letter of March: never",
    "https://example.org/rules#holds says so",
    "(see `### Usage`)",
];

/// What stands in `answered_at` before there is an answer.
pub const EMPTY_TIMES: [&str; 6] = [
    "",
    "<YYYY-MM-DDTHH:MM:SSZ>",
    "<iso time>",
    "-",
    "TBD",
    "2026-03-01T08:00:00Z",
];

pub const EMPTY_ANSWERS: [&str; 6] = [
    "",
    "<answer>",
    "(Pending)",
    "—",
    "null",
    "<your answer: one line>",
];

/// Lines that continue nothing, wherever they stand. `{}` takes a number that makes each unique.
pub const NOTES: [&str; 19] = [
    "Note: the staging key {} expires tonight.",
    "- note: key {} expires tonight",
    "- remember to call steward {}",
    "- [ ] ask steward {} - by 2026-03-09",
    "* TODO: rotate key {}",
    "- 2026-03-05T09:45:00Z build: {} tests red",
    "- [2026-03-05T09:45:00Z] build: {} tests red",
    "2026-03-05 09:45 build: {} tests red",
    "- 09:45 retry {}",
    "- Answered by: steward {}",
    "**Update:** supplier {} has replied",
    "> Quoted from ticket {}: wait.",
    "<!-- checked {} -->",
    "- https://example.org/ticket/{}",
    "1. first call steward {}",
    "```\n- qid: q-{}\nstatus: open\nanswer: an example\n```",
    "\nA paragraph {} of its own.\n",
    "\n| Day | Beds {} |\n| --- | --- |\n| Monday | 4 |\n",
    "\n| Slice | Beds {} |\n| --- | --- |\n| impact | 4 |\n",
];

/// Right under free text, such a line is that text, wrapped.
pub const PLAIN_NOTES: [&str; 2] = [
    "The staging key {} expires tonight.",
    "Tried {} times - see 2026-03-04",
];

/// Notes that look like a field. They are notes only in a block that has the real ones.
pub const LOOKALIKES: [&str; 6] = [
    "- Answer: we did not get to item {}",
    "- Question: and over holiday {}?",
    "- Gate: advisory, says ticket {}",
    "- Status: with lawyer {}",
    "**Answer:** not in meeting {}",
    "- Answered at: plot {}",
];

/// Notes that look like a field of the cursor or of a pause, for the sections below both.
pub const LATE_NOTES: [&str; 3] = [
    "- Risk: {} tests are red",
    "- question: is bed {} free?",
    "- gate: number {} sticks",
];

/// Notes with a list of their own, for the section of the pause.
pub const NESTED_NOTES: [&str; 2] = [
    "- from call {}:\n  - Question: and over holidays?\n  - Impact: two beds",
    "- [ ] follow-up {}\n  gate: the north one",
];

//! Questions written as rows of a table.

use crate::support::check;

#[test]
fn a_row_and_a_block_that_disagree_are_reported_on_the_block() {
    check(
        "
        //- use register
        //- questions.md edit
        - | Q-003 | open | advisory | Sort the shelf? |  | none |
        + | Q-003 | answered | advisory | Sort the shelf? | No | none |
        ...
          ## Q-003
        - status: open
        + status: open
                  ^^^^ error invalid-question-status: `answered` in its row
        ",
    );
}

#[test]
fn two_rows_may_not_share_an_id() {
    check(
        "
        //- use register
        //- questions.md edit
          | Q-003 | open | advisory | Sort the shelf? |  | none |
        + | Q-001 | open | advisory | Again? |  | none | 
            ^^^^^ error duplicate-question
        ",
    );
}

#[test]
fn columns_come_in_any_order_and_ids_in_any_shape() {
    check(
        "
        //- questions.md edit
        +
        + | # | Question | GATE | status |
        + |:--|---|---|--:|
        + |  launch-ok  | This \\| that? 🌱 | Validating | OPEN |
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: &#124;
             ^^^^^^^^^ warning open-question: This | that?
        + | | | | |
        + | Q-002 | 🌱 | advisory | closed |
                                   ^^^^^^ error invalid-question-status
        ",
    );
}

#[test]
fn a_table_without_both_columns_holds_no_questions() {
    check("//- questions.md edit\n+\n+ | Topic | Status |\n+ | --- | --- |\n+ | Q-009 | open |");
}

#[test]
fn a_placeholder_row_is_no_question() {
    check(
        "//- questions.md edit\n+\n+ | Id | Status | Gate |\n+ | --- | --- | --- |\n+ | _none_ | - | n/a |",
    );
}

#[test]
fn rows_that_the_engine_would_miss_are_near_misses() {
    check(
        "
        //- questions.md edit
        +
        + | Id | **Status** | Gate |
          ^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: write `Status`
        + | --- | --- | --- |
        + | Q-001 | dropped | advisory
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: no closing `|`
        +
        + | Q-002 | dropped | advisory |
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning unread-field: remove the blank line
        ",
    );
}

#[test]
fn a_table_without_outer_pipes_is_one_near_miss() {
    check(
        "
        //- questions.md edit
        +
        + Either | or, as prose has it.
        + Id | Status | Gate
          ^^^^^^^^^^^^^^^^^^ warning unread-field: write `| Id | Status | Gate |`
        + --- | --- | ---
        + Q-001 | open | validating
          ^^^^^ warning open-question
        + Q-002 | dropped | advisory |
        ",
    );
}

#[test]
fn an_unclosed_line_above_the_header_hides_no_row() {
    check(
        "
        //- questions.md edit
        +
        + | note
        + | Id | Status | Gate |
        + | - | - | - |
        + | Q-001 | open | validating |
            ^^^^^ warning open-question
        ",
    );
}

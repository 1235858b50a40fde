//! Going through the questions.

use super::{fields, open, structure};
use crate::rules::Finding;
use crate::rules::context::RuleContext;

pub(in crate::rules) fn check(context: &RuleContext, findings: &mut Vec<Finding>) {
    let Some(file) = context.workspace.questions() else {
        return;
    };
    structure::check_file(file, findings);

    let questions = context.workspace.question_list();
    for question in questions.iter() {
        if let Some(finding) = structure::two_questions_in_one(file, question) {
            // There is no telling which of the two a field belongs to, so nothing else is checked.
            findings.push(finding);
            continue;
        }
        structure::check_question(file, question, findings);
        fields::check_question(file, question, questions, findings);
        if question.is_open() {
            findings.push(open::open_question(context, file, question));
        }
    }
}

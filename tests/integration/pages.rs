//! The examples of the rules that only an editor or the hook reports.

use crate::hook::Agent;
use crate::support::Project;
use crate::support::client::{Client, PLAIN};
use crate::support::pages::{EDITOR_ONLY, HOOK_ONLY, Step, examples};

fn in_editor(client: &mut Client, Step { name, remark, text }: &Step) {
    match &**remark {
        "as opened" => {
            client.project.write(name, text);
            client.open(name);
        }
        "as edited and not yet saved" => client.edit(name, 0..client.text(name).len(), text),
        "as the agent then writes it" => client.project.write(name, text),
        "as reloaded" => {
            client.reload(name);
            assert_eq!(client.text(name), *text);
        }
        _ => panic!("unknown caption: {remark}"),
    }
}

#[test]
fn the_examples_of_editor_only_rules_hold_in_an_editor() {
    for code in EDITOR_ONLY {
        let (project, [bad, good]) = (Project::new(""), examples(code));
        let (mut client, name) = (project.client(PLAIN), &bad[0].name);
        bad.iter().for_each(|step| in_editor(&mut client, step));
        client.shows(name, code);
        good.iter().for_each(|step| in_editor(&mut client, step));
        assert!(!client.codes(name).contains(&code.into()), "{code}");
    }
}

#[test]
fn the_examples_of_guards_hold_in_the_hook() {
    for code in HOOK_ONLY {
        let (project, [bad, good]) = (Project::new(""), examples(code));
        let (agent, name) = (Agent::new(&project), &bad[0].name);
        project.write(name, &bad[0].text);
        agent.write(name, &bad[1].text).expect_denial(code);
        agent.write(name, &good[0].text).expect_no_denial();
    }
}

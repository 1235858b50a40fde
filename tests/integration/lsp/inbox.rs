//! The inbox that the server sends, and that it agrees with the shell's and with `status`.

use serde_json::{Value, json};

use super::{ADVISORY, HOLDER, PAUSED, QUESTIONS, RESOLVE, STATE, manages_buffers};
use crate::hook::{Agent, cache_folder};
use crate::support::Project;
use crate::support::client::{Client, VSCODE, each, items};
use crate::support::repository::{
    add_worktree, drifted, inbox, main_worktree, paused_since, with_lost_answer,
};

const CHANGED: &str = "devrites/statusChanged";

impl Client<'_> {
    /// The new items of the next notification that has any.
    #[track_caller]
    pub(super) fn next_new_items(&mut self) -> Value {
        loop {
            let inbox = self.next(CHANGED)["inbox"].take();
            let mut new = items(&inbox["items"]).to_vec();
            new.retain(|item| items(&inbox["new"]).contains(&item["key"]));
            assert_eq!(new.len(), items(&inbox["new"]).len(), "{inbox:#}");
            if !new.is_empty() {
                assert!(new.iter().all(|item| item["due"] == true), "{inbox:#}");
                return new.into();
            }
        }
    }
}

fn covering_worktrees(project: &Project) -> Client<'_> {
    let options = json!({ "worktrees": true, "managesBuffers": true });
    project.client_with(VSCODE, json!({ "initializationOptions": options }))
}

/// Gives `project` a workspace called `slug`, with the two files of `model`.
fn add_workspace(project: &Project, slug: &str, model: &Project) {
    for name in [STATE, QUESTIONS] {
        project.write(&format!("/work/{slug}/{name}"), model.read(name));
    }
}

/// The main worktree first. Between them they have every state, and many kinds of damage.
fn troubled_repository() -> Vec<Project> {
    let main = main_worktree(paused_since("2026-03-05T09:00:00Z"));
    add_workspace(&main, "drift", &drifted());
    add_workspace(&main, "no-zone", &paused_since("2026-03-05T08:30:00"));
    for slug in ["empty", "fenced", "not-utf8", "unpaused", "done"] {
        add_workspace(&main, slug, &Project::new(PAUSED));
    }
    main.write("/work/empty/state.md", "");
    main.write(
        "/work/fenced/questions.md",
        format!("```\n{}", main.read(QUESTIONS)),
    );
    main.write("/work/not-utf8/questions.md", [0xff]);
    main.write(
        "/work/unpaused/state.md",
        "- Phase: build\n- Status: running\n",
    );
    main.write("/work/done/state.md", "- Phase: done\n- Status: done\n");
    main.write(
        "/work/blocked/state.md",
        "- Phase: build\n- Status: blocked\n",
    );

    let worktrees = vec![
        add_worktree(&main, "a", paused_since("2026-03-05T09:00:00+02:00")),
        add_worktree(&main, "b", paused_since("2026-03-05T09:00:00+00:00")),
        add_worktree(&main, "c", with_lost_answer()),
        add_worktree(&main, "d", Project::new("")),
    ];
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(main.path("/work/seed-swap"), main.path("/work/linked")).unwrap();
        worktrees[3].remove_folder("/work");
        symlink(main.path("/work"), worktrees[3].path("/work")).unwrap();
    }
    std::iter::once(main).chain(worktrees).collect()
}

#[test]
fn the_shell_the_server_and_status_have_the_same_items_in_the_same_order() {
    let repository = troubled_repository();
    for start in &repository[..2] {
        let in_shell = inbox(start);
        let status = covering_worktrees(start).status();
        let workspace_of = |item: &Value| {
            let mut workspaces = items(&status["workspaces"]).iter();
            let workspace = workspaces.find(|it| it["uri"] == item["uri"]);
            workspace.map_or(Value::Null, |it| json!([it["project"], it["slug"]]))
        };
        let mut from_server = Vec::new();
        for item in items(&status["inbox"]["items"]) {
            from_server.push(json!([
                item["state"],
                workspace_of(item),
                item["question"]["id"]
            ]));
        }
        let mut from_shell = Vec::new();
        for item in &in_shell {
            let workspace = item["slug"]
                .as_str()
                .map(|slug| json!([item["project"], slug]));
            from_shell.push(json!([item["state"], workspace, item["id"]]));
        }
        assert_eq!(from_server, from_shell);
        assert!(each(&status["inbox"]["items"], "/order").is_sorted());
        assert_eq!(status["inbox"]["count"], in_shell.len());
        let short = start.run(&["inbox", "--format", "short"]).stdout;
        assert_eq!(status["inbox"]["short"], short.trim_end());
        let states = each(&status["inbox"]["counts"], "/state");
        assert_eq!(states, ["waiting", "stuck", "stopped", "open"]);
    }

    let in_shell = inbox(&repository[0]);
    for project in &repository {
        let status = project.run(&["status", "--format", "json"]).json();
        for workspace in items(&status["workspaces"]) {
            let mut own = in_shell.clone();
            own.retain(|it| {
                it["project"] == json!(project.top()) && it["slug"] == workspace["slug"]
            });
            let first = own.first().unwrap_or(&Value::Null);
            assert_eq!(
                [&workspace["state"], &workspace["state_reason"]],
                [&first["state"], &first["reason"]],
                "{workspace:#}"
            );
            own.retain(|item| item["state"] == "waiting");
            assert_eq!(each(&workspace["paused_on"], ""), each(&own.into(), "/id"));
        }
    }
}

#[test]
fn an_item_is_ready_to_draw() {
    let project = paused_since("2026-03-05T09:00:00+01:00");
    let mut client = project.client(VSCODE);
    let mut inbox = client.status()["inbox"].take();
    let mut item = inbox["items"][0].take();
    let key = item["key"].take();
    item["order"].take();
    let wording = "Is a member told when a hold lapses? 🌱";
    let expected = json!({
        "key": null,
        "order": null,
        "uri": client.uri("/work/seed-swap"),
        "name": "seed-swap",
        "state": "waiting",
        "kind": "question",
        "label": "waiting",
        "next_reason": null,
        "held_up": true,
        "due": true,
        "headline": "seed-swap waits for you",
        "detail": wording,
        "question": {
            "id": HOLDER,
            "gate": "blocking",
            "question": wording,
            "raised_at": "2026-03-05T09:00:00+01:00",
            "earlier_answer": null,
            "earlier_status": null,
        },
        "since": "2026-03-05T08:00:00Z",
        "next": {
            "kind": "answer",
            "id": HOLDER,
            "label": format!("answer {HOLDER}"),
            "command": format!("devrites-lsp resolve {HOLDER} \"<answer>\""),
        },
    });
    assert_eq!(item, expected);
    assert_eq!(inbox["items"][1]["due"], false);
    assert_eq!(inbox["summary"], "1 waiting, 1 open");
    let after_restart = project.client(VSCODE).status();
    assert_eq!(after_restart["inbox"]["items"][0]["key"], key);
}

#[test]
fn a_workspace_is_running_until_its_agent_is_held_up_or_done() {
    for (old, new, is_running) in [
        ("| build |", "| prove |", true),
        ("| running |", "| blocked |", false),
        ("| build |", "| done |", false),
    ] {
        let project = Project::new("");
        project.replace("state.md", old, new);
        let status = project.client(VSCODE).status();
        assert_eq!(status["workspaces"][0]["running"], is_running, "{new}");
    }
}

#[test]
fn a_step_says_what_it_is_without_being_parsed() {
    let project = drifted();
    let mut client = project.client(VSCODE);
    let next = client.status()["workspaces"][0]["next"].take();
    assert_eq!([&next["kind"], &next["id"]], ["clear-pause", HOLDER]);

    project.write(QUESTIONS, [0xff]);
    let next = client.status()["inbox"]["items"][0]["next"].take();
    assert_eq!(next["kind"], "check");
    let arguments = each(&next["arguments"], "");
    Project::empty().run(&arguments).exits(1).says("not UTF-8");
}

#[test]
fn workspaces_of_one_slug_have_names_that_tell_them_apart() {
    let main = main_worktree(Project::new(PAUSED));
    let _other = add_worktree(&main, "other", paused_since("2026-03-05T08:00:00Z"));
    let status = covering_worktrees(&main).status();
    let names = each(&status["workspaces"], "/name");
    assert_ne!(names[0], names[1]);
    // The two project folders have one name, so the folder above each is needed too.
    assert!(
        names
            .iter()
            .all(|name| name.ends_with("/seed-swap") && name.matches('/').count() == 2),
        "{names:?}"
    );
}

#[test]
fn one_unpaused_question_is_one_item() {
    let project = Project::new("");
    project.write(
        QUESTIONS,
        "## q-1\nstatus: open\ngate: blocking\nquestion: Why?\n",
    );
    let inbox = project.client(VSCODE).status()["inbox"].take();
    assert_eq!(
        (&inbox["count"], &inbox["summary"]),
        (&json!(1), &json!("1 stuck"))
    );
    assert_eq!(inbox["items"][0]["next"]["id"], "q-1");
}

#[test]
fn what_finished_work_has_left_open_is_offered_nowhere() {
    let project = Project::new(PAUSED);
    let mut client = project.client(VSCODE);
    let ids = |status: Value| each(&status["inbox"]["items"], "/question/id").join(" ");
    assert_eq!(ids(client.status()), format!("{HOLDER} {ADVISORY}"));
    project.write(STATE, "- Phase: done\n- Status: done\n");
    let status = client.status();
    assert_eq!(status["inbox"]["items"], json!([]));
    assert_eq!(status["workspaces"][0]["next"]["kind"], "agent");
}

#[test]
fn the_reply_to_a_command_has_the_next_step_of_the_status() {
    let project = Project::new(&format!("{PAUSED}\n//- /AFK"));
    project.replace(
        STATE,
        "| phase | build |",
        "| phase | build |\n| afk_slices_remaining | 0 |",
    );
    let mut client = project.client_with(VSCODE, manages_buffers());
    let reply = client.run(RESOLVE, HOLDER, Some("By post")).unwrap();
    assert_eq!(reply["next"]["command"], "/rite-status");
    assert_eq!(
        reply["next"]["step"],
        client.status()["workspaces"][0]["next"]
    );
}

#[test]
fn the_gate_follows_the_shared_files() {
    let project = Project::new("");
    let mut client = project.client_with(VSCODE, manages_buffers());
    let mut hears = |verdict: &str| {
        while client.next(CHANGED)["workspaces"][0]["gate"]["verdict"] != verdict {}
    };
    hears("pass");
    project.write("/AFK", "max_parallel: many\n");
    hears("blocked");
    project.write("/AFK", "max_parallel: 2\n");
    hears("pass");
}

#[test]
fn answers_are_in_the_order_of_their_times_however_those_are_written() {
    let project = Project::new("");
    let mut questions = String::new();
    for (id, time) in [
        ("q-1", "2026-03-05T09:00:00+09:00"),
        ("q-2", "2026-03-05 08:00"),
        ("q-3", "yesterday"),
        ("q-4", "2026-03-05T07:00:00Z"),
    ] {
        questions += &format!("## {id}\nstatus: answered\nanswered_at: {time}\nanswer: Yes\n\n");
    }
    project.write(QUESTIONS, questions);
    let reply = project
        .client(VSCODE)
        .request("devrites/answers", json!({}));
    assert_eq!(each(&reply["answers"], "/id"), ["q-2", "q-4", "q-1", "q-3"]);
}

#[test]
#[cfg(unix)]
fn a_linked_work_folder_is_stuck_until_it_is_mended() {
    let project = Project::new(PAUSED);
    let mut client = project.client_with(VSCODE, manages_buffers());
    let mut hears = |summary: &str| while client.next(CHANGED)["inbox"]["summary"] != summary {};
    hears("1 waiting, 1 open");
    project.rename("/work", "~/moved");
    std::os::unix::fs::symlink(project.path("~/moved"), project.path("/work")).unwrap();
    hears("1 stuck");
    std::fs::remove_file(project.path("/work")).unwrap();
    project.rename("~/moved", "/work");
    hears("1 waiting, 1 open");
}

#[test]
fn a_prompt_that_the_hook_notes_is_announced_with_no_change_to_the_project() {
    let project = Project::new("");
    let agent = Agent::new(&project);
    agent.append("README.md", "More.\n").expect_silence();
    let mut server = project.command(&[]);
    let mut client = Client::spawn(
        &project,
        server.env("XDG_CACHE_HOME", cache_folder(&project)),
    );
    client.initialize(
        VSCODE,
        json!({"initializationOptions": {"managesBuffers": true}}),
    );
    client.shows(QUESTIONS, "open-question");
    agent.notify("PermissionRequest", json!({"tool_name": "Bash"}));
    assert_eq!(each(&client.next_new_items(), "/kind"), ["prompt"]);
}

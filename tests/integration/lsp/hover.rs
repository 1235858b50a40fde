//! The form in which a client gets a hover. The definitions of ids are tested with navigation.

use crate::support::Project;
use crate::support::client::{Client, PLAIN, VSCODE};

impl Client<'_> {
    #[track_caller]
    pub(super) fn hover(&mut self, name: &str, needle: &str) -> String {
        self.look_up("hover", name, needle)["contents"]["value"]
            .as_str()
            .expect(needle)
            .into()
    }
}

#[test]
fn a_hover_is_markdown_only_for_a_client_that_draws_it() {
    let project = Project::new("");
    for (capabilities, kind, title) in [
        (PLAIN, "plaintext", "AC-003, "),
        (VSCODE, "markdown", "**AC-003"),
    ] {
        let mut client = project.client(capabilities);
        assert_eq!(
            client.look_up("hover", "spec.md", "AC-003")["contents"]["kind"],
            kind
        );
        assert!(client.hover("spec.md", "AC-003").starts_with(title));
        assert!(client.look_up("hover", "brief.md", "seed").is_null());
    }
}

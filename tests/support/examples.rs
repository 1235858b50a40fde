//! Projects that are more than a few changes to the base.

use std::path::Path;

use super::{Project, files_under};

impl Project {
    /// A copy of the project `name` in `examples/`.
    pub fn example(name: &str) -> Self {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
        let project = Self::empty();
        for (path, text) in files_under(&examples.join(name)) {
            project.write(&format!("~/{path}"), text);
        }
        project
    }

    /// Leaves the manifest that the installer of DevRites `version` would.
    pub fn install(&self, version: &str) {
        let manifest = format!("# Files\n# devrites-version: {version}\n.devrites/README.md\n");
        self.write("~/.claude/devrites.manifest", manifest);
    }

    /// The base project, with a plan that builds on that of the workspace `shelf`.
    pub fn with_predecessor() -> Self {
        let project = Self::new(
            "
            //- /work/shelf/state.md
            | phase | frame |
            //- state.md edit
            + | sequence_parent | shelf |
            + | sequence_position | 2 |
            //- plan.md edit
            + Consumed planning inputs: shelf
            //- eng-review.md edit
            + Predecessor readiness: shelf 0deb6e24841ef18f628a47408e89fd315919ed89b08a952a53efe5246222b300
            ",
        );
        let reviewed = "spec decision-coverage architecture plan tasks traceability test-plan";
        for name in reviewed.split(' ') {
            project.write(&format!("/work/shelf/{name}.md"), "x\n");
        }
        project
    }
}

"""The steps of action.yml, with a server on loopback in the place of GitHub."""

import http.server
import json
import shutil
import threading

from runner import ACTION, Job
from sandbox import CLONE, HOST, VERSION, Sandbox, release_file

TAG = f"v{VERSION}"
ARCHIVE = f"devrites-lsp-{HOST}.tar.gz"
STUB = "::error file={}.devrites/work/watering-rota/plan.md,line=1,"
BUILD_STEP = "Step: Build devrites-lsp"
DOWNLOAD_ONLY = ACTION["runs"]["steps"][:1]


class ActionTest(Sandbox):
    def setUp(self):
        super().setUp()
        self.assets = self.folder / "assets"
        self.assets.mkdir()
        self.publish(release_file(ARCHIVE))
        self.requests = []
        self.github = {
            "action_path": str(CLONE),
            "action_repository": "owner/devrites-lsp",
            "action_ref": TAG,
            "server_url": self.serve(),
        }
        arch = "ARM64" if HOST.startswith("aarch64") else "X64"
        self.env |= {"RUNNER_OS": "Linux", "RUNNER_ARCH": arch, "no_proxy": "127.0.0.1"}

    def publish(self, archive):
        shutil.copy(archive, self.assets)
        self.expect(0, "sh", "-c", "sha256sum -- devrites* > SHA256SUMS", cwd=self.assets)

    def serve(self):
        """Serves the assets as GitHub does, behind a redirect. Gives the server's URL."""
        test = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def __init__(self, *arguments):
                super().__init__(*arguments, directory=test.assets)

            def do_GET(self):
                test.requests.append(self.path)
                folder, name = self.path.rsplit("/", 1)
                if folder != f"/owner/devrites-lsp/releases/download/{TAG}":
                    return super().do_GET()
                self.send_response(302)
                self.send_header("Location", f"/{name}")
                return self.end_headers()

            def log_message(self, *arguments):
                pass

        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def act(self, status, workspace, inputs=None, **options):
        """Uses the action in a new job. It must end with `status`."""
        job = Job(self.folder, self.folder / "cache", self.env, self.github)
        self.assertEqual(job.use_action(workspace, inputs or {}, **options), status, job.log)
        return job


class ActionInstall(ActionTest):
    def test_a_release_is_downloaded_and_stays_on_the_path(self):
        job = self.act(1, self.project("faulty"))
        self.assertNotIn(BUILD_STEP, job.log)
        self.assertEqual(job.run_step({"shell": "bash", "run": "devrites-lsp explain"}, self.folder), 0)

    def test_an_archive_with_another_checksum_is_not_unpacked(self):
        with (self.assets / ARCHIVE).open("ab") as archive:
            archive.write(b"\0")
        job = self.act(2, self.project("paused"))
        self.assertIn("does not have the checksum", job.log)
        self.assertEqual(list(job.temp.glob("devrites-lsp/bin/*")), [])

    def test_an_archive_with_no_checksum_is_refused(self):
        (self.assets / "SHA256SUMS").write_text("")
        self.assertIn("does not have the checksum", self.act(2, self.project("paused")).log)

    def test_each_runner_gets_the_archive_of_its_platform(self):
        for system, arch, target in [
            ("Linux", "X64", "x86_64-unknown-linux-gnu"),
            ("Linux", "ARM64", "aarch64-unknown-linux-gnu"),
            ("macOS", "X64", "x86_64-apple-darwin"),
            ("macOS", "ARM64", "aarch64-apple-darwin"),
            ("Windows", "X64", "x86_64-pc-windows-msvc"),
            ("Windows", "ARM64", "aarch64-pc-windows-msvc"),
        ]:
            name = "devrites-lsp.exe" if system == "Windows" else "devrites-lsp"
            [archive] = self.pack_stand_in(target, name, target).glob(f"devrites-lsp-{target}.*")
            self.publish(archive)
            self.env |= {"RUNNER_OS": system, "RUNNER_ARCH": arch}
            job = self.act(0, self.folder, steps=DOWNLOAD_ONLY)
            self.assertEqual((job.temp / "devrites-lsp/bin" / name).read_text(), target)

    def test_a_branch_is_built_once_and_then_comes_from_the_cache(self):
        self.github["action_ref"] = "main"
        without_rust = dict(self.env)
        self.allow_rust()
        self.assertIn(BUILD_STEP, self.act(1, self.project("faulty")).log)
        self.env = without_rust
        self.assertIn(STUB.format(""), self.act(1, self.project("faulty")).log)
        self.assertEqual(self.requests, [])

    def cache_key(self):
        """Is set only if the action is going to build."""
        return self.act(0, self.folder, steps=DOWNLOAD_ONLY).context["steps.download.outputs.cache-key"]

    def test_a_release_that_cannot_be_downloaded_is_built(self):
        (self.assets / ARCHIVE).unlink()
        self.assertIn("::warning::cannot download", self.act(0, self.folder, steps=DOWNLOAD_ONLY).log)
        self.assertRegex(self.cache_key(), "^devrites-lsp-.*-[0-9a-f]{64}$")

    def test_the_cache_key_follows_the_source_and_not_the_docs(self):
        source = shutil.copytree(CLONE, self.folder / "source")
        self.github |= {"action_ref": "main", "action_path": str(source)}
        key = self.cache_key()
        (source / "README.md").write_text("changed")
        self.assertEqual(self.cache_key(), key)
        (source / "server/src/rules/pages/stub-section.md").write_text("changed")
        self.assertNotEqual(self.cache_key(), key)


class ActionCheck(ActionTest):
    def test_a_fresh_clone_with_faults_fails_with_annotations(self):
        self.assertIn(STUB.format("examples/faulty/"), self.act(1, CLONE, {"path": "examples/faulty"}).log)

    def test_the_default_path_is_the_project(self):
        self.assertIn(STUB.format(""), self.act(1, self.project("faulty")).log)

    def test_warnings_fail_unless_allowed(self):
        project = self.project("paused")
        self.assertIn("::warning ", self.act(1, project).log)
        self.assertIn("::warning ", self.act(0, project, {"deny-warnings": "false"}).log)

    def test_the_gate_makes_an_error_of_a_blocking_question(self):
        job = self.act(1, self.project("paused"), {"gate": "true", "deny-warnings": "false"})
        self.assertRegex(job.log, "::error .*title=open-question")

    def test_a_failed_check_writes_sarif_as_well_as_annotations(self):
        project = self.project("faulty")
        self.assertIn(STUB.format(""), self.act(1, project, {"sarif-file": "my reports/devrites.sarif"}).log)
        [run] = json.loads((project / "my reports/devrites.sarif").read_text())["runs"]
        self.assertIn("stub-section", [result["ruleId"] for result in run["results"]])

    def test_a_check_that_cannot_run_writes_no_sarif(self):
        project = self.project("paused")
        self.act(2, project, {"path": "absent", "sarif-file": "devrites.sarif"})
        self.assertFalse((project / "devrites.sarif").exists())

    def test_a_misspelt_switch_is_refused(self):
        self.assertIn("gate must be true or false", self.act(2, self.project("paused"), {"gate": "yes"}).log)

    def test_a_path_is_never_shell_code(self):
        self.assertIn("$(echo .)", self.act(2, self.project("paused"), {"path": "$(echo .)"}).log)

    def test_a_project_without_a_root_is_not_called_clean(self):
        self.assertIn("no .devrites", self.act(2, CLONE).log)

"""An answer that a person has changed reaches the agent in each real host, once."""

from hosts import ClaudeCode, Codex
from project import STATE, WORKSPACE, ProjectCase

EARLIER = "q-2026-03-02-001"
NEWS = f"replaces {EARLIER}"


class Cases:
    """Nested, so that unittest runs these only for a host."""

    class ChangedAnswer(ProjectCase):
        def change_answer(self) -> None:
            self.run_program("resolve", "--human", "--supersede", EARLIER, "Ten days")

        def test_it_is_heard_once_and_leaves_the_inbox_when_it_is_cited(self) -> None:
            self.resume()
            self.run_shell(f"echo '- [x] SLICE-002 built' >> {STATE}")
            self.change_answer()
            new_id = self.run_shell(f"grep '^## ' {WORKSPACE}/questions.md").split()[-1]
            inbox = "devrites-lsp inbox --format json > ../before.json"
            cite = f"echo '- DEC-003: A hold lasts ten days ({new_id}).' >> {WORKSPACE}/decisions.md"
            conversations = self.play(self.host.shell(inbox) + self.host.shell(cite))
            self.assertEqual([text.count(f"{new_id} {NEWS}") for text in conversations], [1, 1, 1])
            self.assertIn("changed-answer", self.read("../before.json"))
            self.assertNotIn("changed-answer", self.run_program("inbox", "--format", "json"))
            self.assertNotIn(NEWS, self.play([])[-1])

        def test_it_comes_with_the_next_message(self) -> None:
            self.resume()
            script = [*self.host.shell_with_permission(f"echo '- Resumed' >> {STATE}"), None]
            with self.host.at_terminal(script) as terminal:
                conversations = terminal.model.conversations

                def send(message: str) -> str:
                    """Gives the first request that has the message, before which no other event can have come."""
                    terminal.press(message.encode())
                    terminal.press_enter_until(lambda: message in conversations[-1])
                    return next(text for text in conversations if message in text)

                terminal.press_enter_until(lambda: not terminal.model.script)
                self.wait_for_kinds(["turn-ended"])
                self.change_answer()
                self.assertEqual(send("Good morning").count(NEWS), 1)
                self.assertEqual(send("Anything else").count(NEWS), 1)


class InClaudeCode(Cases.ChangedAnswer):
    host_type = ClaudeCode


class InCodex(Cases.ChangedAnswer):
    host_type = Codex

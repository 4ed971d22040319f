"""The command-line back ends, against stand-in programs that print what the real ones do."""

import json
import os
import sys

import pytest
from pydantic import BaseModel

from terriscan_lib.agents import failures
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.model.calls import Agent, Budget, ModelSettings
from terriscan_lib.model.errors import BadInput

STAND_IN = """\
import json, os, sys, time
from pathlib import Path

here = Path(__file__).parent
files = {path.name: path.read_text() for path in Path().iterdir()}
seen = {"argv": sys.argv[1:], "stdin": sys.stdin.read(), "files": files, "env": list(os.environ)}
(here / "seen.json").write_text(json.dumps(seen))
script = json.loads((here / "script.json").read_text())
time.sleep(script["sleep"])
print("\\n".join(map(json.dumps, script["lines"])))
sys.exit(script["exit"])
"""
CLAUDE = {
    "type": "result",
    "subtype": "success",
    "is_error": False,
    "structured_output": {"word": "yes"},
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 5},
    "modelUsage": {"served-1": {}},
}
SAID = {"type": "item.completed", "item": {"type": "agent_message", "text": '{"word": "yes"}'}}
DONE = {"type": "turn.completed", "usage": {"input_tokens": 100, "output_tokens": 5}}


class Word(BaseModel):
    word: str


@pytest.fixture
def ask(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-in programs start with #!, which Windows does not read")
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-a-made-up-secret")
    monkeypatch.delenv("CLAUDE_CODE_OAUTH_TOKEN", raising=False)

    def ask(name, *lines, exit=0, sleep=0, calls=1, **changes):
        (tmp_path / name).write_text(f"#!{sys.executable}\n{STAND_IN}")
        (tmp_path / name).chmod(0o755)
        (tmp_path / "script.json").write_text(
            json.dumps({"lines": lines, "exit": exit, "sleep": sleep})
        )
        told = {"provider": f"{name}-cli", "model": "m", "context_tokens": 9000, **changes}
        ask.model = Model(
            "reviewer", ModelSettings(**told), tmp_path / "calls", Budget(calls=calls), True
        )
        answer = ask.model.ask("Be brief.", "$(touch x) --tools=Bash", Word)
        return answer.word, ask.model.calls[-1], json.loads((tmp_path / "seen.json").read_text())

    return ask


def test_claude_runs_with_no_tools_and_no_key(ask):
    word, call, seen = ask("claude", CLAUDE)
    assert (word, call.served_model, call.tries[0].tokens) == ("yes", "served-1", 105)
    assert {"-p", "--tools=", "--strict-mcp-config", "--setting-sources="} <= {*seen["argv"]}
    assert not {"--bare", "--allowedTools"} & {*seen["argv"]}
    assert json.loads(seen["argv"][seen["argv"].index("--json-schema") + 1])["required"] == ["word"]
    assert seen["stdin"] == "Be brief.\n\n$(touch x) --tools=Bash" and seen["files"] == {}
    assert "ANTHROPIC_API_KEY" not in seen["env"]


def test_claude_in_verbose_mode_lists_its_events(ask):
    events = [{"type": "system", "subtype": "init"}, {"type": "assistant", "message": {}}]
    word, call, _ = ask("claude", [*events, CLAUDE, {"type": "rate_limit_event"}])
    assert (word, call.served_model, call.tries[0].tokens) == ("yes", "served-1", 105)


def test_only_claude_gets_its_login_and_no_record_does(ask, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "a-made-up-login")
    _, call, seen = ask("claude", CLAUDE | {"result": "Logged in with a-made-up-login"})
    assert "CLAUDE_CODE_OAUTH_TOKEN" in seen["env"] and b"made-up-login" not in call.to_bytes()
    assert "CLAUDE_CODE_OAUTH_TOKEN" not in ask("codex", SAID, DONE, calls=2)[2]["env"]


def test_codex_gives_its_last_message_and_names_no_model(ask):
    early = {"type": "item.completed", "item": {"type": "agent_message", "text": "Thinking."}}
    warning = {"type": "item.completed", "item": {"type": "error", "message": "Slow."}}
    word, call, seen = ask("codex", {"type": "thread.started"}, early, warning, SAID, DONE)
    assert (word, call.tries[0].tokens) == ("yes", 105)
    assert str(Agent.of(call)) == "reviewer m (served model not reported)"
    assert {"read-only", "features.shell_tool=false", "--ignore-user-config"} <= {*seen["argv"]}
    assert json.loads(seen["files"]["schema.json"])["additionalProperties"] is False


@pytest.mark.parametrize(
    ("name", "lines", "options", "failure"),
    [
        ("claude", [CLAUDE | {"is_error": True, "result": "Overloaded"}], {}, "Unavailable"),
        ("claude", [CLAUDE | {"is_error": True, "result": "Credit balance low"}], {}, "NoCredit"),
        ("claude", [CLAUDE | {"subtype": "error_max_turns"}], {}, "UnreadableReply"),
        ("claude", [CLAUDE | {"stop_reason": "max_tokens"}], {}, "Truncated"),
        ("claude", [CLAUDE | {"structured_output": None}], {}, "UnreadableReply"),
        ("claude", [CLAUDE | {"permission_denials": [{}]}], {}, "UnreadableReply"),
        ("claude", [[{"type": "system"}]], {}, "UnreadableReply"),
        ("claude", [[CLAUDE | {"is_error": True, "result": "Overloaded"}]], {}, "Unavailable"),
        ("claude", ["Please log in"], {"exit": 1}, "Unavailable"),
        ("claude", [CLAUDE], {"sleep": 30, "timeout_s": 0.3}, "TimedOut"),
        ("claude", [CLAUDE], {"calls": 0}, "BudgetSpent"),
        ("codex", [SAID], {}, "UnreadableReply"),
        (
            "codex",
            [{"type": "turn.failed", "error": {"message": "usage limit"}}],
            {"exit": 1},
            "NoCredit",
        ),
        (
            "codex",
            [{"type": "item.started", "item": {"type": "command_execution"}}, SAID, DONE],
            {},
            "UnreadableReply",
        ),
    ],
)
def test_what_only_looks_like_an_answer_is_a_recorded_failure(ask, name, lines, options, failure):
    with pytest.raises(getattr(failures, failure)):
        ask(name, *lines, **options)
    assert ask.model.calls[-1].failure.startswith(failure) and ask.model.calls[-1].answer is None


def test_a_missing_program_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    settings = ModelSettings(provider="codex-cli", model="m", context_tokens=9000)
    with pytest.raises(BadInput, match="codex is not on the PATH"):
        Model("reviewer", settings, tmp_path, Budget(calls=1), True).check()

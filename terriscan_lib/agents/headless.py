"""`claude -p` and `codex exec` as back ends, in an empty folder and with their tools taken away."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from terriscan_lib.agents import failures
from terriscan_lib.agents.keys import SECRET, variable_of
from terriscan_lib.model.calls import Budget, ModelSettings, Tool, Try
from terriscan_lib.model.errors import BadInput, explain

_CLAUDE = (
    *("-p", "--output-format", "json", "--max-turns", "3", "--permission-mode", "dontAsk"),
    # --allowedTools would only pre-approve. --bare would ignore a subscription's login.
    *("--tools=", "--strict-mcp-config", "--setting-sources="),
    *("--system-prompt", "Follow the instructions at the head of the message."),
)
_CODEX_OFF = ("shell_tool", "unified_exec", "apps", "plugins", "multi_agent")
_CODEX = (
    *("exec", "--json", "--sandbox", "read-only", "--skip-git-repo-check"),
    *("--ephemeral", "--ignore-user-config", "-c", "web_search=disabled"),
    # A read-only sandbox alone would leave it a shell that reads any file.
    *(part for feature in _CODEX_OFF for part in ("-c", f"features.{feature}=false")),
)
_HARMLESS_ITEMS = ("agent_message", "reasoning", "todo_list", "error")
_NO_CREDIT = re.compile(r"credit|quota|billing|usage limit|hit your limit", re.IGNORECASE)


def program(settings: ModelSettings) -> str:
    """The path of the command-line agent for these settings. Raises BadInput if it is missing."""
    name = settings.provider.removesuffix("-cli")
    if (path := shutil.which(name)) is None:
        raise BadInput(f"the program {name} is not on the PATH; install it and log in")
    return path


def _strict(schema: Any) -> Any:
    """Codex takes only schemas in which every key is required, and no other is allowed."""
    if isinstance(schema, list):
        return [_strict(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {"required": list(schema.get("properties", ())), "additionalProperties": False}
    converted = {key: _strict(part) for key, part in schema.items()}
    return converted | closed if schema.get("type") == "object" else converted


def _failure(text: str) -> failures.ModelFailure:
    kind = failures.NoCredit if _NO_CREDIT.search(text) else failures.Unavailable
    if re.search(r"too long|context window", text, re.IGNORECASE):
        return failures.PromptTooLong(f"the prompt needs a larger context ({text[:300]})")
    return kind(f"the program reported: {text[:300]}")


class Headless:
    """One question to a command-line agent. Its one run is one try, and one call of the budget."""

    def __init__(self, settings: ModelSettings, budget: Budget) -> None:
        self.settings, self.budget, self._program = settings, budget, program(settings)
        self.tries: list[Try] = []

    def ask(
        self, instructions: str, prompt: str, output_type: type[BaseModel], tools: Sequence[Tool]
    ) -> BaseModel:
        """Run the program, and return its answer. Raises a ModelFailure."""
        if tools:
            raise BadInput(f"{self.settings.provider} is run with no tools")
        sent = f"{instructions}\n\n{prompt}"
        self.tries.append(failures.admit(self.settings, self.budget, sent))
        began = time.monotonic()
        try:
            done = self._run(sent, output_type.model_json_schema())
            self._note(reply=done.stdout, status=done.returncode)
            read = self._claude if self.settings.provider == "claude-cli" else self._codex
            try:
                answer = read(done.stdout)
            except (ValueError, KeyError, TypeError, AttributeError, IndexError):
                if done.returncode:
                    raise _failure(done.stderr.strip() or f"exit {done.returncode}") from None
                raise failures.UnreadableReply("its output is not in the known form") from None
            if done.returncode:
                raise _failure(done.stderr.strip() or f"exit {done.returncode}")
            try:
                return output_type.model_validate_json(answer)
            except ValidationError as error:
                raise failures.UnreadableReply(f"the answer is wrong: {explain(error)}") from None
        except failures.ModelFailure as failure:
            self._note(problem=str(failure))
            raise
        finally:
            self._note(seconds=round(time.monotonic() - began, 3))

    def _note(self, **facts: Any) -> None:
        self.tries[-1] = self.tries[-1].replace(**facts)

    def _used(self, read: int | None, written: int | None) -> None:
        self._note(input_tokens=read, output_tokens=written, cost=self.settings.cost(read, written))

    def _run(self, sent: str, schema: dict[str, Any]) -> "subprocess.CompletedProcess[str]":
        settings = self.settings
        # A key in the environment would be billed in place of the subscription.
        login = variable_of(settings)
        environment = {
            n: text for n, text in os.environ.items() if n == login or not SECRET.search(n)
        }
        with tempfile.TemporaryDirectory(prefix="terriscan-") as folder:
            command = [*_CLAUDE, f"--model={settings.model}", "--json-schema", json.dumps(schema)]
            if settings.provider == "codex-cli":
                (Path(folder) / "schema.json").write_text(json.dumps(_strict(schema)), "utf-8")
                command = [*_CODEX, f"--model={settings.model}", "--output-schema", "schema.json"]
                command.append("-")
            try:
                return subprocess.run(
                    [self._program, *command],
                    input=sent,
                    cwd=folder,
                    env=environment,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    timeout=settings.timeout_s,
                )
            except subprocess.TimeoutExpired:
                raise failures.TimedOut("no reply in time; try again, or raise timeout_s") from None

    def _claude(self, output: str) -> str:
        """The answer in Claude's output, as JSON text. Its usage is noted on the try."""
        result = json.loads(output)
        if isinstance(result, list):
            # In verbose mode, which the researcher's settings can switch on, it lists every event.
            result = [event for event in result if event["type"] == "result"][-1]
        served, usage = "+".join(sorted(result.get("modelUsage") or ())), result.get("usage")
        self._note(served_model=served or None, finish_reason=result.get("stop_reason"))
        if usage:
            kinds = ("input", "cache_creation_input", "cache_read_input")
            self._used(sum(usage.get(f"{k}_tokens") or 0 for k in kinds), usage["output_tokens"])
        if result["subtype"] != "success":
            raise failures.UnreadableReply(f"it ended with {result['subtype']}")
        # A failure of the service also comes as "success".
        if result["is_error"]:
            raise _failure(str(result.get("result") or result.get("api_error_status")))
        if result.get("stop_reason") == "max_tokens":
            raise failures.Truncated("the reply was cut short")
        if result.get("stop_reason") == "refusal":
            raise failures.Refused("the model declined to answer")
        if result.get("permission_denials"):
            raise failures.UnreadableReply("it tried to use a tool")
        return json.dumps(result["structured_output"])

    def _codex(self, output: str) -> str:
        """The answer in Codex's output, as JSON text. Its usage is noted on the try."""
        events = [json.loads(line) for line in output.split("\n") if line.strip()]
        last = {event["type"]: event for event in events}
        if "turn.failed" in last:
            raise _failure(last["turn.failed"]["error"]["message"])
        if "turn.completed" not in last and "error" in last:
            raise _failure(last["error"]["message"])
        usage = last["turn.completed"].get("usage") or {}
        self._used(usage.get("input_tokens"), usage.get("output_tokens"))
        items = [event["item"] for event in events if event["type"].startswith("item.")]
        if used := sorted({item["type"] for item in items} - {*_HARMLESS_ITEMS}):
            raise failures.UnreadableReply(f"it used a tool ({', '.join(used)})")
        return str([item for item in items if item["type"] == "agent_message"][-1]["text"])

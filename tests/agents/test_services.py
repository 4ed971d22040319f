"""Stand-ins that behave as Ollama's source and reports of Anthropic's service say."""

import json

import pytest
from support.model_server import ModelServer, Reply

from terriscan_lib.agents import failures
from terriscan_lib.agents.hunter import HuntQuestion, hunt
from terriscan_lib.agents.roles import Judgement
from terriscan_lib.agents.wrapper import Model
from terriscan_lib.model.calls import Budget
from terriscan_lib.read.documents import open_document

pytest.importorskip("pydantic_ai", reason="the models extra is not installed")

VERDICT = {"verdict": "CONCORDANT", "reasons": ["It follows the order."], "reservations": []}
ROW = '{"cell":"ALPHA/RA-DE2","before":null,"after":{"value":40000.0,"unit":"people"}}\n'


def read_cell(cell: str) -> str:
    """The record of a cell."""
    return "recorded " * 300


def ollama(context=4096, cut="half", steps=()):
    """Counts a token for three bytes. It ignores tool_choice, and keeps only to response_format."""
    steps = list(steps)

    def answer(body):
        sizes = [len((one.get("content") or "").encode()) // 3 for one in body["messages"]]
        while sum(sizes) > context and len(sizes) > 2:
            del sizes[1]
        read = sum(sizes)
        if read >= context and cut == "refuse":
            message = "the prompt is longer than the context length currently available"
            error = {"message": message, "type": "invalid_request_error", "code": None}
            return Reply(status=400, body={"error": error})
        if read >= context:
            read = context - (context - 4) // 2 if cut == "half" else context
        reply = steps.pop(0) if steps else Reply(text="All of this looks right to me.")
        reply = Reply(text=json.dumps(VERDICT)) if "response_format" in body else reply
        reply.tokens = (read, 20)
        return reply

    return answer


def ask(server, folder, prompt, tools=(), budget=None, **changes):
    model = Model("reviewer", server.settings(**changes), folder, budget or Budget(calls=9), True)
    return model.ask("Review the lot.", prompt, Judgement, tools)


@pytest.mark.parametrize(
    ("context", "cut"), [(4096, "half"), (4096, "full"), (4096, "refuse"), (5000, "half")]
)
@pytest.mark.parametrize(
    "line", [ROW, "بلغ عدد سكان المدينة أربعين ألف نسمة\n"], ids=["json", "ar"]
)
def test_no_verdict_stands_on_a_cut_prompt(tmp_path, context, cut, line):
    fitting = context * 3 // len(line.encode())
    with ModelServer(then=ollama(context, cut)) as server:
        assert ask(server, tmp_path, line * (fitting * 3 // 4)).verdict == "CONCORDANT"
        # Only the size of the usual context gives away a cut of a prompt that nearly fits.
        for lines in [fitting + 1, fitting * 2] if context == 4096 else [fitting * 2]:
            with pytest.raises(failures.PromptTooLong):
                ask(server, tmp_path, line * lines)


def test_nor_on_a_conversation_that_lost_its_question(tmp_path):
    steps = [Reply(tool="read_cell", arguments={"cell": "A"})]
    with ModelServer(then=ollama(steps=steps)) as server, pytest.raises(failures.PromptTooLong):
        ask(server, tmp_path, ROW * 140, [read_cell])
    assert len(server.requests) == 2


@pytest.mark.parametrize("last", [Reply(text="It is fine."), Reply({"verdict": "fine"})])
def test_a_role_with_tools_is_held_to_its_schema(tmp_path, last):
    steps = [Reply(tool="read_cell", arguments={"cell": "A"}), last]
    with ModelServer(then=ollama(steps=steps)) as server:
        assert ask(server, tmp_path, ROW, [read_cell]) == Judgement(**VERDICT)
        assert ask(server, tmp_path, ROW, [read_cell]) == Judgement(**VERDICT), "replayed"
    asked = [("tools" in one.body, "response_format" in one.body) for one in server.requests]
    assert asked == [(True, False), (True, False), (False, True)]
    assert "recorded recorded" in json.dumps(server.requests[-1].body)


def thinking(answer, tokens=5000):
    return lambda body: Reply(answer) if body["max_tokens"] > tokens else Reply(ending="truncated")


@pytest.fixture
def claude(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-made-up-key")
    return {"provider": "anthropic", "model": "claude-opus-5-5", "max_output_tokens": None}


def test_a_model_has_room_to_think_and_may_be_wordy(tmp_path, claude):
    wordy = {**VERDICT, "reasons": ["Sound. " * 60], "reservations": list("abcdef")}
    with ModelServer(then=thinking(wordy)) as server:
        assert ask(server, tmp_path, ROW, [read_cell], **claude).model_dump() == wordy
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("changes", "limit"),
    [
        ({}, 16_000),
        ({"max_output_tokens": 2048}, 2048),
        ({"context_tokens": 20_000}, 5000),
        ({"budget": Budget(calls=1, tokens=12_000)}, 3000),
        ({"budget": Budget(calls=1, cost=0.25), "input_price": 5, "output_price": 25}, 2500),
    ],
)
def test_the_room_yields_to_settings_and_budget(tmp_path, claude, changes, limit):
    with ModelServer(VERDICT) as server:
        ask(server, tmp_path, ROW, **claude | changes)
    assert server.requests[0].body["max_tokens"] == limit


@pytest.mark.parametrize(("printed", "outcome"), [("٤٠٠٠٠", "holds"), ("many", "refuted")])
def test_a_figure_outside_the_pattern_is_judged_by_code(tmp_path, claude, printed, outcome):
    table = open_document(b"Place,Year,Population\nAlpha,2020,40000\nOmega,2020,7\n", "t.csv")
    said = {"kind": "value", "passage": 1, "printed": printed, "tier": "city", "note": "x" * 300}
    with ModelServer(then=thinking(said)) as server:
        model = Model("hunter", server.settings(**claude), tmp_path, Budget(calls=1), True)
        question = HuntQuestion(about="Population", places=["Alpha"], year=2020)
        assert hunt(model, question, table).verdict.outcome == outcome

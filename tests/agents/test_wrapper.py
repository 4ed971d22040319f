import asyncio
import json
import subprocess
import sys

import pytest
from pydantic import BaseModel, ValidationError
from support.model_server import ModelServer, Reply

from terriscan_lib.agents import failures
from terriscan_lib.agents.wrapper import Model, read_call
from terriscan_lib.model.calls import Budget, ModelSettings
from terriscan_lib.model.errors import BadInput

pytest.importorskip("pydantic_ai", reason="the models extra is not installed")

KEY = "test-key-0123456789"


class Count(BaseModel):
    people: int
    note: str = ""


@pytest.fixture
def server():
    with ModelServer(then={"people": 7}) as server:
        yield server


@pytest.fixture
def model(server, tmp_path):
    def model(live=True, budget=None, role="hunter", **changes):
        return Model(role, server.settings(**changes), tmp_path, budget or Budget(calls=9), live)

    return model


def ask(model, prompt="Pemba", tools=()):
    return model.ask("Count.", prompt, Count, tools)


def test_it_works_inside_a_running_event_loop(model):
    async def cell():
        return ask(model())

    assert asyncio.run(cell()).people == 7


def test_a_stored_reply_replays_with_no_key_and_no_budget(model, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(first := model(provider="openai"))
    monkeypatch.delenv("OPENAI_API_KEY")
    for live in (False, True):
        again = model(live, Budget(calls=0), provider="openai")
        assert ask(again).people == 7
        assert again.calls == first.calls
    assert len(server.requests) == 1


def test_earlier_folders_replay_and_are_not_charged(model, server, tmp_path):
    ask(model())
    later = Model(
        "hunter", server.settings(), tmp_path / "next", Budget(calls=1), True, earlier=[tmp_path]
    )
    ask(later)
    assert (later.left().calls, len(server.requests)) == (1, 1)


def test_only_the_same_request_replays(model, server, tmp_path):
    class Other(BaseModel):
        people: float

    ask(model())
    for different in (
        lambda: ask(model(False), "Manta"),
        lambda: ask(model(False, role="reviewer")),
        lambda: ask(model(False, model="another")),
        lambda: model(False).ask("Guess.", "Pemba", Count),
        lambda: model(False).ask("Count.", "Pemba", Other),
    ):
        with pytest.raises(failures.NotStored, match="terriscan go"):
            different()
    assert len(server.requests) == len(list(tmp_path.iterdir())) == 1


def test_a_failed_call_is_kept_but_never_replayed(model, server, tmp_path):
    server.script = [Reply({"people": 1}, ending="truncated")]
    with pytest.raises(failures.Truncated):
        ask(model())
    with pytest.raises(failures.NotStored):
        ask(model(False))
    assert ask(model()).people == 7
    assert {read_call(path).accepted for path in tmp_path.iterdir()} == {None, 0}


def test_a_record_edited_to_accept_a_truncated_try_is_refused(model, server, tmp_path):
    server.script = [Reply({"people": 1}, ending="truncated")]
    with pytest.raises(failures.Truncated):
        ask(model())
    (path,) = tmp_path.iterdir()
    edited = read_call(path).plain() | {"accepted": 0, "answer": {"people": 1}, "failure": None}
    path.write_text(json.dumps(edited), encoding="utf-8")
    with pytest.raises(BadInput, match=path.name):
        ask(model(False))


def test_a_reply_replays_only_while_its_tools_say_the_same(model, server):
    census = {"Pemba": 200529}

    def look_up(city: str, year: int = 2017) -> int:
        """Read the matrix."""
        return census[city]

    server.script = [Reply(tool="look_up", arguments={"city": "Pemba"})]
    ask(model(), tools=[look_up])
    assert ask(model(False), tools=[look_up]).people == 7
    census["Pemba"] = 1
    with pytest.raises(failures.NotStored):
        ask(model(False), tools=[look_up])


def test_a_tools_refusal_goes_back_to_the_model(model, server):
    def read(path: str) -> str:
        """Read one of the order's files."""
        raise BadInput(f"{path} is not in the order")

    server.script = [Reply(tool="read", arguments={"path": "charter"})]
    ask(model(), tools=[read])
    assert "charter is not in the order" in server.requests[1].body["messages"][-1]["content"]


def test_a_truncated_reply_runs_no_tool(model, server):
    written = []

    def write(text: str) -> None:
        """Write."""
        written.append(text)

    server.script = [Reply(tool="write", arguments={"text": "half"}, ending="truncated")]
    with pytest.raises(failures.Truncated):
        ask(model(), tools=[write])
    assert written == []


def test_a_crash_in_a_tool_leaves_the_record(model, server, tmp_path):
    def divide(by: int) -> float:
        """Divide."""
        return 1 / by

    server.script = [Reply(tool="divide", arguments={"by": 0})]
    with pytest.raises(ZeroDivisionError):
        ask(model(), tools=[divide])
    (call,) = map(read_call, tmp_path.iterdir())
    assert call.failure and len(call.tries) == 1


def test_one_budget_covers_every_role_and_a_resumed_run(model, server):
    budget = Budget(calls=2)
    ask(model(budget=budget))
    ask(model(budget=budget, role="reviewer"))
    with pytest.raises(failures.BudgetSpent):
        ask(model(budget=budget), "Manta")
    assert len(server.requests) == 2


@pytest.mark.parametrize("budget", [Budget(calls=9, tokens=4000), Budget(calls=9, cost=4)])
def test_a_budget_stops_before_the_call_that_could_pass_it(model, server, budget):
    # Each call uses 1,400 tokens and may use over 1,500. After two, 1,200 are left.
    server.then = Reply({"people": 7}, tokens=(1000, 400))
    hunter = model(budget=budget, input_price=1000, output_price=1000)
    ask(hunter, "a"), ask(hunter, "b")
    with pytest.raises(failures.BudgetSpent):
        ask(hunter, "c")
    left = hunter.left()
    assert len(server.requests) == 2
    assert (left.tokens or left.cost * 1000) == pytest.approx(1200)


def test_use_that_is_not_reported_is_unknown_and_charged_in_full(model, server):
    server.then = Reply({"people": 7}, counted=False)
    hunter = model(budget=Budget(calls=9, tokens=9000), input_price=1, output_price=1)
    ask(hunter)
    (only,) = hunter.calls[0].tries
    assert (only.tokens, hunter.calls[0].cost) == (None, None)
    assert hunter.left().tokens == 9000 - (len(only.sent.encode()) + 1000 + 500)


def test_a_cost_budget_needs_prices(model):
    with pytest.raises(BadInput, match="input_price"):
        model(budget=Budget(calls=9, cost=1))


def test_a_prompt_that_does_not_fit_is_not_sent(model, server):
    hunter, prompt = model(context_tokens=1000), "charter " * 1000
    with pytest.raises(failures.PromptTooLong):
        ask(hunter, prompt)
    assert server.requests == []
    assert hunter.calls[0].prompt == prompt


@pytest.mark.parametrize("read", [100, 2000])
def test_a_server_that_cuts_the_prompt_silently_is_caught(model, server, read):
    server.then = Reply({"people": 7}, tokens=(read, 20))
    with pytest.raises(failures.PromptTooLong):
        ask(model(context_tokens=2000), "word " * 300)


def test_a_server_that_is_down(tmp_path):
    with ModelServer() as server:
        settings = server.settings()
    with pytest.raises(failures.Unavailable, match="server"):
        ask(Model("hunter", settings, tmp_path, Budget(calls=1), True))


def test_a_local_server_is_not_sent_openais_key(model, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(model())
    assert KEY not in str(server.requests)


def test_a_key_reaches_neither_an_answer_nor_a_prompt(model, server, monkeypatch, tmp_path):
    monkeypatch.setenv("TEST_KEY", f"{KEY}\n")
    server.then = {"people": 7, "note": f"your key is {KEY}"}
    assert ask(model(key_variable="TEST_KEY")).note == "your key is [key]"
    with pytest.raises(BadInput, match="contains the key"):
        ask(model(key_variable="TEST_KEY"), f"Use {KEY}")
    (path,) = tmp_path.iterdir()
    assert KEY not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("held", ["", f'"{KEY}"', "1234"])
def test_a_missing_or_malformed_key_names_its_variable(model, monkeypatch, held):
    monkeypatch.setenv("ANTHROPIC_API_KEY", held)
    with pytest.raises(BadInput, match="ANTHROPIC_API_KEY") as raised:
        ask(model(provider="anthropic"))
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    "wrong",
    [
        {"key_variable": KEY},
        {"api_key": KEY},
        {"base_url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"base_url": f"http://127.0.0.1/v1?key={KEY}"},
        {"base_url": "127.0.0.1:8080"},
        {"provider": "local"},
        {"input_price": 3},
        {"max_output_tokens": 9000},
    ],
)
def test_wrong_settings_are_refused_without_quoting_them(wrong):
    sound = {"provider": "openai", "model": "any", "context_tokens": 9000}
    ModelSettings(**sound)
    with pytest.raises(ValidationError) as raised:
        ModelSettings(**sound | wrong)
    assert KEY not in str(raised.value)


def test_without_the_extra_replay_works_and_a_live_call_names_it(model, monkeypatch):
    ask(model())
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    monkeypatch.delitem(sys.modules, "terriscan_lib.agents.providers")
    assert ask(model()).people == 7
    with pytest.raises(BadInput, match=r"models extra"):
        ask(model(), "Manta")


def test_importing_a_role_loads_neither_the_extra_nor_the_ledgers_writer():
    code = "import sys, terriscan_lib.agents.hunter; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "terriscan_lib.agents.wrapper" in loaded
    assert not {"pydantic_ai", "terriscan_lib.store.writer"} & set(loaded)

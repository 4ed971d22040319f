"""A stored answer against the reply that it came from, as providers variously spell one."""

import json
from pathlib import Path

import pytest

from terriscan_lib.gates import validators
from terriscan_lib.gates.scope import Scope
from terriscan_lib.lots.verification import _broken
from terriscan_lib.model.calls import ModelCall, Try
from terriscan_lib.store import layout
from terriscan_lib.store.git import EmptyTree, Overlay
from terriscan_lib.store.ledger import Ledger

PATH = layout.lot("0002", f"{layout.CALLS}/one.json")
ANSWER = {"row": 2, "note": "In {braces}."}
SCHEMA = {"properties": {"row": {}, "note": {"default": ""}}, "required": ["row"]}


def verdict(reply, answer=ANSWER, **facts):
    sent = json.dumps({"system": "Choose.", "messages": [{"content": 'A "table"\nof towns'}]})
    call = ModelCall(
        **{"role": "arbiter", "provider": "local", "configured_model": "small", "started": ""},
        **{"instructions": "Choose.", "prompt": 'A "table"\nof towns', "output_schema": SCHEMA},
        tries=(Try(sent=sent, reply=reply, most_tokens=9, **facts),),
        accepted=0,
        answer=answer,
    )
    ledger = Ledger(Overlay(EmptyTree(), {PATH: call.to_bytes()}))
    found = validators.run_one("V15", Scope(ledger, Path(), [PATH], replay=None))
    assert not found.crashed
    return found.replace(findings=[one for one in found.findings if one.subject == PATH])


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps({"content": [{"input": ANSWER}]}),
        json.dumps({"arguments": json.dumps(ANSWER)}),
        json.dumps({"text": f"<think>{{hm</think>```json\n{json.dumps(ANSWER)}\n```"}),
        json.dumps({"args": ANSWER | {"row": "2", "more": 1}}),
        '{"type": "started"}\n' + json.dumps({"item": {"text": json.dumps(ANSWER)}}),
    ],
    ids=["object", "text", "fenced", "coerced", "lines"],
)
def test_an_answer_is_found_in_its_reply(reply):
    assert verdict(reply).lines == []
    assert "not in the model's reply" in verdict(reply, ANSWER | {"row": 3}).lines[0]


def test_a_field_that_the_model_left_out_has_its_default():
    assert verdict('{"row": 2}', {"row": 2, "note": ""}).lines == []
    assert verdict('{"row": 2}').lines


def test_cached_tokens_count_as_read():
    usage = {"input_tokens": 5, "cache_read_input_tokens": 30, "output_tokens": 7}
    reply = json.dumps({"input": ANSWER, "usage": usage})
    assert verdict(reply, input_tokens=35).lines == []
    assert "does not count 42" in verdict(reply, input_tokens=42).lines[0]


def test_a_call_that_belies_its_reply_fails_and_freezes_nothing():
    found = verdict("{}")
    assert (found.result, _broken((found,))) == ("failed", [])

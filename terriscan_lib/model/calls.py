"""Which model plays a role, what it may spend, and the record of each call to it."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, JsonValue, field_validator, model_validator

from terriscan_lib.model.records import Name, Record, Text, canonical, sha256

Provider = Literal["anthropic", "openai", "google", "local", "claude-cli", "codex-cli"]
Role = Literal["hunter", "reviewer", "arbiter", "graver"]
_FAMILIES = {"anthropic": "claude", "claude-cli": "claude", "google": "gemini"}
_FAMILIES |= {"openai": "gpt", "codex-cli": "gpt"}
ANSWER_TOKENS = 2048
Count = Annotated[int, Field(ge=0)]
Money = Annotated[float, Field(ge=0)]
"""In the currency of the prices that the researcher states."""


class ModelSettings(Record):
    """The model of one role. The key itself stays in the environment."""

    # A key pasted into the wrong field must not be quoted back.
    model_config = ConfigDict(hide_input_in_errors=True)

    provider: Provider
    model: Text
    base_url: Text | None = None
    key_variable: Text | None = None
    max_output_tokens: int | None = Field(default=None, gt=0)
    """If it is not stated, there is room for the answer, and for a hosted model's thinking."""
    context_tokens: int = Field(gt=0)
    input_price: Money | None = None
    """For a million tokens."""
    output_price: Money | None = None
    timeout_s: float = Field(default=300, gt=0)
    family: Text | None = None
    """Such as llama. A provider's own address implies its own family."""
    tools: bool = True
    """False for a model that cannot call tools. It then answers from the prompt alone."""

    @field_validator("key_variable")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name and not (name.isidentifier() and name.isupper()):
            raise ValueError("give the name of an environment variable in capitals, never the key")
        return name

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("give an address such as http://127.0.0.1:8080/v1")
            if "@" in parts.netloc or parts.query or parts.fragment:
                raise ValueError("leave out passwords and queries, and use key_variable for a key")
        return url

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.provider == "local" and self.base_url is None:
            raise ValueError("a local model needs base_url")
        if self.headless and (self.base_url or self.key_variable):
            raise ValueError("a command-line agent uses its own login, and takes no address or key")
        if self.headless and not re.fullmatch(r"\w[\w.:/@\[\]-]*", self.model):
            raise ValueError("model must be a plain name, since it goes on a command line")
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("state both input_price and output_price, or neither")
        if self.output_limit >= self.context_tokens:
            raise ValueError("max_output_tokens leaves no room for a prompt in context_tokens")
        return self

    @property
    def output_limit(self) -> int:
        return self.max_output_tokens or ANSWER_TOKENS

    @property
    def headless(self) -> bool:
        return self.provider.endswith("-cli")

    @property
    def takes_tools(self) -> bool:
        return self.tools and not self.headless

    @property
    def known_family(self) -> str | None:
        implied = None if self.base_url else _FAMILIES.get(self.provider)
        return self.family.casefold() if self.family else implied

    def cost(self, input_tokens: int | None, output_tokens: int | None) -> float | None:
        if self.input_price is None or self.output_price is None:
            return None
        if input_tokens is None or output_tokens is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


class ToolUse(Record):
    tool: str
    arguments: dict[str, JsonValue]
    result: JsonValue


class Try(Record):
    """One request to the provider. What is not known is None, never zero."""

    sent: str
    """The body of the request, with the conversation so far."""
    reply: str | None = None
    """The body of the response, untouched but for the key."""
    status: int | None = None
    served_model: str | None = None
    finish_reason: str | None = None
    """In the provider's own word."""
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cost: Money | None = None
    most_tokens: Count
    """The ceiling that the budget allowed for, which stands in where the use is not known."""
    most_cost: Money | None = None
    seconds: float = 0
    tool_uses: tuple[ToolUse, ...] = ()
    problem: str | None = None

    @property
    def tokens(self) -> int | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens


class ModelCall(Record):
    """One question to a model, with every try that it took."""

    role: Name
    provider: Provider
    configured_model: str
    instructions: str
    prompt: str
    output_schema: dict[str, JsonValue]
    tools: tuple[dict[str, JsonValue], ...] = ()
    started: str
    tries: tuple[Try, ...] = ()
    accepted: Count | None = None
    """The index of the try that gave the answer."""
    answer: JsonValue = None
    failure: str | None = None
    withheld: str | None = None
    """The file of the whole call, where this is only its account and the words are outside git."""

    @model_validator(mode="after")
    def _answer_comes_from_a_sound_try(self) -> Self:
        if self.accepted is None:
            if self.answer is not None:
                raise ValueError("there is an answer, but no try was accepted")
        elif self.failure or self.accepted != len(self.tries) - 1 or self.tries[-1].problem:
            raise ValueError("only the last try can be accepted, and only if nothing was wrong")
        return self

    @property
    def request_sha256(self) -> str:
        """What a stored reply is found by. Addresses, prices and limits play no part."""
        asked = (self.instructions, self.prompt, self.output_schema, self.tools)
        return sha256(canonical([self.role, self.provider, self.configured_model, *asked]))

    @property
    def file(self) -> str:
        return self.withheld or f"{self.request_sha256[:16]}-{self.digest()[:8]}.json"

    @property
    def served_model(self) -> str | None:
        return next((one.served_model for one in reversed(self.tries) if one.served_model), None)

    @property
    def cost(self) -> float | None:
        known = [one.cost for one in self.tries if one.cost is not None]
        return sum(known) if len(known) == len(self.tries) else None


class Agent(Record):
    """A model that had a part in a lot."""

    role: Name
    configured_model: str
    served_model: str | None = None

    @classmethod
    def of(cls, call: ModelCall) -> Self:
        models = {"configured_model": call.configured_model, "served_model": call.served_model}
        return cls.model_validate({"role": call.role, **models})

    @property
    def served(self) -> str:
        """On one line, whatever a server calls itself."""
        name = self.served_model or f"{self.configured_model} (served model not reported)"
        return " ".join(name.replace("\0", " ").split())

    def __str__(self) -> str:
        return f"{self.role} {self.served}"


class Budget(Record):
    """Ceilings for a run. Every request counts as a call, a second try included."""

    calls: Count
    tokens: Count | None = None
    cost: Money | None = None

    def half(self) -> Self:
        tokens, cost = self.tokens and self.tokens // 2, self.cost and self.cost / 2
        return self.replace(calls=self.calls // 2, tokens=tokens, cost=cost)

    def less(self, tries: Iterable[Try]) -> Self:
        """What is left. A try whose use is not known is charged the most it could have used."""
        calls, tokens, cost = self.calls, self.tokens, self.cost
        for one in tries:
            calls = max(0, calls - 1)
            if tokens is not None:
                tokens = max(0, tokens - (one.most_tokens if one.tokens is None else one.tokens))
            if cost is not None:
                charge = one.most_cost if one.cost is None else one.cost
                cost = 0.0 if charge is None else max(0.0, cost - charge)
        return self.replace(calls=calls, tokens=tokens, cost=cost)

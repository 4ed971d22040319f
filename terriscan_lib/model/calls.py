"""Which model plays a role, what it may spend, and the record of its calls and its tools."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Literal, Self, cast
from urllib.parse import urlsplit

from pydantic import (
    ConfigDict,
    Field,
    JsonValue,
    TypeAdapter,
    field_validator,
    model_validator,
    validate_call,
)
from pydantic_core import to_jsonable_python

from terriscan_lib.model.errors import TerriScanError
from terriscan_lib.model.records import Name, Record, Text, canonical, sha256

Provider = Literal["anthropic", "openai", "google", "local", "claude-cli", "codex-cli"]
Role = Literal["hunter", "reviewer", "arbiter", "graver"]
_FAMILIES = {
    "anthropic": "claude",
    "claude-cli": "claude",
    "openai": "gpt",
    "codex-cli": "gpt",
    "google": "gemini",
}
ANSWER_TOKENS = 2048
Count = Annotated[int, Field(ge=0)]
Cost = Annotated[float, Field(ge=0)]
"""In the currency of the prices that the researcher states."""


class ModelSettings(Record):
    """Which language model plays a role, and how to reach it. The key stays in the environment.

    Attributes:
        provider: Whose API, or whose command-line agent, to use.
        model: The provider's name for the model.
        base_url: The server's address. A local model needs one.
        key_variable: The environment variable that holds the key, if not the provider's usual one.
        max_output_tokens: The longest reply. By default there is room for the answer, and for a
            hosted model's thinking.
        context_tokens: The model's context window, for the prompt and the reply together.
        input_price: The price of a million input tokens. State both prices or neither.
        output_price: The price of a million output tokens.
        timeout_s: How long to wait for a reply, in seconds.
        family: Such as llama. A provider's own address implies its own family.
        tools: False for a model that cannot call tools. It then answers from the prompt alone.

    Raises:
        pydantic.ValidationError: A field is missing or contradicts another.
    """

    # A key pasted into the wrong field must not be quoted back.
    model_config = ConfigDict(hide_input_in_errors=True)

    provider: Provider
    model: Text
    base_url: Text | None = None
    key_variable: Text | None = None
    max_output_tokens: int | None = Field(default=None, gt=0)
    context_tokens: int = Field(gt=0)
    input_price: Cost | None = None
    output_price: Cost | None = None
    timeout_s: float = Field(default=300, gt=0)
    family: Text | None = None
    tools: bool = True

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
        """The tokens that are set aside for the answer."""
        return self.max_output_tokens or ANSWER_TOKENS

    @property
    def headless(self) -> bool:
        """Whether the model is reached through a command-line agent."""
        return self.provider.endswith("-cli")

    @property
    def takes_tools(self) -> bool:
        """Whether the model can be offered tools."""
        return self.tools and not self.headless

    @property
    def known_family(self) -> str | None:
        """The family that is stated or implied, in lower case, or None."""
        implied = None if self.base_url else _FAMILIES.get(self.provider)
        return self.family.casefold() if self.family else implied

    def cost(self, input_tokens: int | None, output_tokens: int | None) -> float | None:
        """The cost of these tokens at the stated prices, or None if a count or price is unknown."""
        if self.input_price is None or self.output_price is None:
            return None
        if input_tokens is None or output_tokens is None:
            return None
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6


class ToolUse(Record):
    """A tool that a model called, with its arguments and what it returned."""

    tool: str
    arguments: dict[str, JsonValue]
    result: JsonValue


class Try(Record):
    """One request to the provider. What is not known is None, never zero."""

    sent: str
    """The body of the request, with the conversation so far."""
    reply: str | None = None
    """The body of the response, with any API key removed."""
    status: int | None = None
    served_model: str | None = None
    finish_reason: str | None = None
    """Why the reply ended, as the provider puts it."""
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cost: Cost | None = None
    most_tokens: Count
    """The ceiling that the budget allowed for, which stands in where the use is not known."""
    most_cost: Cost | None = None
    seconds: float = 0
    tool_uses: tuple[ToolUse, ...] = ()
    problem: str | None = None

    @property
    def tokens(self) -> int | None:
        """Input and output tokens together, or None if either is unknown."""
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
    """In a stand-in that has no text, the name of the whole call's file outside git."""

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
        """The hash by which a stored reply is found. Addresses, prices and limits play no part."""
        asked = (self.instructions, self.prompt, self.output_schema, self.tools)
        return sha256(canonical([self.role, self.provider, self.configured_model, *asked]))

    @property
    def file(self) -> str:
        """The name of the file that stores this call."""
        return self.withheld or f"{self.request_sha256[:16]}-{self.digest()[:8]}.json"

    @property
    def served_model(self) -> str | None:
        """The model that the server last said it used, if it said."""
        return next((try_.served_model for try_ in reversed(self.tries) if try_.served_model), None)

    @property
    def cost(self) -> float | None:
        """The cost of all the tries, or None if that of any is unknown."""
        known = [try_.cost for try_ in self.tries if try_.cost is not None]
        return sum(known) if len(known) == len(self.tries) else None


Tool = Callable[..., Any]
"""A function with typed parameters and a docstring, which returns text, JSON or a record."""


def describe_tool(tool: Tool) -> dict[str, JsonValue]:
    """A tool's name, docstring and parameters, as a call's record keeps them."""
    return {
        "name": tool.__name__,
        "description": inspect.getdoc(tool),
        "parameters": TypeAdapter(cast(Any, tool)).json_schema(),
    }


def use_tool(tool: Tool, arguments: dict[str, Any]) -> ToolUse:
    """Run a tool for a model. A TerriScanError goes back to the model as the result."""
    given = to_jsonable_python(arguments)
    try:
        result = to_jsonable_python(validate_call(tool)(**given), inf_nan_mode="strings")
    except TerriScanError as refusal:
        result = {"refused": str(refusal)}
    return ToolUse(tool=tool.__name__, arguments=given, result=result)


def tools_agree(tools: Sequence[Tool], call: ModelCall) -> bool:
    """Whether the tools still return what they returned in a stored call.

    If not, the study has changed, and the stored answer is about another state of it.
    """
    by_name = {tool.__name__: tool for tool in tools}
    return all(
        use_tool(by_name[earlier.tool], earlier.arguments) == earlier
        for try_ in call.tries
        for earlier in try_.tool_uses
    )


class Agent(Record):
    """A model that had a part in a lot."""

    role: Name
    configured_model: str
    served_model: str | None = None

    @classmethod
    def of(cls, call: ModelCall) -> Self:
        """The agent that answered a call."""
        models = {"configured_model": call.configured_model, "served_model": call.served_model}
        return cls.model_validate({"role": call.role, **models})

    @property
    def served(self) -> str:
        """The name of the model that was served, on one line."""
        name = self.served_model or f"{self.configured_model} (served model not reported)"
        return " ".join(name.replace("\0", " ").split())

    def __str__(self) -> str:
        return f"{self.role} {self.served}"


class Budget(Record):
    """The most that a run may spend on models. A ceiling of None is no ceiling.

    Attributes:
        calls: Requests to a provider. A second try at a question counts too.
        tokens: Input and output tokens together.
        cost: In the currency of the prices in `ModelSettings`.
    """

    calls: Count
    tokens: Count | None = None
    cost: Cost | None = None

    def half(self) -> Self:
        """Half of each ceiling."""
        tokens, cost = self.tokens and self.tokens // 2, self.cost and self.cost / 2
        return self.replace(calls=self.calls // 2, tokens=tokens, cost=cost)

    def less(self, tries: Iterable[Try]) -> Self:
        """What is left after these tries. One whose use is unknown is charged its ceiling."""
        calls, tokens, cost = self.calls, self.tokens, self.cost
        for try_ in tries:
            calls = max(0, calls - 1)
            if tokens is not None:
                tokens = max(0, tokens - (try_.most_tokens if try_.tokens is None else try_.tokens))
            if cost is not None:
                charge = try_.most_cost if try_.cost is None else try_.cost
                cost = 0.0 if charge is None else max(0.0, cost - charge)
        return self.replace(calls=calls, tokens=tokens, cost=cost)

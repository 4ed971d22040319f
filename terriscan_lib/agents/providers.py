"""Live calls to a provider's API, with each request checked against the budget and recorded."""

import functools
import json
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, cast

import anyio
import httpx2
import pydantic_ai
from anyio.from_thread import start_blocking_portal
from pydantic import BaseModel, ValidationError
from pydantic_ai import exceptions
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.wrapper import WrapperModel

from terriscan_lib.agents import failures
from terriscan_lib.agents.keys import Key
from terriscan_lib.model.calls import Budget, ModelSettings, Tool, Try, use_tool

pydantic_ai.BANNER_ENABLED = False

Connect = Callable[[ModelSettings, str, httpx2.AsyncClient], Model]

PAUSES_S = (2, 10)
"""The wait before each further try at a busy server, unless the server names its own."""
LONGEST_PAUSE_S = 60
MOST_TURNS = 50
FINISHED = {"stop", "tool_calls", "completed", "end_turn", "tool_use", "STOP"}
"""The finish reasons of a complete reply. Any other, even an unknown one, is a failure."""
# Ollama gives this error no type of its own.
_TOO_LONG = re.compile(r"(?:longer than|exceeds) the (?:\w+ )?context")


def _connector(provider: str) -> Connect:
    """The function that builds a provider's client. Only that provider's library is imported.

    Each library takes seconds to import. Addresses are always given, so that no environment
    variable sends a key elsewhere. The libraries' own retries are off, so that every request is a
    recorded try.
    """
    return {"anthropic": _anthropic, "google": _google}.get(provider, _openai)()


def _anthropic() -> Connect:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    def connect(settings: ModelSettings, key: str, http: httpx2.AsyncClient) -> Model:
        url = settings.base_url or "https://api.anthropic.com"
        client = AsyncAnthropic(api_key=key, base_url=url, http_client=http, max_retries=0)
        return AnthropicModel(settings.model, provider=AnthropicProvider(anthropic_client=client))

    return connect


def _google() -> Connect:
    from google.genai.types import HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    def connect(settings: ModelSettings, key: str, http: httpx2.AsyncClient) -> Model:
        provider = GoogleProvider(
            api_key=key,
            base_url=settings.base_url or "https://generativelanguage.googleapis.com",
            http_client=http,
            retry_options=HttpRetryOptions(attempts=1),
        )
        return GoogleModel(settings.model, provider=provider)

    return connect


def _openai() -> Connect:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import (
        OpenAIChatModel,
        OpenAIResponsesModel,
        OpenAIResponsesModelSettings,
    )
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    def connect(settings: ModelSettings, key: str, http: httpx2.AsyncClient) -> Model:
        url = settings.base_url or "https://api.openai.com/v1"
        # Given no key at all, the client would send OPENAI_API_KEY to a local server.
        client = AsyncOpenAI(api_key=key or "none", base_url=url, http_client=http, max_retries=0)
        if settings.provider == "openai":
            # OpenAI's reasoning models take tools only through its Responses API.
            return OpenAIResponsesModel(
                settings.model,
                provider=OpenAIProvider(openai_client=client),
                settings=OpenAIResponsesModelSettings(openai_store=False),
            )
        profile = OpenAIModelProfile(
            openai_chat_supports_max_completion_tokens=False,
            openai_chat_supports_multiple_system_messages=False,
            supports_json_schema_output=True,
        )
        local = OpenAICompatibleProvider("local", openai_client=client, profile=profile)
        return OpenAIChatModel(settings.model, provider=local)

    return connect


def _is_transient(error: Exception) -> bool:
    return not _TOO_LONG.search(str(error)) and isinstance(
        error,
        exceptions.ModelRateLimitError
        | exceptions.ModelUnavailableError
        | exceptions.ModelServerError,
    )


def _as_failure(error: Exception) -> failures.ModelFailure:
    match error:
        case exceptions.ModelTimeoutError() | TimeoutError():
            return failures.TimedOut("no reply in time; try again, or raise timeout_s")
        case exceptions.ModelQuotaExceededError():
            return failures.NoCredit(f"the account has no credit left; add some ({error})")
        case (
            exceptions.ModelContextWindowExceededError()
            | exceptions.ModelHTTPError(
                body={"type": "exceed_context_size_error"}  # llama.cpp
            )
        ):
            return failures.PromptTooLong(f"the prompt needs a larger context ({error})")
        case exceptions.ModelHTTPError() if _TOO_LONG.search(str(error)):
            return failures.PromptTooLong(f"the prompt needs a larger context ({error})")
        case exceptions.ModelAuthenticationError():
            return failures.Unavailable(f"the key was turned down; check it ({error})")
        case exceptions.ContentFilterError():
            return failures.Refused(f"the request was declined ({error})")
        case (
            exceptions.ModelHTTPError()
            | exceptions.ModelConnectionError()
            | exceptions.ModelRequestRejectedError()
        ):
            return failures.Unavailable(f"check the model's settings and its server ({error})")
    return failures.UnreadableReply(f"the reply cannot be read ({error})")


class Conversation:
    """One question to a provider. `tries` records each request that it takes."""

    def __init__(self, settings: ModelSettings, key: Key, budget: Budget) -> None:
        self.settings, self.key, self.budget = settings, key, budget
        self.tries: list[Try] = []
        self._connect = _connector(settings.provider)
        self._refusal: failures.ModelFailure | None = None
        self._asked = ""

    def ask(
        self, instructions: str, prompt: str, output_type: type[BaseModel], tools: Sequence[Tool]
    ) -> BaseModel:
        """Ask until the model gives a valid answer, and return it. Raises a ModelFailure."""
        self._asked = f"{instructions}\n{prompt}"
        # A thread with a loop of its own, since a notebook's loop is already running.
        with start_blocking_portal() as portal:
            return portal.call(self._run, instructions, prompt, output_type, tools)

    async def _run(
        self, instructions: str, prompt: str, output_type: type[BaseModel], tools: Sequence[Tool]
    ) -> BaseModel:
        async with httpx2.AsyncClient(
            timeout=self.settings.timeout_s,
            event_hooks={"request": [self._admit], "response": [self._record_reply]},
        ) as http:
            model = _RecordedModel(self._connect(self.settings, self.key.secret, http), self)
            ask = functools.partial(self._run_agent, model)
            if self.settings.provider != "local":
                return cast(BaseModel, (await ask(instructions, prompt, output_type, tools)).output)
            # A local server holds a reply to a schema only when it offers no tools, and Ollama
            # cannot be made to call one. So tools come first, and the schema afterwards if need be.
            earlier = None
            if tools:
                unchecked = pydantic_ai.StructuredDict(output_type.model_json_schema())
                free = await ask(instructions, prompt, [unchecked, str], tools)
                with suppress(ValidationError):
                    said = free.output if isinstance(free.output, str) else json.dumps(free.output)
                    return output_type.model_validate_json(said)
                earlier, prompt = free.all_messages(), "Give your answer."
            # The server does not show the model the schema that it holds it to.
            held = pydantic_ai.NativeOutput(output_type, template="Reply in JSON: {schema}")
            return cast(BaseModel, (await ask(instructions, prompt, held, (), earlier)).output)

    async def _run_agent(
        self,
        model: Model,
        instructions: str,
        prompt: str,
        output: Any,
        tools: Sequence[Tool],
        earlier: list[ModelMessage] | None = None,
    ) -> Any:
        agent = pydantic_ai.Agent(
            model,
            instructions=instructions,
            output_type=output,
            # After an earlier answer, this request is itself the one further try.
            retries=0 if earlier else 1,
            tools=[pydantic_ai.Tool(self._recorded(tool), sequential=True) for tool in tools],
            model_settings={
                "max_tokens": self.settings.output_limit,
                "timeout": self.settings.timeout_s,
            },
        )
        try:
            limits = pydantic_ai.UsageLimits(request_limit=MOST_TURNS)
            return await agent.run(prompt, message_history=earlier, usage_limits=limits)
        except pydantic_ai.AgentRunError as error:
            failure = _as_failure(error)
            self._note(problem=str(failure))
            raise failure from None

    def _recorded(self, tool: Tool) -> Tool:
        @functools.wraps(tool)
        def recorded(**arguments: Any) -> Any:
            used = use_tool(tool, arguments)
            self._note(tool_uses=(*self.tries[-1].tool_uses, used))
            return self.key.redact(used.result)

        return recorded

    def _note(self, **facts: Any) -> None:
        if self.tries:
            self.tries[-1] = self.tries[-1].replace(**facts)

    async def _admit(self, request: httpx2.Request) -> None:
        sent = json.dumps(json.loads(request.content), ensure_ascii=False)
        try:
            self.tries.append(failures.admit(self.settings, self.budget.less(self.tries), sent))
        except failures.ModelFailure as failure:
            self._refusal = failure  # the provider's library wraps whatever is raised here
            raise

    async def _record_reply(self, response: httpx2.Response) -> None:
        await response.aread()
        self._note(reply=response.text, status=response.status_code)

    async def exchange(
        self, model: Model, messages: list[ModelMessage], *options: Any
    ) -> ModelResponse:
        """One finished response, after further tries if the server is busy."""
        if self.tries and not self.tries[-1].tool_uses:
            self._note(problem="rejected, for the reason that the next request gives")
        pauses = list(PAUSES_S)
        while True:
            began, before = time.monotonic(), len(self.tries)
            try:
                with anyio.fail_after(self.settings.timeout_s):
                    response = await model.request(messages, *options)
            # The providers' libraries raise errors of any type on a body they do not expect.
            except Exception as error:
                failure = self._refusal or _as_failure(error)
                if len(self.tries) > before:
                    self._note(problem=str(failure), seconds=round(time.monotonic() - began, 3))
                if not (pauses and _is_transient(error)):
                    raise failure from None
                usual, asked = pauses.pop(0), getattr(error, "retry_after", None)
                await anyio.sleep(usual if asked is None else min(asked, LONGEST_PAUSE_S))
                continue
            self._record_usage(response, time.monotonic() - began)
            if fault := self._failure_in(response):
                self._note(problem=str(fault))
                raise fault
            return response

    def _record_usage(self, response: ModelResponse, seconds: float) -> None:
        usage = response.usage
        # The library gives zeros where the server gave no count.
        used = (usage.input_tokens, usage.output_tokens) if usage.input_tokens else (None, None)
        body = json.loads(self.tries[-1].reply or "{}")
        self._note(
            served_model=body.get("model") or body.get("modelVersion"),
            finish_reason=(response.provider_details or {}).get("finish_reason"),
            input_tokens=used[0],
            output_tokens=used[1],
            cost=self.settings.cost(*used),
            seconds=round(seconds, 3),
        )

    def _failure_in(self, response: ModelResponse) -> failures.ModelFailure | None:
        last, settings = self.tries[-1], self.settings
        if response.finish_reason == "length":
            return failures.Truncated("the reply was cut short; raise max_output_tokens")
        if response.finish_reason == "content_filter":
            return failures.Refused("the model or its provider declined to answer")
        if last.finish_reason not in FINISHED:
            return failures.UnreadableReply(f"the reply did not finish ({last.finish_reason})")
        if last.input_tokens is None:
            return None
        if last.input_tokens + settings.output_limit > settings.context_tokens:
            return failures.too_long(settings, last.input_tokens)
        if settings.provider == "local" and self._was_cut(last.input_tokens):
            return failures.PromptTooLong(
                f"the server read only {last.input_tokens} tokens of the prompt; start it with a "
                "larger context (OLLAMA_CONTEXT_LENGTH in Ollama)"
            )
        return None

    def _was_cut(self, read: int) -> bool:
        """Whether the server's count of tokens shows that it silently cut the prompt."""
        results = (use.result for try_ in self.tries for use in try_.tool_uses)
        texts = [
            json.dumps(result, ensure_ascii=False, separators=(",", ":")) for result in results
        ]
        # A conversation only grows, unless its first messages are dropped or its tools withdrawn.
        same_tools = (try_ for try_ in self.tries if _tools(try_) == _tools(self.tries[-1]))
        shrank = read < max(try_.input_tokens or 0 for try_ in same_tools)
        return shrank or failures.was_cut("\n".join([self._asked, *texts]), read)


def _tools(try_: Try) -> Any:
    return json.loads(try_.sent).get("tools")


class _RecordedModel(WrapperModel):
    """A pydantic-ai model whose requests all pass through `Conversation.exchange`."""

    def __init__(self, model: Model, conversation: Conversation) -> None:
        super().__init__(model)
        self._conversation = conversation

    async def request(
        self, messages: list[ModelMessage], model_settings: Any, model_request_parameters: Any
    ) -> ModelResponse:
        return await self._conversation.exchange(
            self.wrapped, messages, model_settings, model_request_parameters
        )

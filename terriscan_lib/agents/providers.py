"""Each provider's client, and what its words for an ending or an error mean here."""

import re
from collections.abc import Callable

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.models import Model

from terriscan_lib.agents import failures
from terriscan_lib.model.calls import ModelSettings

Connect = Callable[[ModelSettings, str, httpx2.AsyncClient], Model]

FINISHED = {"stop", "tool_calls", "completed", "end_turn", "tool_use", "STOP"}
"""Any other ending is a failure, one that a provider adds later included."""
# Ollama gives this error no type of its own.
_TOO_LONG = re.compile(r"(?:longer than|exceeds) the (?:\w+ )?context")


def connector(provider: str) -> Connect:
    """Import one provider's library only, as each takes seconds.

    Addresses are always given, so that no environment variable sends a key elsewhere. The
    libraries' own retries are off, so that every request is a recorded try.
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


def is_passing(error: Exception) -> bool:
    return not _TOO_LONG.search(str(error)) and isinstance(
        error,
        exceptions.ModelRateLimitError
        | exceptions.ModelUnavailableError
        | exceptions.ModelServerError,
    )


def failure_of(error: Exception) -> failures.ModelFailure:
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

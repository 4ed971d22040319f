"""The ways in which a call to a model can fail, and the checks that foresee them.

Every failure is a `ModelFailure`. None is evidence about a city.
"""

import re

from terriscan_lib.model.calls import ANSWER_TOKENS, Budget, ModelSettings, Try
from terriscan_lib.model.errors import TerriScanError


class ModelFailure(TerriScanError):
    """A call to a model gave no answer."""


class NotStored(ModelFailure):
    """No stored reply answers this request, and the run is not live."""


class BudgetSpent(ModelFailure):
    """The next request could pass the budget, so it was not sent."""


class PromptTooLong(ModelFailure):
    """The prompt does not fit the model's context."""


class TimedOut(ModelFailure):
    """The provider did not reply in time."""


class NoCredit(ModelFailure):
    """The account's credit or quota is used up."""


class Unavailable(ModelFailure):
    """The provider cannot be reached, is busy, or turns down the key or the request."""


class UnreadableReply(ModelFailure):
    """The reply is not a finished answer of the type that was asked for."""


class Truncated(UnreadableReply):
    """The reply was cut short."""


class Refused(UnreadableReply):
    """The model or the provider's filter declined to answer."""


BYTES_PER_TOKEN = 4
"""About right for English, and too many for other languages, so no prompt is refused unduly."""
FRAMING_TOKENS = 1000
"""Room for what a provider adds to a request, such as its own instructions for tools."""
THINKING_TOKENS = 16_000
"""The output limit of a hosted model, whose thinking is on by default and counts towards it."""
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
_SMALLEST_CONTEXT = 2048


def with_room_to_think(settings: ModelSettings, left: Budget) -> ModelSettings:
    """Settings with an output limit that lets a hosted model think, unless one is stated.

    The limit takes up to a quarter of the context, and of the budget that is left.
    """
    if settings.max_output_tokens or settings.provider == "local" or settings.headless:
        return settings
    shares = [THINKING_TOKENS, settings.context_tokens // 4]
    if left.tokens is not None:
        shares.append(left.tokens // 4)
    if left.cost is not None and settings.output_price:
        shares.append(int(left.cost / 4 / settings.output_price * 1e6))
    return settings.replace(max_output_tokens=max(min(shares), ANSWER_TOKENS))


def was_cut(text: str, read: int) -> bool:
    """Whether a server that counted `read` tokens left out a part of this text."""
    size = len(re.sub(r"(.)\1+", r"\1", text).encode())
    # Tokenizers split text into words, short groups of digits and runs of signs, and then only
    # split further. The bounds on size allow for one that does otherwise, and for other scripts.
    if read < max(len(text.split()), min(len(_PIECE.findall(text)), size // 5), size // 10):
        return True
    # Ollama's contexts are powers of two. It cuts a prompt to fill one, or just over half of one.
    power, likely = 1 << ((read + 1).bit_length() - 1), size / BYTES_PER_TOKEN
    if power < _SMALLEST_CONTEXT or read > power + 16:
        return False
    return likely > read * (0.5 if read <= power else 1.25)


def too_long(settings: ModelSettings, tokens: int) -> PromptTooLong:
    """The failure for a prompt of this many tokens, which leaves no room for the reply."""
    return PromptTooLong(
        f"a prompt of about {tokens} tokens and a reply of {settings.output_limit} "
        f"do not fit a context of {settings.context_tokens}; choose a larger context"
    )


def _spent(why: str) -> BudgetSpent:
    return BudgetSpent(
        f"the next call could pass the budget ({why}); give a new one with `terriscan go --model`"
    )


def admit(settings: ModelSettings, left: Budget, sent: str) -> Try:
    """Check a request against the context and the budget, and return the record of its try.

    Raises PromptTooLong or BudgetSpent if it may not be sent.
    """
    size, most_output = len(sent.encode()), settings.output_limit
    # No token is shorter than a byte.
    most_tokens = size + FRAMING_TOKENS + most_output
    most_cost = settings.cost(size + FRAMING_TOKENS, most_output)
    if size // BYTES_PER_TOKEN + most_output > settings.context_tokens:
        raise too_long(settings, size // BYTES_PER_TOKEN)
    if not left.calls:
        raise _spent("no call is left")
    if left.tokens is not None and most_tokens > left.tokens:
        raise _spent(f"{left.tokens} tokens are left, and it may take {most_tokens}")
    if left.cost is not None and most_cost is not None and most_cost > left.cost:
        raise _spent(f"{left.cost:.4f} is left, and it may cost {most_cost:.4f}")
    return Try(sent=sent, most_tokens=most_tokens, most_cost=most_cost)

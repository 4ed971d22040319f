"""What every HTTP request shares: naming a failure as a barrier, size limits and retries."""

import re
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib import metadata
from typing import TypeVar
from urllib.parse import quote

import brotli
import httpx
import tenacity

from terriscan_lib.model.fiches import Barrier, BarrierKind

TRIES = 3
MAX_WAIT_S = 120.0
_PIECE = 2**20
_KINDS: dict[int, BarrierKind] = {
    **dict.fromkeys([401, 403, 406, 407, 429, 451], "access_refused"),
    **dict.fromkeys([404, 410], "not_found"),
    **dict.fromkeys([408, 504], "timeout"),
    402: "paywall",
}
_Result = TypeVar("_Result")


def user_agent(contact: str = "") -> str:
    """The User-Agent header, which names TerriScan and the researcher's contact if given."""
    about = "; ".join(filter(None, ["urban indicators research", quote(contact, safe="@:/+ ")]))
    return f"TerriScan/{metadata.version('terriscan')} ({about})"


@cache
def tls_context() -> ssl.SSLContext:
    """The TLS settings with the usual certificate authorities, loaded once since that is slow."""
    return httpx.create_ssl_context()


class Blocked(Exception):
    """A request met a barrier. If `wait` is set, another try may work after that many seconds."""

    def __init__(
        self,
        url: object,
        kind: BarrierKind,
        reason: str,
        *,
        wait: float | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(reason)
        self.barrier = Barrier(url=str(url), kind=kind, reason=reason)
        self.wait, self.status = wait, status


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for, or None if it is junk."""
    with suppress(ValueError, OverflowError):
        if value.strip().isdecimal():
            return float(int(value))
        moment = parsedate_to_datetime(value)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        return max(0.0, (moment - datetime.now(UTC)).total_seconds())
    return None


def check_status(url: object, response: httpx.Response) -> None:
    """Raise Blocked unless the response is a success."""
    status = response.status_code
    if response.is_success:
        return
    reason = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    wait = None
    if status in (429, 502, 503, 504):
        wait = retry_after(response.headers.get("Retry-After", ""))
        if wait is None:
            wait = 60 if status == 429 else 0
        elif wait:
            reason += f", and asks for a wait of {wait:,.0f} s"
    kind = _KINDS.get(status, "server_error" if status >= 500 else "bad_reply")
    raise Blocked(url, kind, reason, wait=wait, status=status)


def check_size(url: object, size: int | None, limit: int) -> None:
    """Raise Blocked if a size in bytes is known, and is over the limit."""
    if size is not None and size > limit:
        raise Blocked(url, "too_large", f"the file is over the limit of {limit:,} bytes")


def content_length(response: httpx.Response) -> int | None:
    """The size in bytes that a response announces, or None."""
    length = response.headers.get("Content-Length", "")
    return int(length) if re.fullmatch(r"[0-9]{1,18}", length) else None


def _from_brotli(url: object, response: httpx.Response) -> Iterator[bytes]:
    """Decompress a body in pieces, since a few bytes of Brotli can grow to gigabytes."""
    unpacker = brotli.Decompressor()
    with suppress(brotli.error):
        for packed in response.iter_raw():
            piece = unpacker.process(packed, output_buffer_limit=_PIECE)
            while piece:
                yield piece
                piece = unpacker.process(b"", output_buffer_limit=_PIECE)
        if unpacker.is_finished():
            return
    raise Blocked(url, "bad_reply", "the reply's Brotli packing is damaged or cut short")


def read_body(url: object, response: httpx.Response, limit: int, *, cut: bool = False) -> bytes:
    """A response's body, decompressed. Past `limit` bytes it is refused, or cut with `cut`."""
    # One layer of gzip grows a thousandfold at most, so the limit is seen in time.
    layers = re.findall(
        "gzip|deflate|br|zstd", response.headers.get("Content-Encoding", "").lower()
    )
    if layers not in ([], ["gzip"], ["deflate"], ["br"]):
        raise Blocked(url, "bad_reply", "the reply is packed in a way that was not asked for")
    data = bytearray()
    for chunk in _from_brotli(url, response) if layers == ["br"] else response.iter_bytes():
        data += chunk
        if cut and len(data) >= limit:
            return bytes(data[:limit])
        check_size(url, len(data), limit)
    return bytes(data)


def certificate_fault(error: BaseException | None) -> str | None:
    """Why a certificate was not trusted, if that is what caused this error."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error.verify_message if isinstance(error, ssl.SSLCertVerificationError) else None


@contextmanager
def as_barriers(url: object) -> Iterator[None]:
    """Raise Blocked in place of any error that httpx raises for a request to this address."""
    try:
        yield
    except httpx.TimeoutException as error:
        wait = 0 if isinstance(error, httpx.ReadTimeout) else None
        raise Blocked(url, "timeout", "the server did not answer in time", wait=wait) from None
    except (httpx.ConnectError, httpx.ProxyError) as error:
        if fault := certificate_fault(error):
            reason = f"the certificate is not trusted ({fault})"
            raise Blocked(url, "bad_certificate", reason) from None
        raise Blocked(url, "unreachable", f"the host could not be reached ({error})") from None
    except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
        raise Blocked(url, "bad_reply", f"the reply broke off ({error})", wait=0) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise Blocked(url, "bad_reply", f"the request failed ({error})") from None


def with_retries(action: Callable[[], _Result], *, pause_s: float) -> _Result:
    """Run an action, up to TRIES times while it is blocked by something transient.

    Each wait is what the server asked for, and at least `pause_s` seconds for each try so far. If
    the server asks for more than MAX_WAIT_S, there is no further try.
    """

    def transient(error: BaseException) -> bool:
        return isinstance(error, Blocked) and error.wait is not None and error.wait <= MAX_WAIT_S

    def wait(state: tenacity.RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
        return max(asked, pause_s * state.attempt_number)

    stop, retry = tenacity.stop_after_attempt(TRIES), tenacity.retry_if_exception(transient)
    return tenacity.Retrying(stop=stop, wait=wait, retry=retry, reraise=True)(action)

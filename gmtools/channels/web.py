"""One request to a web server, within limits of size and time, and never off its site."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from gmtools import limits
from gmtools.resources import release

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

_MOST_REDIRECTS = 5
_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Reply:
    """`url` is where it came from, after any redirects. The headers' names are in lower case."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    url: str


class NoReply(Exception):
    """Its words name the host, and never the rest of the address, which may be a secret."""

    def __init__(self, message: str, may_have_arrived: bool = True) -> None:
        super().__init__(message)
        self.may_have_arrived = may_have_arrived


def request(
    method: str,
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    most_bytes: int = limits.REPLY_BYTES,
    seconds: float = limits.REPLY_SECONDS,
    **content: Any,
) -> Reply:
    """The reply, whatever its status. `content` is httpx's `params`, `json`, `data` or `files`.

    Only a GET with no Authorization header follows a redirect. Raises NoReply.
    """
    import httpx  # It is slow to import.

    if not (host := host_of(url)):
        raise NoReply("this is not a web address that starts with https://", False)
    logging.getLogger("httpx").setLevel(logging.WARNING)  # It would log each whole address.
    sent = {"User-Agent": f"gmtools/{release()}", "Accept-Encoding": "gzip", **(headers or {})}
    outcome: Future[Reply] = Future()

    def work(client: httpx.Client) -> None:
        try:
            outcome.set_result(_exchange(client, method, url, most_bytes, content))
        except Exception as error:
            outcome.set_exception(error)

    try:
        with httpx.Client(headers=sent, timeout=seconds, verify=_certificates()) as client:
            # The library's timeout is for each read, so a server that trickles would escape it.
            Thread(target=work, args=[client], daemon=True).start()
            return outcome.result(seconds)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        why = ": its certificate is not valid" if "CERTIFICATE" in str(error) else ""
        raise NoReply(f"{host} cannot be reached{why}", False) from None
    except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeError):
        raise NoReply(f"the request to {host} has characters that cannot be sent", False) from None
    except (TimeoutError, httpx.TimeoutException):
        raise NoReply(f"{host} did not answer within {seconds:g} seconds") from None
    except httpx.HTTPError:
        raise NoReply(f"{host} broke off its answer") from None


@cache
def _certificates() -> "SSLContext":
    import httpx

    return httpx.create_ssl_context()


def _exchange(
    client: "httpx.Client", method: str, url: str, most_bytes: int, content: Mapping[str, Any]
) -> Reply:
    asked, host = client.build_request(method, url, **content), host_of(url)
    follows = method == "GET" and "Authorization" not in asked.headers
    for _ in range(_MOST_REDIRECTS + 1):
        reply = client.send(asked, stream=True)
        try:
            if not (follows and reply.next_request):
                body = _body(reply, most_bytes)
                return Reply(reply.status_code, dict(reply.headers), body, str(asked.url))
        finally:
            reply.close()
        if not is_same_site(str(asked.url), str(reply.next_request.url)):
            raise NoReply(f"{host} redirects to another site, where gmtools does not follow")
        asked = reply.next_request
    raise NoReply(f"{host} redirects in a circle")


def _body(reply: "httpx.Response", most_bytes: int) -> bytes:
    if reply.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
        raise NoReply(f"{reply.url.host} packs its answer in a way that was not asked for")
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > most_bytes:
            limit = f"{most_bytes:,} bytes"
            raise NoReply(f"the answer of {reply.url.host} is over the limit of {limit}")
    return bytes(body)


def host_of(url: str) -> str:
    """Empty unless it is a web address. One that holds a name and password is none."""
    try:
        parts = urlsplit(url)
        is_plain = parts.scheme in _PORTS and "@" not in parts.netloc and parts.port != 0
    except ValueError:
        return ""
    return parts.hostname or "" if is_plain else ""


def is_same_site(url: str, other: str) -> bool:
    """With or without www. A site may move a visitor to https, but not back."""
    hosts = {host_of(each).removeprefix("www.") for each in (url, other)}
    if len(hosts) > 1 or "" in hosts:
        return False
    here, there = ((p.scheme, p.port or _PORTS[p.scheme]) for p in map(urlsplit, (url, other)))
    return here == there or (here, there) == (("http", 80), ("https", 443))

"""Says why a download failed, and whether another try could succeed."""

import errno
import math
import socket
import ssl
from http import HTTPStatus
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx2
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]

REFUSALS = {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE}
LONGEST_WAIT_SECONDS = 300
PROXY_ADVICE = "Check HTTPS_PROXY and ALL_PROXY, or the system's proxy settings."
CONNECTION_ADVICE = "Check the connection, and try again."


class WrongContent(Exception):
    """The answer has another length than the file, as a proxy's notice would."""


class Failure(NamedTuple):
    cause: str
    advice: str = ""
    wait: int | None = None  # the least number of seconds before another try, or None if trying is no use
    is_refusal: bool = False


def diagnose(error: Exception) -> Failure:
    """Names the cause of `error`. Only a host is ever quoted, since an address may hold a password."""
    match error:
        case HfHubHTTPError() | httpx2.HTTPStatusError():
            return _of_answer(error.response)
        case httpx2.InvalidURL() | httpx2.UnsupportedProtocol():
            return Failure("The hub's address is not valid.", "Check that HF_ENDPOINT is a whole https:// address.")
        case httpx2.RequestError():
            return _of_connection(error)
        case WrongContent():
            return Failure("Something other than the file arrived.", "Check whether a proxy blocks the file.", wait=0)
        case OfflineModeIsEnabled():
            return Failure("Downloads are switched off.", "Unset HF_HUB_OFFLINE.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return Failure("The disk is full.", "Make room, or point DORMOUSE_MODELS at another disk.")
    return Failure(f"The file cannot be written ({error}).", "Mend that, or point DORMOUSE_MODELS at another folder.")


def _of_answer(response: httpx2.Response) -> Failure:
    status = response.status_code
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return Failure(f"The proxy refused the connection (HTTP {status}).", PROXY_ADVICE)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        cause = f"The model hub has had too many requests (HTTP {status})."
    elif status == HTTPStatus.REQUEST_TIMEOUT or response.is_server_error:
        cause = f"The model hub is out of order (HTTP {status})."
    else:
        return Failure(f"The model hub did not serve the file (HTTP {status}).", is_refusal=status in REFUSALS)
    if (wait := _wait_asked_for(response)) > LONGEST_WAIT_SECONDS:
        return Failure(cause, f"Try again in {math.ceil(wait / 60)} minutes.")
    return Failure(cause, "Try again later.", wait)


def _wait_asked_for(response: httpx2.Response) -> int:
    if (limit := parse_ratelimit_headers(response.headers)) and not limit.remaining:
        return limit.reset_in_seconds
    seconds = response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _of_connection(error: httpx2.RequestError) -> Failure:
    url = error.request.url
    if _stems_from(error, ssl.SSLCertVerificationError):
        return Failure(
            f"The certificate of {url.host} is not trusted.",
            "Check this machine's date. Behind a company proxy, add the company's certificate to the system's store, "
            "or name its file in SSL_CERT_FILE.",
        )
    if isinstance(error, httpx2.ProxyError):
        return Failure(f"The proxy refused the connection to {url.host} ({error}).", PROXY_ADVICE, wait=0)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        if {url.scheme, "all"} & getproxies().keys() and not proxy_bypass(url.host):
            return Failure(f"{url.host} cannot be reached through the proxy.", PROXY_ADVICE, wait=0)
        if _stems_from(error, socket.gaierror):
            return Failure(f"The name {url.host} cannot be looked up in DNS.", CONNECTION_ADVICE, wait=0)
        return Failure(f"{url.host} cannot be reached ({error}).", CONNECTION_ADVICE, wait=0)
    if isinstance(error, httpx2.TimeoutException):
        return Failure(f"{url.host} stopped answering.", CONNECTION_ADVICE, wait=0)
    return Failure(f"The connection to {url.host} broke off.", CONNECTION_ADVICE, wait=0)


def _stems_from(error: BaseException | None, kind: type[Exception]) -> bool:
    return error is not None and (isinstance(error, kind) or _stems_from(error.__cause__ or error.__context__, kind))

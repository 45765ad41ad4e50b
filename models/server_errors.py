"""Says what is wrong with a model's server, in words for the user."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import httpx2
import openai

from models.address import ServerAddress
from models.errors import ModelUnavailable

QUOTED_CHARACTERS = 200
# No status or code is common to the servers, but all name the context.
_CONTEXT = re.compile(r"context[ _](?:size|length|window)", re.IGNORECASE)


def is_out_of_context(error: openai.APIError) -> bool:
    return bool(_CONTEXT.search(error.message))


@contextmanager
def explained(address: ServerAddress, patience: float) -> Iterator[None]:
    """Turns the client's errors into ours. Each would fail the next request too."""
    server = f"The server at {address.url}"
    try:
        yield
    except (openai.APIConnectionError, httpx2.TransportError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIError) else error
        raise ModelUnavailable(f"{server} {_connection_failure(cause, patience)}") from error
    except openai.APIError as error:
        if is_out_of_context(error):
            raise ModelUnavailable(
                f"{server} has too small a context for this. Raise it there, or lower `chat.context_tokens` to match."
            ) from error
        raise ModelUnavailable(f"{server} {_refusal(error, address)}") from error
    except (json.JSONDecodeError, UnicodeDecodeError, AttributeError, TypeError) as error:
        raise ModelUnavailable(f"{server} sent something that is not a chat completion.") from error


def _connection_failure(cause: BaseException | None, patience: float) -> str:
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        return f"cannot be reached ({str(cause).rstrip('.') or 'no answer'}). Is it running?"
    if isinstance(cause, httpx2.TimeoutException):
        return f"said nothing for {patience:g} seconds. If it is only slow, raise `server.timeout_seconds`."
    return "broke off before its reply was finished."


def _refusal(error: openai.APIError, address: ServerAddress) -> str:
    status = error.status_code if isinstance(error, openai.APIStatusError) else 0
    body = error.body.get("message") if isinstance(error.body, dict) else error.body
    words = " ".join(str(body or error.message).split())[:QUOTED_CHARACTERS].rstrip(".")
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        return "redirects elsewhere, and Dormouse follows no redirect. Name the address that it leads to."
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return "wants a key, or another one. Set DORMOUSE_API_KEY, or run `dormouse models key`."
    if status == HTTPStatus.NOT_FOUND:
        return f"has no model {address.model}, or its address should end in /v1 (it said: {words})."
    if status in (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.TOO_MANY_REQUESTS):
        return f"is busy, or still loading its model (it said: {words}). Try again in a moment."
    return f"failed: {words}."

"""Downloads from the Hugging Face hub that resume and are verified. No other module touches the network."""

import hashlib
import os
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

import requests
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError

from models.catalogue import Source
from models.errors import HubRefused, ModelError
from models.progress import Progress

TIMEOUT_SECONDS = 60
REFUSALS = {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.GONE}


def download(source: Source, folder: Path) -> Iterator[Progress]:
    """Fetches the files that `folder` lacks. A file gets its name only once it is verified."""
    for name in source.files:
        if not (folder / name).exists():
            url = hf_hub_url(source.repo, name, revision=source.revision, endpoint=os.environ.get("HF_ENDPOINT"))
            yield from _download_file(url, folder / name, f"{source.repo}/{name}")


def _download_file(url: str, target: Path, title: str) -> Iterator[Progress]:
    size, digest = _describe(url, title)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Named after its content, so that a file replaced on the hub is never resumed into the old one.
    partial = target.with_name(f"{target.name}.{digest[:16]}.part")
    partial.touch()
    try:
        for done in _append_the_rest(url, partial, size):
            yield Progress(f"Downloading {title}", done, size, "bytes")
    except requests.RequestException as error:
        raise ModelError(f"The download of {title} broke off. Try again: it resumes where it stopped.") from error
    yield Progress(f"Verifying {title}")
    if _hub_digest(partial, like=digest) != digest:
        partial.unlink()
        raise ModelError(f"{title} does not match the hub's checksum and was discarded. Try again.")
    partial.replace(target)


def _describe(url: str, title: str) -> tuple[int, str]:
    try:
        metadata = get_hf_file_metadata(url, token=False, timeout=TIMEOUT_SECONDS)
    except HfHubHTTPError as error:
        status = error.response.status_code
        failure = HubRefused if status in REFUSALS else ModelError
        raise failure(f"The model hub did not serve {title} (HTTP {status}).") from error
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        raise ModelError(f"Could not reach the model hub for {title}: {error}. Check the connection.") from error
    if metadata.size is None or not metadata.etag or not metadata.etag.isalnum():
        raise ModelError(f"The model hub gave no size or checksum for {title}, so it cannot be verified.")
    return metadata.size, metadata.etag


def _append_the_rest(url: str, partial: Path, size: int) -> Iterator[int]:
    start = partial.stat().st_size
    if start >= size:
        return
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        with partial.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            for chunk in response.iter_content(2**20):
                file.write(chunk)
                yield file.tell()
            file.flush()
            os.fsync(file.fileno())


def _hub_digest(path: Path, like: str) -> str:
    """The hub names large files by their SHA-256, and small ones by their git object id."""
    is_sha256 = len(like) == 64
    digest = hashlib.sha256() if is_sha256 else hashlib.sha1(f"blob {path.stat().st_size}\0".encode())
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()

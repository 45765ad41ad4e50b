"""Downloads from the Hugging Face hub that retry, resume and are verified.

The hub library's own download checks no checksum, and throws away a file that was stopped half-way. So only the
library's HTTP session is used, which trusts the system's certificates.
"""

import glob
import hashlib
import os
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from time import monotonic, sleep

import httpx2
from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url

from models.catalogue import Source
from models.download_failures import PROXY_ADVICE, WrongContent, diagnose
from models.errors import HubRefused, ModelError
from models.progress import Progress

TIMEOUT_SECONDS = 60
SECONDS_BETWEEN_REPORTS = 0.1
# The seconds before each further try. The list starts again whenever a try gets further than all before.
PAUSES = (1, 2, 4, 8, 15, 30)


def download(source: Source, folder: Path) -> Iterator[Progress]:
    """Fetches the files that `folder` lacks. A file gets its name only once it is verified."""
    for name in source.files:
        if not (folder / name).exists():
            url = hf_hub_url(source.repo, name, revision=source.revision, endpoint=os.environ.get("HF_ENDPOINT"))
            yield from _keep_trying(url, folder / name, f"{source.repo}/{name}")


def _keep_trying(url: str, target: Path, title: str) -> Iterator[Progress]:
    _check_settings()
    pauses, furthest = iter(PAUSES), 0
    while True:
        try:
            for progress in _download_file(url, target, title):
                if progress.done > furthest:
                    pauses, furthest = iter(PAUSES), progress.done
                yield progress
            return
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, WrongContent) as error:
            failure = diagnose(error)
            if failure.wait is None or (pause := next(pauses, None)) is None:
                kept = " The download resumes where it stopped." if furthest else ""
                kind = HubRefused if failure.is_refusal else ModelError
                raise kind(f"Could not download {title}. {failure.cause} {failure.advice}{kept}".strip()) from error
        seconds = max(pause, failure.wait)
        for _ in range(seconds):  # the reader can stop at each event
            yield Progress(f"{failure.cause} Trying again in {seconds} s")
            sleep(1)


def _check_settings() -> None:
    """Opens the session, which reads the variables for certificates and proxies."""
    try:
        get_session()
    except OSError as error:
        raise ModelError(f"The trusted certificates cannot be read ({error}). Check SSL_CERT_FILE.") from error
    except (ImportError, ValueError, httpx2.InvalidURL) as error:  # the message could quote a password
        raise ModelError(f"The proxy's address is not that of an HTTP proxy. {PROXY_ADVICE}") from error


def _download_file(url: str, target: Path, title: str) -> Iterator[Progress]:
    size, digest = _describe(url, title)
    partial = _partial_file(target, digest)
    if partial.stat().st_size < size:
        for done in _append_the_rest(url, partial, size):
            yield Progress(f"Downloading {title}", done, size, "bytes")
    yield Progress(f"Verifying {title}")
    if _hub_digest(partial, like=digest) != digest:
        partial.unlink()
        raise ModelError(f"{title} does not match the hub's checksum and was discarded. Try again.")
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(target)


def _describe(url: str, title: str) -> tuple[int, str]:
    metadata = get_hf_file_metadata(url, token=False, timeout=TIMEOUT_SECONDS)
    if metadata.size is None or not metadata.etag or not metadata.etag.isalnum():
        raise ModelError(f"The model hub gave no size or checksum for {title}, so it cannot be verified.")
    return metadata.size, metadata.etag


def _partial_file(target: Path, digest: str) -> Path:
    """Makes a file named after its content, so that a file replaced on the hub is never resumed into the old one."""
    partial = target.with_name(f"{target.name}.{digest[:16]}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    for outdated in set(target.parent.glob(f"{glob.escape(target.name)}.{'?' * 16}.part")) - {partial}:
        outdated.unlink()
    partial.touch()
    return partial


def _append_the_rest(url: str, partial: Path, size: int) -> Iterator[int]:
    """Writes what `partial` lacks, and yields its length now and then."""
    start = partial.stat().st_size
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with get_session().stream("GET", url, headers=headers, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            start = 0
        if int(response.headers.get("Content-Length", size - start)) != size - start:
            raise WrongContent
        with partial.open("ab" if start else "wb") as file:
            report_at = 0.0
            for chunk in response.iter_bytes():
                file.write(chunk)
                if monotonic() >= report_at or file.tell() == size:
                    report_at = monotonic() + SECONDS_BETWEEN_REPORTS
                    yield file.tell()
            if file.tell() < size:  # with no length given, a broken connection looks like the end
                raise httpx2.ReadError("The file ended early.", request=response.request)


def _hub_digest(path: Path, like: str) -> str:
    """The hub names large files by their SHA-256, and small ones by their git object id."""
    is_sha256 = len(like) == 64
    digest = hashlib.sha256() if is_sha256 else hashlib.sha1(f"blob {path.stat().st_size}\0".encode())
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()

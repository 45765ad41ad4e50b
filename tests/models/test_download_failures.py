import errno
import ipaddress
import os
import random
import socket
import ssl
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from huggingface_hub import close_session

from models.catalogue import Source
from models.download import download
from models.errors import HubRefused, ModelError

WEIGHTS = random.Random(0).randbytes(300_000)
SOURCE = Source("maker/model", "main", ("weights.gguf",), 1)
both_requests = pytest.mark.parametrize("method", ["HEAD", "GET"])


@pytest.fixture(autouse=True)
def published(hub, monkeypatch):
    hub.files = {("maker/model", "weights.gguf"): WEIGHTS}
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    close_session()  # a session keeps the proxies and certificates that it was made with
    yield
    close_session()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("models.download.sleep", seconds.append)
    return seconds


@pytest.fixture
def deaf_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def fetched(folder):
    list(download(SOURCE, folder))
    assert [path.name for path in folder.glob("weights*")] == ["weights.gguf"]
    return (folder / "weights.gguf").read_bytes()


def failure(folder):
    with pytest.raises(ModelError) as raised:
        list(download(SOURCE, folder))
    assert type(raised.value) is ModelError  # a refusal would set off a conversion
    assert not (folder / "weights.gguf").exists()
    return str(raised.value)


@pytest.mark.parametrize("redirects", [False, True])
@pytest.mark.parametrize("tells_length", [True, False])
def test_a_connection_that_keeps_breaking_is_resumed_to_the_end(hub, tmp_path, redirects, tells_length):
    hub.break_after, hub.redirects, hub.tells_length = 30_000, redirects, tells_length
    assert fetched(tmp_path) == WEIGHTS
    assert hub.starts == list(range(0, 300_000, 30_000))


def test_a_download_that_gets_no_further_gives_up(hub, tmp_path, waits):
    hub.break_after, hub.honours_ranges = 1, False
    assert "broke off" in failure(tmp_path)
    assert sum(waits) == 60


@pytest.mark.parametrize(("honours_ranges", "resumed_at"), [(True, 30_000), (False, 0)])
def test_a_download_that_was_stopped_resumes(hub, tmp_path, honours_ranges, resumed_at):
    hub.break_after = 30_000
    with closing(download(SOURCE, tmp_path)) as steps:
        next(step for step in steps if "Trying again" in step.label)
    hub.break_after, hub.honours_ranges = None, honours_ranges
    assert fetched(tmp_path) == WEIGHTS
    assert hub.starts == [0, resumed_at]


def test_a_file_that_was_replaced_on_the_hub_starts_afresh(hub, tmp_path):
    with closing(download(SOURCE, tmp_path)) as steps:
        next(step for step in steps if step.done)
    hub.files["maker/model", "weights.gguf"] = WEIGHTS[::-1]
    assert fetched(tmp_path) == WEIGHTS[::-1]


def test_a_page_in_place_of_the_file_costs_nothing_that_had_arrived(hub, tmp_path):
    hub.break_after = 200_000
    for step in download(SOURCE, tmp_path):
        if step.done and hub.break_after:
            hub.break_after, hub.troubles["GET"] = None, [(200, {"Content-Length": 0})]
    assert hub.starts == [0, 200_000]


@both_requests
@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": 40}, 40),
        (429, {"RateLimit": '"resolvers";r=0;t=200'}, 200),
        (429, {"Retry-After": "soon"}, 1),
        (503, {}, 1),
        (408, {}, 1),
    ],
)
def test_a_busy_hub_is_waited_for(hub, tmp_path, waits, method, status, headers, seconds):
    hub.troubles[method] = [(status, headers)]
    labels = [step.label for step in download(SOURCE, tmp_path)]
    assert (tmp_path / "weights.gguf").read_bytes() == WEIGHTS
    assert waits == [1] * seconds
    assert sum(f"HTTP {status}" in label for label in labels) == seconds  # each is a chance to stop


@both_requests
def test_a_limit_that_lasts_is_named(hub, tmp_path, method):
    hub.troubles[method] = [(429, {})] * 20
    assert "too many requests (HTTP 429)" in failure(tmp_path)


def test_an_hour_is_not_waited_out(hub, tmp_path, waits):
    hub.troubles["GET"] = [(429, {"Retry-After": 3600})]
    assert "60 minutes" in failure(tmp_path)
    assert not waits


@both_requests
@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_a_refusal_is_final(hub, tmp_path, waits, method, status):
    hub.troubles[method] = [(status, {})]
    with pytest.raises(HubRefused, match=f"HTTP {status}"):
        fetched(tmp_path)
    assert not waits


def test_no_credentials_are_sent(hub, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    assert fetched(tmp_path) == WEIGHTS
    assert [headers["Authorization"] for headers in hub.headers_seen] == [None, None]


def test_an_unknown_name_is_named(tmp_path, monkeypatch):
    def look_up(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    assert "DNS" in failure(tmp_path)


def test_a_hub_that_is_down_is_named(tmp_path, monkeypatch, deaf_port):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf_port}")
    assert "127.0.0.1 cannot be reached" in failure(tmp_path)


def test_a_hub_that_stays_silent_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("models.download.TIMEOUT_SECONDS", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert "stopped answering" in failure(tmp_path)


@pytest.mark.parametrize("endpoint", ["127.0.0.1", "http://127.0.0.1:port"])
def test_a_mistyped_mirror_is_named(tmp_path, monkeypatch, waits, endpoint):
    monkeypatch.setenv("HF_ENDPOINT", endpoint)
    assert "HF_ENDPOINT" in failure(tmp_path)
    assert not waits


def test_offline_mode_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE" in failure(tmp_path)


@pytest.mark.parametrize("scheme", ["http", "gopher"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(tmp_path, monkeypatch, deaf_port, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:secret@127.0.0.1:{deaf_port}")
    message = failure(tmp_path)
    assert "HTTPS_PROXY" in message
    assert "secret" not in message


@pytest.mark.parametrize(("scheme", "method", "status"), [("https", "CONNECT", 403), ("http", "HEAD", 407)])
def test_a_proxy_that_refuses_is_named(hub, tmp_path, monkeypatch, deaf_port, scheme, method, status):
    monkeypatch.setenv("ALL_PROXY", os.environ["HF_ENDPOINT"])
    monkeypatch.setenv("HF_ENDPOINT", f"{scheme}://127.0.0.1:{deaf_port}")
    hub.troubles[method] = [(status, {})] * 20
    message = failure(tmp_path)
    assert "proxy refused" in message
    assert str(status) in message


def test_a_full_disk_is_named_and_what_arrived_is_kept(hub, tmp_path, monkeypatch, waits):
    def sync(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        assert "disk is full" in failure(tmp_path)
    assert fetched(tmp_path) == WEIGHTS
    assert (hub.starts, waits) == ([0], [])


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken").touch()
    assert str(tmp_path / "taken") in failure(tmp_path / "taken")


def certificate(name, key, authority_key, *extensions):
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, "Company"))
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), 1 + len(name), now - day, now + day)
    identifiers = [
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
    ]
    for extension in [*extensions, *identifiers]:
        builder = builder.add_extension(extension, critical=extension not in identifiers)
    return builder.sign(authority_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def authority(hub, tmp_path, monkeypatch):
    """Puts the hub behind HTTPS, and gives the file of the authority that signed its certificate."""
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    root = certificate("Company", signer, signer, x509.BasicConstraints(True, None), signs_certificates)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    secret = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "authority.pem").write_bytes(root)
    (tmp_path / "hub.pem").write_bytes(certificate("Hub", key, signer, address) + secret)
    hub.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    hub.tls.load_cert_chain(tmp_path / "hub.pem")
    monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{hub.server_port}")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "authority.pem"


def test_an_authority_in_ssl_cert_file_is_trusted(authority, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert fetched(tmp_path) == WEIGHTS


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps the system's store in a file")
def test_an_authority_in_the_systems_store_is_trusted(authority, tmp_path, monkeypatch):
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile=str(authority))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert fetched(tmp_path) == WEIGHTS


def test_an_untrusted_certificate_is_named(authority, hub, tmp_path, waits):
    assert "certificate of 127.0.0.1 is not trusted" in failure(tmp_path)
    assert (hub.headers_seen, waits) == ([], [])


def test_a_missing_file_of_certificates_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert "SSL_CERT_FILE" in failure(tmp_path)

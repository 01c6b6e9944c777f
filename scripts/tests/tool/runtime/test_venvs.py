"""Fixing `.venv`, and installing through a company's mirror. No network is used."""

import base64
import hashlib
import os
import ssl
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from zipfile import ZipFile

import pytest
from repairing import put, state

from labs.errors import LabsError
from labs.runtime import envs, venvs
from labs.runtime.launcher import launched
from labs.runtime.pip_settings import uv_variables
from labs.runtime.venvs import fix_venv, venv_trouble


def write_wheel(mirror, name):
    info = f"{name}-1.0.dist-info"
    files = {
        f"{name}/core.so": b"compiled",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\n".encode()
        + b"Version: 1.0\n",
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    }
    record, wheel = f"{info}/RECORD,,\n", f"{name}-1.0-py3-none-any.whl"
    put(mirror, {f"{name}/index.html": f'<!doctype html><a href="{wheel}">{wheel}</a>'})
    with ZipFile(mirror / name / wheel, "w") as archive:
        for path, content in files.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(
                b"="
            )
            record += f"{path},sha256={digest.decode()},{len(content)}\n"
            archive.writestr(path, content)
        archive.writestr(f"{info}/RECORD", record)


@pytest.fixture
def wanted(tmp_path, monkeypatch):
    """A requirements file, whose package only the mirror in pip.conf has."""
    for name in list(os.environ):
        if (
            name.startswith(("PIP_", "UV_", "SSL_CERT", "LABS_CACHED"))
            or "_BUNDLE" in name
        ):
            monkeypatch.delenv(name)
    for name in ("larkfield", "pip"):
        write_wheel(tmp_path / "mirror", name)
    put(
        tmp_path,
        {"pip.conf": f"[global]\nindex-url = {(tmp_path / 'mirror').as_uri()}"},
    )
    put(tmp_path, {"requirements.txt": "larkfield==1.0\n"})
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    return tmp_path / "requirements.txt"


@pytest.fixture
def venv(tmp_path, wanted):
    assert fix_venv(tmp_path, wanted) == "Made a new .venv."
    return tmp_path / ".venv"


@pytest.mark.parametrize(
    "harm", [Path.unlink, partial(Path.write_bytes, data=b"COMPILED")]
)
def test_a_damaged_package_is_installed_again(venv, wanted, harm):
    file = next(venv.glob("**/larkfield/core.so"))
    harm(file)
    assert venv_trouble(venv, wanted).kind == "damaged"
    assert "larkfield==1.0 again" in fix_venv(venv.parent, wanted)
    assert file.read_bytes() == b"compiled"
    assert fix_venv(venv.parent, wanted) is None


def test_a_pip_that_its_distributor_patched_is_no_damage(venv, wanted):
    next(venv.glob("**/pip/core.so")).write_bytes(b"patched")
    assert venv_trouble(venv, wanted) is None


def test_the_launcher_follows_a_course_that_was_renamed(venv, wanted):
    script = envs.venv_python(venv).with_name("labs")
    right = launched(script.parent)
    script.write_text(script.read_text().replace("scripts", "renamed"))
    assert venv_trouble(venv, wanted).kind == "launcher"
    assert "now runs this copy" in fix_venv(venv.parent, wanted)
    assert launched(script.parent) == right


def test_a_conda_environment_is_never_changed(tmp_path, wanted):
    put(tmp_path, {".venv/conda-meta/history": "", ".venv/lib/mine.py": ""})
    before = state(tmp_path / ".venv")
    assert "conda environment" in fix_venv(tmp_path, wanted)
    assert state(tmp_path / ".venv") == before


def test_a_broken_venv_is_kept_and_comes_back_if_no_new_one_can_be_made(
    tmp_path, wanted, monkeypatch
):
    def fail(venv, *requirements, pip):
        put(venv, {"half": ""})
        raise LabsError("No network")

    put(tmp_path, {".venv/mine.py": "mine"})
    with monkeypatch.context() as patch, pytest.raises(LabsError):
        patch.setattr(venvs, "make_venv", fail)
        fix_venv(tmp_path, wanted)
    assert list(state(tmp_path / ".venv")) == ["mine.py"]
    assert ".labs/old-venvs/1" in fix_venv(tmp_path, wanted)
    assert (tmp_path / ".labs/old-venvs/1/mine.py").read_text() == "mine"


def test_pips_variables_beat_its_files_and_uvs_own_beat_both(wanted, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "file:///pip")
    assert uv_variables()["UV_DEFAULT_INDEX"] == "file:///pip"
    monkeypatch.setenv("UV_DEFAULT_INDEX", "file:///uv")
    assert uv_variables()["UV_DEFAULT_INDEX"] == "file:///uv"


@pytest.mark.course
@pytest.mark.parametrize("variable", ["PIP_CERT", "REQUESTS_CA_BUNDLE"])
def test_a_mirror_with_its_own_certificate(tmp_path, wanted, monkeypatch, variable):
    key, cert = tmp_path / "key.pem", tmp_path / "cert.pem"
    words = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mirror -addext"
    words += " subjectAltName=IP:127.0.0.1"
    subprocess.run([*words.split(), "-keyout", key, "-out", cert], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"https://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(variable, str(cert))
        try:
            envs.make_venv(tmp_path / ".venv", wanted)
        finally:
            server.shutdown()
    assert venv_trouble(tmp_path / ".venv", wanted) is None

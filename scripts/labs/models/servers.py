"""Serve a GGUF file to this computer only, with llama.cpp or Ollama."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from labs.errors import LabsError
from labs.models.weights import models_folder
from labs.runtime.processes import ends_within

HOST, CONTEXT, START_SECONDS = "127.0.0.1", "8192", 300


class Program(StrEnum):
    """The programs that can serve a model. The first that is installed is used."""

    LLAMA_CPP = "llama.cpp"
    OLLAMA = "ollama"


COMMANDS = {Program.LLAMA_CPP: "llama-server", Program.OLLAMA: "ollama"}
INSTALL = {
    Program.LLAMA_CPP: {
        "win32": "winget install llama.cpp",
        "darwin": "brew install llama.cpp",
        "linux": "brew install llama.cpp, or unpack a release and add it to PATH:\n"
        "    https://github.com/ggml-org/llama.cpp/releases",
    },
    Program.OLLAMA: {
        "win32": "winget install Ollama.Ollama",
        "darwin": "brew install ollama",
        "linux": "conda install -c conda-forge ollama, or follow\n"
        "    https://ollama.com/download/linux",
    },
}


@dataclass(frozen=True)
class Server:
    """A program that is installed, and the port that it will listen on."""

    program: Program
    path: str
    port: int

    @property
    def address(self) -> str:
        """The value for OPENAI_BASE_URL."""
        return f"http://{HOST}:{self.port}/v1"

    @property
    def log(self) -> Path:
        """The file that gets all that the program prints."""
        return models_folder() / f"server-{self.port}.log"

    def failure(self, what: str) -> LabsError:
        """An error that ends with the program's own last words."""
        said = self.log.read_text(encoding="utf-8", errors="replace").splitlines()[-5:]
        return LabsError(
            f"{self.program} {what}. It may be too old for this model, or short of "
            f"memory. The end of {self.log}:" + "".join(f"\n  {line}" for line in said)
        )


def find_server(wanted: Program | None, port: int) -> Server:
    """Refuse now, and not after a long download, if nothing could serve the model."""
    programs = [wanted] if wanted else list(Program)
    for program in programs:
        if path := shutil.which(COMMANDS[program]):
            _refuse_busy(port)
            return Server(program, path, port)
    system = sys.platform if sys.platform in ("win32", "darwin") else "linux"
    raise LabsError(
        f"A local model needs {' or '.join(programs)} to run it, and PATH has no "
        f"{' or '.join(COMMANDS[each] for each in programs)}. To install:"
        + "".join(f"\n  {each}: {INSTALL[each][system]}" for each in programs)
        + "\nThen open a new terminal, and run the same command again."
    )


def _refuse_busy(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise LabsError(
            f"Port {port} is not free. If `labs model local` runs in another terminal, "
            "the model is ready to use. If not, choose another port with --port."
        ) from None


@contextmanager
def serving(
    server: Server, gguf: Path, name: str, ollama_template: str | None
) -> Iterator[subprocess.Popen[bytes]]:
    """Start the server, wait until it has the model, and stop it afterwards."""
    if server.program is Program.LLAMA_CPP:
        options = ["--model", str(gguf), "--alias", name, "--jinja"]
        options += ["--host", HOST, "--port", str(server.port)]
        options += ["--ctx-size", CONTEXT, "--parallel", "1"]
        # Left alone, it fills up to 8 GB of memory with earlier prompts.
        env, page = {"LLAMA_ARG_CACHE_RAM": "1024", **os.environ}, "/health"
    else:
        # This Ollama has its own port and store, so the user's own is not touched.
        options, page = ["serve"], "/api/version"
        env = os.environ | {
            "OLLAMA_HOST": f"{HOST}:{server.port}",
            "OLLAMA_MODELS": str(models_folder() / "ollama"),
            "OLLAMA_CONTEXT_LENGTH": CONTEXT,
        }
    server.log.write_bytes(b"")
    with server.log.open("ab") as log:

        def start(*words: str) -> subprocess.Popen[bytes]:
            command, nothing = [server.path, *words], subprocess.DEVNULL
            return subprocess.Popen(
                command, env=env, stdin=nothing, stdout=log, stderr=log
            )

        process = start(*options)
        try:
            _wait_until_ready(server, process, page)
            if server.program is Program.OLLAMA:
                recipe = server.log.with_suffix(".modelfile")
                recipe.write_bytes(_modelfile(gguf, ollama_template).encode())
                if start("create", name, "--file", str(recipe)).wait():
                    raise server.failure("cannot load the model")
            yield process
        finally:
            process.terminate()
            if not ends_within(process, 10):
                process.kill()


def _modelfile(gguf: Path, template: str | None) -> str:
    if '"' in str(gguf) or not str(gguf).isprintable():
        raise LabsError("Ollama cannot read that path. Give the file a plainer name.")
    return f'FROM "{gguf}"\n' + (f'TEMPLATE """{template}"""\n' if template else "")


def _wait_until_ready(
    server: Server, process: subprocess.Popen[bytes], page: str
) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with (
            suppress(OSError, HTTPException),
            closing(HTTPConnection(HOST, server.port, timeout=5)) as connection,
        ):
            connection.request("GET", page)
            if connection.getresponse().status == 200:
                return
        time.sleep(0.1)
    raise server.failure("did not start")

"""Get the file that a server loads: ask, download and, if need be, convert."""

import os
import shutil
import subprocess
from pathlib import Path

from rich import progress

from labs.errors import LabsError
from labs.models.catalog import MODELS, TESTED, OpenModel, jinja_template
from labs.models.download import Refused, arrived, download
from labs.output import agree, say
from labs.runtime.envs import cache_folder, cached_python
from labs.storage.locks import locked

HERE = Path(__file__).parent
BUSY = "Another labs command is downloading this model. Wait until it has finished."


def models_folder() -> Path:
    """Where models are kept. All of a user's projects share them."""
    folder = cache_folder() / "models-v1"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def own_file(typed: str) -> Path:
    """A GGUF file that the user has."""
    path = Path(typed).expanduser().resolve()
    if not path.is_file():
        raise LabsError(
            f"There is no model or file {typed}. Give --model one of "
            f"{', '.join(MODELS)}, or the path of a GGUF file."
        )
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise LabsError(f"{typed} is not a GGUF file, the format of llama.cpp.")
    return path


def fetch_model(name: str, yes: bool) -> Path:
    """The GGUF file of a model in the catalog. Only the first call downloads."""
    model, ready = MODELS[name], models_folder() / f"{name}.gguf"
    if ready.exists():
        return ready
    parts = models_folder() / f"{name}-{model.revision[:8]}"
    _ask(model, parts, yes)
    with locked(ready.with_suffix(".lock"), BUSY):
        parts.mkdir(exist_ok=True)
        try:
            _download_all(model, parts)
        except Refused as error:
            other = f"\n  labs model local --model {TESTED}" if name != TESTED else ""
            raise LabsError(
                f"{error} Your network may not allow this file. Choose another model:"
                f"{other}\n  labs model local --model FILE.gguf"
            ) from None
        made = _convert(model, parts) if model.converted_size else None
        (made or parts / model.files[0].name).replace(ready)
        shutil.rmtree(parts)
    return ready


def _ask(model: OpenModel, parts: Path, yes: bool) -> None:
    size = sum(file.size for file in model.files)
    here = sum(arrived(parts / file.name) for file in model.files)
    say(f"Model:    {model.title}")
    say(f"Licence:  {model.licence}")
    say(f"From:     {_hub()}/{model.repository}")
    say(f"Download: {_gb(size)}" + (f", of which {_gb(here)} is here" if here else ""))
    if model.converted_size:
        say(f"Kept:     {_gb(model.converted_size)}, after conversion to 4 bits")
    say(f"Folder:   {parts.parent}")
    needed = size - here + model.converted_size
    if (free := shutil.disk_usage(parts.parent).free) < needed:
        raise LabsError(
            f"This needs {_gb(needed)} of disk, and {_gb(free)} is free. Make room, or "
            "set LABS_CACHE to a folder on another disk."
        )
    agree("Download it?", yes)


def _download_all(model: OpenModel, parts: Path) -> None:
    with progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
    ) as bar:
        task = bar.add_task("", total=sum(file.size for file in model.files))
        before = 0

        def show(count: int) -> None:
            bar.update(task, completed=before + count)

        for file in model.files:
            url = f"{_hub()}/{model.repository}/resolve/{model.revision}/{file.name}"
            download(url, file, parts / file.name, show)
            before += file.size


def _convert(model: OpenModel, parts: Path) -> Path:
    say("Converting it. This takes a few minutes, and is done only once.")
    python, made = cached_python(HERE / "requirements.txt"), parts / "converted.gguf"
    (parts / "template.jinja").write_bytes(jinja_template(model).encode())
    command = [str(python), "-I", str(HERE / "convert.py"), str(parts), str(made)]
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    if done.returncode:
        why = done.stderr.strip().rpartition("\n")[2] or "It may have run out of memory"
        raise LabsError(
            f"The conversion failed:\n  {why}\nThe download is kept. Close other "
            "programs, then run the same command again."
        )
    return made


def _hub() -> str:
    """HF_ENDPOINT is the hub's own way to name a mirror."""
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def _gb(size: int) -> str:
    return f"{size / 1e9:.1f} GB"

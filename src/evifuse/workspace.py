"""Where the compendium's own files are, where a user's go, and how to write them safely."""

import hashlib
import os
import re
import stat
import tempfile
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from evifuse.errors import InputError

_PACKAGED = Path(__file__).resolve().parent / "_compendium"

COMPENDIUM = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).resolve().parents[2]
"""The folder that holds ``notebooks``, ``data`` and ``results``."""

IS_CHECKOUT = COMPENDIUM != _PACKAGED

PARTIAL = ".partial-"
"""Begins the name of a folder whose files move to its parent once they are whole."""

OUTPUT_FOLDER = "EVIFUSE_OUT"
"""The environment variable through which the driver tells a notebook where to write."""

PRIVATE = 0o600
"""The mode of a file that only its owner may read."""

_ORDINARY = 0o666  # what `open` asks for, before the umask


def workspace() -> Path:
    """The folder for runs, the cache and added data sets; never inside site-packages."""
    if chosen := os.environ.get("EVIFUSE_WORKSPACE"):
        return Path(chosen).resolve()
    return COMPENDIUM if IS_CHECKOUT else Path.cwd()


def cache_folder() -> Path:
    """The folder for finished tasks and downloads."""
    return Path(os.environ.get("EVIFUSE_CACHE") or workspace() / ".cache" / "evifuse").resolve()


def write_atomically(path: Path, content: bytes | str, *, mode: int = _ORDINARY) -> None:
    """Replace a file in one step, so that a crash leaves the old content or the new.

    At no moment may others do more than ``mode``, the umask and the file that it replaces allow.
    """
    content = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # a device or a pipe must stay; a folder is an error
        path.write_bytes(content)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        partial.touch(mode & widest_mode(path) | stat.S_IWUSR, exist_ok=False)
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):  # which would hide the first error
            partial.unlink()


def widest_mode(path: Path) -> int:
    """What a file that replaces this one may allow."""
    return stat.S_IMODE(path.stat().st_mode) | PRIVATE if path.exists() else _ORDINARY


def mode_of_copy(source: Path) -> int:
    """Private unless anyone may read the source: the copy may belong to another group."""
    to_all = stat.S_IRGRP | stat.S_IROTH
    return widest_mode(source) & _ORDINARY if source.stat().st_mode & to_all == to_all else PRIVATE


def require_writable(folder: Path) -> None:
    """Make the folder, and fail now if it takes no file, not after the computing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """No input may be one of these files, or lie in one of these folders."""
    existing = [output for output in outputs if output.exists()]
    for path in (path for path in inputs if path.exists()):
        for place in (path, *path.resolve().parents):
            for output in filter(place.samefile, existing):
                raise InputError(
                    f"writing {output} could overwrite the input {path}; choose another --out"
                )


def outputs_in(folder: Path) -> list[Path]:
    """What a run may write, there or where its files then move."""
    folder = folder.parent if folder.name.startswith(PARTIAL) else folder
    return [folder / name for name in ("notebooks", "results", "figures", "report.html")]


def run_folder(notebooks: Sequence[str], parameters: Mapping[str, object]) -> Path:
    """The default output folder of a run, named after what was asked for."""
    words = [*notebooks, *(k if v is True else f"{k}={v}" for k, v in sorted(parameters.items()))]
    asked = "+".join(words).replace("/", "-") or "default"
    name = re.sub(r"[^\w=+,.-]+", "_", asked)[:80]
    if name != asked:
        name += "-" + hashlib.sha256(asked.encode()).hexdigest()[:8]
    return workspace() / "runs" / name

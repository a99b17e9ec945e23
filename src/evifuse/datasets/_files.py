"""Find a manifest's files, downloading those that no package may ship, and check them."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from evifuse.datasets._manifest import File
from evifuse.errors import DataUnavailableError, InputError
from evifuse.workspace import cache_folder


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def locate(file: File, manifest: Path) -> Path:
    """The checked file: beside its manifest, under ``EVIFUSE_DATA``, or downloaded."""
    folders = [manifest.parent]
    if file.url and (external := os.environ.get("EVIFUSE_DATA")):
        folders.append(Path(external))
    for path in (folder / file.path for folder in folders):
        if path.is_file():
            if file.sha256 and checksum(path) != file.sha256:
                raise InputError(
                    f"{path} does not have the checksum that {manifest} records; "
                    "restore the file, or remove its sha256 if you meant to change it"
                )
            return path
    if not file.url:
        raise InputError(f"{manifest}: its file {file.path} is missing")
    return _download(file)


def _download(file: File) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    path = cache_folder() / "downloads" / (file.sha256 or "unchecked")[:16] / Path(file.path).name
    try:
        downloader = pooch.HTTPDownloader(timeout=20)
        return Path(pooch.retrieve(file.url, file.sha256, path.name, path.parent, None, downloader))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong"
        if isinstance(error, OSError):
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
        raise DataUnavailableError(
            f"could not download {file.url} ({cause}); save it as {file.path} "
            "in a folder, and name that folder in EVIFUSE_DATA"
        ) from error

"""Find a manifest's files, downloading those that no package may ship, and check them."""

import hashlib
import os
import time
from pathlib import Path

from evifuse.datasets._manifest import File
from evifuse.errors import DataUnavailableError, InputError
from evifuse.workspace import cache_folder

_PAUSES = (0, 1, 4)  # seconds before each attempt
# A server's passing troubles. Without a network, or with a 404, waiting would not help.
_PASSING = {
    *(f"HTTP {code}" for code in (429, 500, 502, 503, 504)),
    "ChunkedEncodingError",
    "ReadTimeout",
}


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def places(file: File, manifest: Path) -> list[Path]:
    """Where a file may be: beside its manifest, or under ``EVIFUSE_DATA``."""
    folders = [manifest.parent]
    if file.url and (external := os.environ.get("EVIFUSE_DATA")):
        folders.append(Path(external))
    return [folder / file.path for folder in folders]


def locate(file: File, manifest: Path) -> Path:
    """The checked file, downloaded if need be."""
    for path in places(file, manifest):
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
    downloader = pooch.HTTPDownloader(timeout=20)
    for pause in _PAUSES:
        time.sleep(pause)
        try:
            return Path(
                pooch.retrieve(file.url, file.sha256, path.name, path.parent, None, downloader)
            )
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
            if cause not in _PASSING:
                break
        except ValueError:
            cause = "its checksum is wrong"
            break
    raise DataUnavailableError(
        f"could not download {file.url} ({cause}); save it as {file.path} "
        "in a folder, and name that folder in EVIFUSE_DATA"
    )

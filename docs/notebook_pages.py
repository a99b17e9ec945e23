"""A Sphinx extension: each notebook, table and figure can be downloaded from its page."""

import io
import json
import shutil
from base64 import b64decode, b64encode
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

from PIL import Image

from evifuse.compendium.overview.results import ANCHOR

_FILES = "files"  # the site's folder that holds copies of these
_COPIED = ("notebooks", "results", "figures")
_KINDS = {".csv": "CSV", ".tex": "LaTeX", ".pdf": "PDF", ".ipynb": "this notebook"}


def _rewrite(app: Any, name: str, source: list[str]) -> None:
    # Jupyter keeps a heading's case in its anchor, and MyST does not.
    source[0] = source[0].replace(f"#{ANCHOR})", f"#{ANCHOR.lower()})")
    if not name.startswith("notebooks/"):
        return
    notebook = json.loads(source[0])
    root = "../" * name.count("/") + _FILES
    for cell in notebook["cells"]:
        for output in cell.get("outputs", ()):
            data, about = output.get("data", {}), output.get("metadata", {})
            if picture := about.get("image/png"):
                output["data"] = {"text/html": _image(root, picture, data["image/png"])}
            elif files := about.get("text/html", {}).get("files"):
                data["text/html"] = "".join(data["text/html"]) + _links(root, files)
    first = notebook["cells"][0]
    title, _, rest = "".join(first["source"]).partition("\n")
    first["source"] = f"{title}\n\n{_links(root, [f'{name}.ipynb'])}\n{rest}"
    source[0] = json.dumps(notebook)


def _image(root: str, picture: dict[str, str], encoded: str) -> str:
    """With its size, so that the page does not move under a link while the image loads."""
    address = f"{root}/{picture['file']}"
    width, height = Image.open(io.BytesIO(b64decode(encoded))).size
    image = f'src="{address}" alt="{escape(picture["alt"])}" width="{width}" height="{height}"'
    return f'<a class="enlarge" href="{address}"><img {image}></a>'


def _links(root: str, files: list[str]) -> str:
    """Both papers have a Table 2, so a download's name starts with its folder's."""
    links = (
        f'<a href="{root}/{path}" download="{"_".join(path.parts[1:])}">{_KINDS[path.suffix]}</a>'
        for path in map(PurePosixPath, files)
    )
    return f'<p class="downloads">Download {" · ".join(links)}</p>'


def _copy_files(app: Any, error: Exception | None) -> None:
    """Each download also becomes a script, for downloads.js."""
    for folder in _COPIED if error is None else ():
        target = Path(app.outdir, _FILES, folder)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(Path(app.srcdir, folder), target, ignore=shutil.ignore_patterns(".*"))
        for file in [file for file in target.rglob("*") if file.suffix in _KINDS]:
            script = f'saveDownload("{b64encode(file.read_bytes()).decode()}");'
            file.with_name(f"{file.name}.js").write_text(script, "ascii")


def setup(app: Any) -> None:
    app.connect("source-read", _rewrite)
    app.connect("build-finished", _copy_files)

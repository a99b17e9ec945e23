"""A Sphinx extension: each notebook, table and figure can be downloaded from its page."""

import json
import shutil
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

from evifuse.compendium.overview.scorecard import ANCHOR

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
                address = f"{root}/{picture['file']}"
                image = f'<img src="{address}" alt="{escape(picture["alt"])}" loading="lazy">'
                output["data"] = {"text/html": f'<a class="enlarge" href="{address}">{image}</a>'}
            elif files := about.get("text/html", {}).get("files"):
                data["text/html"] = "".join(data["text/html"]) + _links(root, files)
    first = notebook["cells"][0]
    title, _, rest = "".join(first["source"]).partition("\n")
    first["source"] = f"{title}\n\n{_links(root, [f'{name}.ipynb'])}\n{rest}"
    source[0] = json.dumps(notebook)


def _links(root: str, files: list[str]) -> str:
    links = (
        f'<a href="{root}/{file}" download>{_KINDS[PurePosixPath(file).suffix]}</a>'
        for file in files
    )
    return f'<p class="downloads">Download {" · ".join(links)}</p>'


def _copy_files(app: Any, error: Exception | None) -> None:
    for folder in _COPIED if error is None else ():
        target = Path(app.outdir, _FILES, folder)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(Path(app.srcdir, folder), target, ignore=shutil.ignore_patterns(".*"))


def setup(app: Any) -> None:
    app.connect("source-read", _rewrite)
    app.connect("build-finished", _copy_files)

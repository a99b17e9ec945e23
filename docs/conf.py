"""Sphinx settings. The source folder is the checkout, so links work on GitHub and here alike."""

import json
import posixpath
import re
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert

from evifuse.compendium import PARTS
from evifuse.report.page import TABLE_STYLE

sys.path.insert(0, str(Path(__file__).parent))  # for notebook_pages

project = html_title = "evifuse"
copyright = "2027 The evifuse developers"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "notebook_pages"]
root_doc = "notebooks/article"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/**.rst", "notebooks/**"]
exclude_patterns = [".*", "runs", "site", "**/.ipynb_checkpoints"]

nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Show the parameters", "Hide the parameters"
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_type_aliases = {
    name: name
    for name in ("Floats", "Singles", "Mask", "Indices", "Labels", "ArrayLike", "NDArray")
}
maximum_signature_line_length = 90
autodoc_member_order = "bysource"
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_rtype = False
strip_signature_backslash = True  # or `classes_` would lose its underscore

html_theme = "furo"
html_use_index = html_domain_indices = False
html_static_path = ["site.css", "downloads.js", str(TABLE_STYLE)]
html_js_files = ["downloads.js"]
html_css_files = ["site.css", TABLE_STYLE.name]
html_math_renderer = "mathml"  # browsers draw it themselves, so formulas need no network

_NAVIGATION = {
    **{part.title: [f"/notebooks/{study.name}" for study in part.studies] for part in PARTS},
    "Read first": [
        "The article <self>",
        "/notebooks/start_here",
        "Install and use </README>",
        "/docs/glossary",
    ],
    "How to": [
        "/docs/running",
        "/docs/your_data",
        "/docs/federated",
        "/docs/score_files",
        "/docs/extending",
        "/docs/pipelines",
    ],
    "Reference": [
        "/docs/methods",
        "/docs/verdicts",
        "/docs/deviations",
        "/docs/bibliography",
        "/docs/api",
        "/docs/performance",
        "/docs/architecture",
        "/CHANGELOG",
    ],
}


def _add_navigation(app: Any, name: str, source: list[str]) -> None:
    """As one more cell of the article."""
    if name != root_doc:
        return
    trees = []
    for caption, pages in _NAVIGATION.items():
        entries = "\n".join(pages)
        trees.append(f"```{{toctree}}\n:hidden:\n:caption: {caption!r}\n{entries}\n```")
    notebook = json.loads(source[0])
    cell = {"cell_type": "markdown", "id": "toc", "metadata": {}, "source": "\n\n".join(trees)}
    source[0] = json.dumps(notebook | {"cells": [*notebook["cells"], cell]})


def _add_index(app: Any, error: Exception | None) -> None:
    """The site opens with a copy of the article, whose addresses start one folder higher."""
    if error is None:
        page = Path(app.outdir, f"{root_doc}.html").read_text("utf-8")
        relative = re.compile(r'\b(href|src|action)="(?![#"]|\w+:)([^"]*)"')
        moved = relative.sub(lambda m: f'{m[1]}="{posixpath.normpath(f"notebooks/{m[2]}")}"', page)
        Path(app.outdir, "index.html").write_text(moved, "utf-8")


def _skip_inherited(app: Any, kind: str, name: str, *details: Any) -> bool | None:
    """scikit-learn adds its routing methods to every estimator."""
    return name.endswith(("_request", "_routing", "_params")) or None


def _plain_aliases(*event: Any) -> tuple[str | None, ...]:
    """Sphinx prints its own wrapper around an alias that stands inside another type."""
    wrapped = re.compile(r"TypeAliasForwardRef\('(\w+)'\)")
    return tuple(text and wrapped.sub(r"\1", text) for text in event[-2:])


def _write_formula(writer: Any, node: nodes.Element) -> None:
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    spaced = re.sub(r"\\(ln|log)(?![a-z])", r"\\operatorname{\1}", node.astext())
    # A browser sets space around a plain bar, as in "a divides b", but ours enclose a value.
    bar = 'stretchy="false">&#x0007C;'
    writer.body.append(
        convert(spaced, display=display).replace(bar, f'lspace="0" rspace="0" {bar}')
    )
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_write_formula, None), (_write_formula, None))
    app.connect("source-read", _add_navigation)
    app.connect("autodoc-skip-member", _skip_inherited)
    app.connect("autodoc-process-signature", _plain_aliases)
    app.connect("build-finished", _add_index)

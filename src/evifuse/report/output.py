"""What a notebook shows. Whatever comes from the data stays text."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True)
class Shown:
    """HTML with a plain-text twin; MathJax is told to keep out.

    ``files`` hold the same content, and the site offers them for download.
    """

    html: str
    text: str
    files: tuple[str, ...] = ()

    def _repr_html_(self) -> tuple[str, dict[str, Any] | None]:
        html = f'<div class="evifuse tex2jax_ignore mathjax_ignore">{self.html}</div>'
        return html, {"files": list(self.files)} if self.files else None

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: Shown) -> Shown:
        return Shown(self.html + other.html, f"{self.text}\n{other.text}", self.files + other.files)


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    file: str

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        return self.png, {"alt": self.alt, "file": self.file}

    def __repr__(self) -> str:
        return self.alt


class Together:
    """Several outputs of one cell."""

    def __init__(self, *parts: object) -> None:
        self.parts = parts

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self.parts)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.parts))


def say(*paragraphs: str) -> Shown:
    """Sentences with computed numbers in them."""
    kept = [paragraph for paragraph in paragraphs if paragraph]
    return Shown("".join(f"<p>{escape(paragraph)}</p>" for paragraph in kept), "\n".join(kept))


def code(text: str) -> Shown:
    return Shown(f'<pre style="white-space: pre-wrap"><code>{escape(text)}</code></pre>', text)


def in_words(items: Iterable[object], nothing: str = "none") -> str:
    """``a, b and c``."""
    *first, last = [str(item) for item in items] or [nothing]
    return f"{', '.join(first)} and {last}" if first else last


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "< 0.001"


def labelled_p(p: float) -> str:
    """Of a p-value that Holm's correction was applied to."""
    return f"Holm's p {'= ' if p >= 0.001 else ''}{p_value(p)}"

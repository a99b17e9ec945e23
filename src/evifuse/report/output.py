"""What a notebook shows. Whatever comes from the data stays text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Shown:
    """HTML with a plain-text twin; MathJax is told to keep out."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return f'<div class="evifuse tex2jax_ignore mathjax_ignore">{self.html}</div>'

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        return self.png, {"alt": self.caption}

    def __repr__(self) -> str:
        return self.caption


def say(*paragraphs: str) -> Shown:
    """Sentences with computed numbers in them."""
    kept = [paragraph for paragraph in paragraphs if paragraph]
    return Shown("".join(f"<p>{escape(paragraph)}</p>" for paragraph in kept), "\n".join(kept))


def in_words(items: Iterable[object], nothing: str = "none") -> str:
    """``a, b and c``."""
    *first, last = [str(item) for item in items] or [nothing]
    return f"{', '.join(first)} and {last}" if first else last


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.0e}"

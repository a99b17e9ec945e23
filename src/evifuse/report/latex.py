"""A table of text as LaTeX that fits the page."""

import re

import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

PREAMBLE = r"\usepackage[T2A,T1]{fontenc} \usepackage{amssymb,booktabs,graphicx}"

_LONG_TEXT = 45  # characters; a column with more is set as a paragraph
_LINES_A_PAGE = 40
# Unlike a float, this may be \input anywhere, and needs no package for its caption.
_CAPTIONED = r"""% Preamble: {preamble}
\noindent\begin{{minipage}}{{\linewidth}}
\expandafter\def\csname @captype\endcsname{{table}}
\caption{{{caption}}}\label{{tab:{label}}}\smallskip
{first}\end{{minipage}}\par
"""
_SHRUNK = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def escaped(text: str) -> str:
    """Cyrillic switches to its own encoding. A character that has no macro shows its number."""
    plain = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    plain = plain.replace("|", r"\textbar{}").replace("\n", " ")
    plain = re.sub(r"(?i)(\{\\cyr\w+\})+", r"{\\fontencoding{T2A}\\selectfont\g<0>}", plain)
    return "{}" + plain if plain.startswith(("[", "*")) else plain  # or `\\` would take it


def captioned(pieces: list[str], caption: str, label: str) -> str:
    """The caption stays on one page with the first piece."""
    first, *rest = pieces
    label = re.sub(r"[^\w-]+", "-", label, flags=re.ASCII)
    top = _CAPTIONED.format(preamble=PREAMBLE, caption=escaped(caption), label=label, first=first)
    return "\\medskip\n".join([top, *rest])


def tabulars(cells: pd.DataFrame, has_index: bool) -> list[str]:
    """Shrunk if too wide. If too long, in several, between which a page may break."""
    labels = [cells.index.get_level_values(i) for i in range(cells.index.nlevels * has_index)]
    values = [[*own, name[-1] if isinstance(name, tuple) else name] for name, own in cells.items()]
    longest = [max(map(len, texts), default=0) for texts in (*labels, *values)]
    usual = "l" * len(labels) + "r" * len(values)
    columns = "".join(
        r"p{0.3\linewidth}" if n > _LONG_TEXT else own
        for n, own in zip(longest, usual, strict=True)
    )
    step = max(_LINES_A_PAGE // -(-max([*longest, 1]) // _LONG_TEXT), 1)
    pieces = []
    for start in range(0, len(cells) or 1, step):
        styler = cells.iloc[start : start + step].style
        # The Styler cuts large tables short unless it is told not to.
        with pd.option_context("styler.render.max_elements", 2**30):
            tabular = (styler if has_index else styler.hide()).to_latex(
                hrules=True,
                multicol_align="c",
                multirow_align="naive",
                column_format=columns,
            )
        pieces.append(f"{_SHRUNK}\n{tabular.rstrip()}}}\\par\n")
    return pieces

"""An executed notebook as one self-contained HTML page."""

import re
from pathlib import Path

from nbconvert import HTMLExporter
from nbconvert.preprocessors import TagRemovePreprocessor

TABLE_STYLE = Path(__file__).with_name("tables.css")

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>evifuse: {title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 54rem; margin: 2rem auto;
  padding: 0 1rem }}
img {{ max-width: 100%; height: auto }}
pre {{ background: #f4f4f4; padding: .6rem }}
table {{ border-collapse: collapse }}
th, td {{ padding: .2rem .7rem; text-align: left }}
{tables}.anchor-link {{ display: none }}
</style></head><body>
{body}
</body></html>
"""


def as_page(notebook: Path) -> str:
    """The text and outputs, without code, scripts or any remote resource.

    Cells with the tag ``not-in-report`` are about our own data, and are left out.
    """
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_output_prompt=True,
        exclude_input_prompt=True,
    )
    exporter.register_preprocessor(TagRemovePreprocessor(remove_cell_tags={"not-in-report"}), True)
    body = exporter.from_filename(str(notebook))[0]
    body = re.sub(r'<a href="(?!#)[^"]*">(.*?)</a>', r"\1", body)  # the other pages are not there
    title = re.search(r"<h1[^>]*>(.*?)<a ", body, re.DOTALL)
    return _PAGE.format(
        title=re.sub("<.*?>", "", title[1]) if title else "report",
        body=body,
        tables=TABLE_STYLE.read_text("utf-8"),
    )

"""An executed notebook as one self-contained HTML page."""

from __future__ import annotations

from pathlib import Path

from nbconvert import HTMLExporter

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>evifuse: which method to use</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 54rem; margin: 2rem auto;
  padding: 0 1rem }}
img {{ max-width: 100%; height: auto }}
.evifuse {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-size: 14px; margin-bottom: 1.5rem }}
th, td {{ padding: .2rem .7rem; text-align: right }}
thead {{ border-bottom: 1px solid #888 }}
tbody tr:nth-child(even) {{ background: #f4f4f4 }}
.anchor-link {{ display: none }}
</style></head><body>
{body}
</body></html>
"""


def as_page(notebook: Path) -> str:
    """The text and outputs, without code, scripts or any remote resource."""
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_output_prompt=True,
        exclude_input_prompt=True,
    )
    return _PAGE.format(body=exporter.from_filename(str(notebook))[0])

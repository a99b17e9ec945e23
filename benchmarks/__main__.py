"""Run the benchmarks, and write their tables into docs/performance.md."""

from __future__ import annotations

import argparse
import importlib
import re
from pathlib import Path

PARTS = ("peers", "network")
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def markdown(rows: list[dict[str, str]]) -> str:
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    for part in parser.parse_args().parts or PARTS:
        if part not in PARTS:
            parser.error(f"unknown part {part!r}")
        table = markdown(importlib.import_module(f"benchmarks.{part}").measure())
        print(table)
        section = rf"(?<=<!-- {part} -->\n).*?(?=<!-- end -->)"
        page = re.sub(section, f"\n{table}\n", PAGE.read_text("utf-8"), count=1, flags=re.DOTALL)
        PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()

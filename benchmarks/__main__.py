"""Run the benchmarks, and write their tables into the docs."""

import argparse
import importlib
import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PARTS = {
    "peers": "performance.md",
    "network": "performance.md",
    "defaults": "performance.md",
    "federated": "performance.md",
    "site_sums": "performance.md",
    "reading": "performance.md",
    "scaling": "performance.md",
    "commands": "performance.md",
    "installed": "performance.md",
    "drift": "running.md",
    "ablation": "methods.md",
}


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
        page = DOCS / PARTS[part]
        text = re.sub(section, f"\n{table}\n", page.read_text("utf-8"), count=1, flags=re.DOTALL)
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()

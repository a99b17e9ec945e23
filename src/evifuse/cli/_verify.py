"""``evifuse verify``."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli._options import command


def register(commands: Any) -> None:
    parser = command(commands, verify)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of a rerun")
    parser.add_argument(
        "--exact", action="store_true", help="allow no tolerance, as on the same machine"
    )


def verify(options: Namespace) -> None:
    """Compare a rerun with the committed results.

    Deterministic results must be equal. Where processors differ, an error rate may differ by
    0.05 and an accuracy by 2 points.
    """
    from evifuse.execution.verify import verify

    found = verify(options.folder, exact=options.exact)
    differing = {name: problem for name, problem in found.items() if problem}
    for name, problem in differing.items():
        print(f"{name}: {problem}")
    print(f"{len(found) - len(differing)} of {len(found)} tables agree with the committed results.")
    if differing:
        sys.exit(1)

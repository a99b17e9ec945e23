"""``evifuse verify``."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli._console import agreement, emit
from evifuse.cli._options import command


def register(commands: Any) -> None:
    parser = command(commands, verify)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the --out of a rerun")
    parser.add_argument(
        "--exact", action="store_true", help="allow no tolerance, as on the same machine"
    )


def verify(options: Namespace) -> None:
    """Compare a rerun with the committed results.

    Labels, verdicts and most numbers must be equal. A result that a processor's rounding moves
    has a tolerance, measured for its own table.
    """
    from evifuse.compendium import STUDIES
    from evifuse.running.verify import verify

    differences = verify(options.folder, STUDIES, exact=options.exact)
    emit("\n".join(agreement(differences, "the committed results", exact=options.exact)) + "\n")
    if any(differences.values()):
        sys.exit(1)

"""``evifuse reproduce``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli._console import agreement, progress_display, tell
from evifuse.cli._options import add_run_options, command, run_parameters, workers


def register(commands: Any) -> None:
    parser = command(commands, reproduce)
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="such as dispersed/table_3, a folder such as credal, or a path (default: all)",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a folder in runs/")
    add_run_options(parser)


def reproduce(options: Namespace) -> None:
    """Run the notebooks with papermill.

    Only a complete run with default parameters replaces notebooks/, results/ and figures/.
    """
    from evifuse.compendium import STUDIES
    from evifuse.running.reproduce import reproduce
    from evifuse.workspace import COMPENDIUM

    with progress_display() as observe:
        finished = reproduce(
            STUDIES,
            options.notebooks,
            run_parameters(options),
            out=options.out,
            observe=observe,
            **workers(options),
        )
    tell(*finished.notes, f"Notebooks, results and figures are in {finished.folder}")
    if finished.differences is not None:
        replaced = finished.folder == COMPENDIUM
        others = "the results that they replace" if replaced else "the committed results"
        tell(*agreement(finished.differences, others))

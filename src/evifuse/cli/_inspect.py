"""``evifuse inspect``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._console import emit


def register(commands: Any) -> None:
    parser = _options.command(commands, inspect)
    parser.add_argument("file", type=Path, metavar="FILE")


def inspect(options: Namespace) -> None:
    """Say in plain words what a score file, or a file of `evifuse federate`, holds."""
    from evifuse.federated.contents import contents

    emit("\n\n".join(contents(options.file)) + "\n")

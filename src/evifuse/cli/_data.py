"""``evifuse data list`` and ``evifuse data add``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli._console import emit, tell
from evifuse.cli._options import add_reading_options, command, reading_options


def register(commands: Any) -> None:
    group = commands.add_parser("data", help="List the data sets, or add your own.")
    actions = group.add_subparsers(required=True, metavar="ACTION")
    command(actions, list_datasets, "list")
    parser = command(actions, add)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--name", help="default: the file's name")
    parser.add_argument("--replace", action="store_true", help="replace your data set of that name")
    add_reading_options(parser, target_required=True)


def list_datasets(options: Namespace) -> None:
    """List the data sets, with their credits."""
    from evifuse.datasets import Manifest, catalogue
    from evifuse.errors import InputError

    for name, path in sorted(catalogue().items()):
        try:
            manifest = Manifest.read(path)
        except InputError as error:
            emit(f"{name:<15} unreadable: {error}\n")
            continue
        size = sum(column.role == "feature" for column in manifest.columns)
        download = " (downloaded on first use)" if any(f.url for f in manifest.files) else ""
        about = ". ".join(filter(None, (manifest.title, manifest.credit))) or path
        emit(f"{name:<15} {size:>3} attributes  {about}{download}\n")


def add(options: Namespace) -> None:
    """Add a file as a data set, with a manifest that you can edit."""
    from evifuse.datasets import add_dataset

    data, manifest = add_dataset(
        options.file,
        options.target,
        name=options.name,
        replace=options.replace,
        **reading_options(options),
    )
    tell(*data.report())
    emit(f"Added {data.name}. To change how it is read, edit {manifest}\n")

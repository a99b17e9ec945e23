"""``evifuse federate``: one model from three rounds of files."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evifuse.cli import _options
from evifuse.cli._console import emit, tell
from evifuse.errors import InputError, listing

if TYPE_CHECKING:
    from evifuse.federated.files import File, Key
    from evifuse.federated.site import SiteTable

_LITTLE_WEIGHT = 0.1
_STEPS = """Build one model from several sites' tables, with no row leaving its site.

Each site runs `describe`, and the coordinator `plan`. Each site runs `sum`, and the coordinator
`plan` again. Each site runs `sum` again, and the coordinator `fit`. Each site may then
`adapt` the model to its own table.
"""


def register(commands: Any) -> None:
    parser = commands.add_parser("federate", help=_STEPS.split("\n")[0], description=_STEPS)
    steps = parser.add_subparsers(required=True, metavar="STEP")

    def step(run: Callable[[Namespace], None], name: str = "", **files: str) -> ArgumentParser:
        own = _options.command(steps, run, name)
        for option, meaning in files.items():
            own.add_argument(f"--{option}", type=Path, required=True, metavar="FILE", help=meaning)
        return own

    key = "the key file that `describe` made"
    own = step(describe, key="the key file to make; it stays here", out="the description")
    own.add_argument("table", metavar="TABLE", help=_options.SOURCE)
    own.add_argument("--name", help="of the site (default: that of the table's file)")
    _options.add_reading_options(own)
    own = step(plan, out="the next plan")
    own.add_argument("files", nargs="+", type=Path, metavar="FILE", help="one from each site")
    own.add_argument("--plan", type=Path, metavar="FILE", help="the plan that these sums answer")
    _options.add_accept_option(own)
    own = step(answer, "sum", plan="from the coordinator", key=key, out="the masked sums")
    own.add_argument("table", metavar="TABLE", help="the table that was described")
    own = step(fit, plan="the plan that these sums answer", out="the model")
    own.add_argument("files", nargs="+", type=Path, metavar="SUMS", help="one from each site")
    own = step(adapt, model="from the coordinator", key=key, out="the site's own model")
    own.add_argument("table", metavar="TABLE", help="the site's table")


def describe(options: Namespace) -> None:
    """At each site: describe its table, and make its key file."""
    from evifuse.federated.files import Key

    _check_output(options.out, [options.key], options.table)
    reading = _options.reading_options(options)
    key = Key.read(options.key) if options.key.exists() else None
    table = _site_table(options.table, options.target, reading)
    name = options.name or table.data.name
    description, key = table.describe(name, options.target or table.data.y.name, reading, key)
    tell(f"{name}: {'; '.join(table.data.report())}")
    _write(description, options.out, key, options.key)
    tell(
        f"Wrote {options.out}, and the key file {options.key}, which must stay here.",
        f"To see what the description tells: evifuse inspect {_quoted(options.out)}",
        "Next, send it to the coordinator, who runs:",
        "  evifuse federate plan DESCRIPTION… --out PLAN",
    )


def plan(options: Namespace) -> None:
    """At the coordinator: make the next plan, from the descriptions or from the first sums."""
    from evifuse.federated.coordinator import first_plan, second_plan
    from evifuse.federated.files import Description, File, MaskedSums, Plan

    _check_output(options.out, [*options.files, options.plan])
    if options.plan is None:
        if isinstance(File.read(options.files[0]), MaskedSums):
            raise InputError("these are sums; name the plan that they answer with --plan")
        descriptions = list(map(Description.read, options.files))
        made, alignment = first_plan(descriptions, options.accept or ())
        emit("".join(f"{line}\n" for line in alignment))
    else:
        made = second_plan(map(MaskedSums.read, options.files), Plan.read(options.plan))
    _write(made, options.out)
    tell(
        f"Wrote {options.out}, the plan for round {made.round} of 3.",
        f"Next, send it to {listing(site.name for site in made.agreement.sites)}. Each site runs:",
        f"  evifuse federate sum TABLE --plan {_quoted(options.out.name)} --key KEY --out SUMS",
    )


def answer(options: Namespace) -> None:
    """At each site: answer a plan with masked sums over the table's rows."""
    from evifuse.federated.files import Key, Plan

    _check_output(options.out, [options.key, options.plan], options.table)
    asked, key = Plan.read(options.plan), Key.read(options.key)
    sums, key = _site_table(options.table, key.target, key.reading).answer(asked, key)
    _write(sums, options.out, key, options.key)
    command, result = ("plan", "PLAN2") if asked.round == 2 else ("fit", "MODEL")
    tell(
        f"Wrote {options.out}, the masked sums of {key.name!r} for round {asked.round} of 3.",
        "Next, send it to the coordinator, who runs:",
        f"  evifuse federate {command} SUMS… --plan {_quoted(options.plan.name)} --out {result}",
    )


def fit(options: Namespace) -> None:
    """At the coordinator: fit the model from the second sums."""
    from evifuse.federated import coordinator
    from evifuse.federated.files import MaskedSums, Plan

    _check_output(options.out, [*options.files, options.plan])
    model = coordinator.fit(map(MaskedSums.read, options.files), Plan.read(options.plan))
    _write(model, options.out)
    tell(
        f"Wrote {options.out}. Delete the sums now: their totals tell much more than the model.",
        "Next, send the model to each site, which runs:",
        f"  evifuse federate adapt TABLE --model {_quoted(options.out.name)} --key KEY --out OWN",
    )


def adapt(options: Namespace) -> None:
    """At a site: fit the model to its own table. The result holds rows, and stays there."""
    from evifuse.federated.files import Key, Model
    from evifuse.federated.querying import estimator_of
    from evifuse.workspace import PRIVATE, write_atomically

    _check_output(options.out, [options.key, options.model], options.table)
    joint, key = Model.read(options.model), Key.read(options.key)
    model = _site_table(options.table, key.target, key.reading).adapt(joint, key)
    adaptation = estimator_of(model).adaptation_
    assert adaptation is not None
    write_atomically(options.out, model.to_bytes(), mode=PRIVATE)
    share = float(adaptation.weights[0] / (adaptation.weights.sum() or 1))
    tell(
        f"Wrote {options.out}. It holds the rows of {key.name!r}, and must stay here.",
        f"The joint model has {share:.0%} of the weight in it, and the site's own model the rest."
        + " So little is unusual: check the table's units and labels." * (share < _LITTLE_WEIGHT),
        "Next, to classify new objects:",
        f"  evifuse predict QUERY --model {_quoted(options.out)}",
    )


def _site_table(source: str, target: str | None, reading: dict[str, Any]) -> SiteTable:
    from evifuse.datasets import open_sources
    from evifuse.federated.site import SiteTable

    return SiteTable.of(*open_sources([source], target, reading))


def _check_output(out: Path, others: Sequence[Path | None], table: str | None = None) -> None:
    """No output replaces an input, nor any key file, without which an exchange cannot go on."""
    from evifuse.datasets import input_files
    from evifuse.federated.files import Key

    for path in filter(None, [*others, *input_files([table] if table else [])]):
        if path.resolve() == out.resolve() or (
            path.exists() and out.exists() and out.samefile(path)
        ):
            raise InputError(f"writing {out} would overwrite {path}; choose another --out")
    key = None
    with suppress(InputError):
        key = Key.read(out) if out.is_file() else None
    if key is not None:
        raise InputError(f"{out} is the key file of {key.name!r}; choose another --out")


def _write(file: File, out: Path, key: Key | None = None, key_path: Path | None = None) -> None:
    """The key first, so that nothing can leave a site that its key does not know of."""
    from evifuse.workspace import PRIVATE, require_writable, write_atomically

    if out.is_dir():
        raise InputError(f"{out} is a folder; give --out the name of a file")
    if key is not None and key_path is not None:
        require_writable(out.parent)
        write_atomically(key_path, key.to_bytes(), mode=PRIVATE)
    write_atomically(out, file.to_bytes())


def _quoted(path: Path | str) -> str:
    return shlex.quote(str(path))

"""The two experiments: local tables, and few labels."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Integral, Real
from typing import Any, get_args

import pandas as pd

from evifuse.datasets import Dataset, open_sources, require_classes, suite, with_sites
from evifuse.datasets.corruption import Corruption
from evifuse.datasets.layouts import LAYOUTS, USUAL_LAYOUTS
from evifuse.errors import InputError, unknown
from evifuse.evaluation._result import Result
from evifuse.evaluation.label_rivals import CLASSIFIERS, USUAL_CLASSIFIERS
from evifuse.evaluation.methods import FUSIONS, USUAL_K, Method, resolve_methods
from evifuse.evaluation.pooling import Pooled
from evifuse.evaluation.repetitions import (
    SITES,
    TRAIN_SHARE,
    WHOLE,
    LabelsRepetition,
    Repetition,
    TablesRepetition,
    scored,
)
from evifuse.evaluation.table_rivals import (
    ON_LOCAL_MODELS,
    SITE_METHODS,
    TABLE_RIVALS,
    USUAL_METHODS,
)
from evifuse.evaluation.wording import words
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for

_USUAL_DAMAGE = 0.3


def benchmark(
    datasets: Any = None,
    methods: Any = None,
    *,
    target: Hashable = None,
    site: Hashable = None,
    layouts: str | Sequence[str] | None = None,
    n_tables: int | Sequence[int] = 5,
    repeats: int = 3,
    seed: int = 0,
    k: int = USUAL_K,
    reading: Mapping[str, Any] | None = None,
    max_rows: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Result:
    """Cut each data set into local tables, fit each method on them, and test it on 30% of the rows.

    Rows that share an identifier stay on one side of the split. All methods get the same splits.

    Parameters
    ----------
    datasets : list, or dict from a label to a data set
        Each is a name in the catalogue, a path or a data frame. By default, the 20 evaluation
        data sets or, with ``site="site"``, the ten that have real sites.
    methods : list, or dict from a label to a method
        Each is a built-in name, ``FILE.py:NAME``, a function of profiles, a classifier of
        profiles, or any object with ``fit_tables``, ``predict_proba`` and ``classes_``. The
        first is the one that the others are compared with. By default, ours, the sum rule and
        the rivals.
    target : column name
        The class column of the frames and files.
    site : column name, optional
        Its values are the tables, and each is tested on its own rows. A method that has
        ``adapt(table, target)`` is adapted to each site first.
    layouts : list of {"paper", "apart", "overlap", "skewed", "shifted", "overlap_20", "skewed_20"}
        How the rows and columns are cut. By default the first four, or none beside a ``site``.
        Only in "paper" do the tables have the same rows, so a classifier of profiles runs there
        alone, and a method that pools rows everywhere else.
    n_tables : int or list of int
        Several take turns. A layout that ends in "_20" always has 20.
    repeats : int
        The number of repetitions.
    seed : int
    k : int
        The neighbours behind the profiles.
    reading : dict, optional
        Options of :func:`~evifuse.datasets.read_table`, such as ``{"identifier": ["ward_no"]}``.
    max_rows : int, optional
        A larger data set is sampled down to this.
    jobs : int, optional
        Worker processes. By default one a core, unless the work is done before they could start.
    scheduler : str, optional
        The address of a Dask cluster to use instead.

    Returns
    -------
    Result
    """
    usual = USUAL_METHODS if site is None else SITE_METHODS
    resolved = resolve_methods(usual if methods is None else methods, FUSIONS | TABLE_RIVALS)
    own = [] if site is None else [SITES]
    cuts = dict.fromkeys([*own, *_several(layouts or own or USUAL_LAYOUTS)])
    for layout in cuts.keys() - {*LAYOUTS, *own}:
        raise unknown("layout", layout, LAYOUTS)
    suited = {label: _suited_layouts(method, list(cuts)) for label, method in resolved.items()}
    sizes = _several(n_tables)
    _check_counts(repeats=[repeats], n_tables=sizes, k=[k])
    fits = [
        (
            {"dataset": data.name, "layout": layout, "method": label, "draw": number},
            TablesRepetition(data, layout, number, seed, sizes[number % len(sizes)]),
        )
        for data in _load(datasets, target, site, reading, max_rows, seed)
        for layout in cuts
        for label in resolved
        if layout in suited[label]
        for number in range(repeats)
    ]
    return _run(fits, resolved, k, Runner.of(jobs, scheduler), 1 - TRAIN_SHARE)


def few_labels(
    datasets: Any = None,
    methods: Any = None,
    *,
    target: Hashable = None,
    labelled: float = 0.1,
    corruption: str | Sequence[str] | Mapping[str, float] | None = None,
    repeats: int = 3,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
    max_rows: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Result:
    """Fit each classifier on a few labelled rows of each data set, and test it on the others.

    Parameters
    ----------
    datasets, target, repeats, seed, reading, max_rows, jobs, scheduler
        As for :func:`benchmark`.
    methods : list, or dict from a label to a method
        Each is a built-in name, ``FILE.py:NAME`` or a classifier. If its ``fit`` takes
        ``X_unlabelled``, it gets the test rows there. Without ``predict_proba`` it has no log
        loss. By default ``CredalFusion()``, its own classifier and the rivals.
    labelled : float
        The share of the rows that have a label.
    corruption : name, list of names, or dict from a name to the share that it damages
        Of "none", "missing", "attribute_noise" and "label_noise". A name alone damages 30%.

    Returns
    -------
    Result
    """
    given = USUAL_CLASSIFIERS if methods is None else methods
    resolved = resolve_methods(given, CLASSIFIERS, are_classifiers=True)
    levels: Any = corruption or "none"
    if not isinstance(levels, Mapping):
        levels = dict.fromkeys(_several(levels), _USUAL_DAMAGE)
    for kind in levels.keys() - set(get_args(Corruption)):
        raise unknown("corruption", kind, get_args(Corruption))
    if not (isinstance(labelled, Real) and 0 < labelled < 1):
        raise InputError(f"labelled is a share between 0 and 1, not {labelled!r}")
    _check_counts(repeats=[repeats])
    fits = [
        (
            {"dataset": data.name, "layout": WHOLE, "corruption": kind, "draw": n, "method": label},
            LabelsRepetition(data, kind, level * (kind != "none"), n, seed, labelled),
        )
        for data in _load(datasets, target, None, reading, max_rows, seed)
        for kind, level in levels.items()
        for n in range(repeats)
        for label in resolved
    ]
    return _run(fits, resolved, USUAL_K, Runner.of(jobs, scheduler), 1 - labelled)


def _several(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | Real) else list(value)


def _check_counts(**counts: Sequence[Any]) -> None:
    for name, values in counts.items():
        if not (values and all(isinstance(value, Integral) and int(value) > 0 for value in values)):
            raise InputError(f"{name} is a whole number from 1 on, not {values}")


def _suited_layouts(method: Method, layouts: list[str]) -> list[str]:
    if method.needs_linked_rows:
        if "paper" not in layouts:
            method.refuse_separate_tables()
        return ["paper"]
    if not isinstance(method.thing, Pooled):
        return layouts
    if layouts == ["paper"]:
        raise InputError(f"method {method.label!r} has nothing to pool in the layout 'paper'")
    return [layout for layout in layouts if layout != "paper"]


def _load(
    datasets: Any, target: Any, site: Any, reading: Any, max_rows: int | None, seed: int
) -> list[Dataset]:
    if datasets is None:
        datasets = list(suite("evaluation" if site is None else "sites/evaluation").values())
    sources = datasets if isinstance(datasets, Mapping | list | tuple) else [datasets]
    if not sources:
        raise InputError("there is no data set to run on")
    loaded = []
    for data in open_sources(sources, target, reading or {}):
        require_classes(data)
        data = replace(data, sites=None) if site is None else with_sites(data, site)
        loaded.append(data.at_most(max_rows or len(data.y), rng_for("sample", seed, data.name)))
    return loaded


def _run(
    fits: Sequence[tuple[dict[str, Any], Repetition]],
    methods: dict[str, Method],
    k: int,
    runner: Runner,
    test_share: float,
) -> Result:
    batches: dict[object, list[int]] = defaultdict(list)
    for i, (key, _) in enumerate(fits):
        method = methods[key["method"]]
        shares = not method.is_own and method.spec in ON_LOCAL_MODELS
        batches[tuple((key | {"method": None}).values()) if shares else i].append(i)
    tasks = [
        {
            "methods": [methods[fits[i][0]["method"]] for i in own],
            "repetition": fits[own[0]][1],
            "k": k,
        }
        for own in batches.values()
    ]
    found = runner.map(scored, tasks, "fits", lambda task: task["repetition"].data.X.size)
    by_fit = dict(zip(chain(*batches.values()), chain(*found), strict=True))
    results = [by_fit[i] for i in range(len(fits))]
    whole, by_site = [], []
    for (key, _), (first, *rest) in zip(fits, results, strict=True):
        whole.append(key | first)
        by_site += [key | row for row in rest]
    scores, sites = (
        pd.DataFrame(whole),
        pd.DataFrame(by_site).drop(columns="bands", errors="ignore"),
    )
    own = words.without(
        [label for label, method in methods.items() if method.spec != label or method.is_own]
    )
    bands = scores.pop("bands") if "bands" in scores else None
    datasets = {repetition.data.name: repetition.data for _, repetition in fits}.values()
    n_people = sum(len(data.y if data.groups is None else set(data.groups)) for data in datasets)
    control = next(iter(methods))
    return Result(scores, control, test_share, own, sites if by_site else None, bands, n_people)

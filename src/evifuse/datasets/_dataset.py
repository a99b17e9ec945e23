"""A loaded data set, and its splits."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evifuse.arrays import Indices
from evifuse.datasets._manifest import Manifest, Split
from evifuse.errors import InputError, listing
from evifuse.reading import Column
from evifuse.tabular import Table


@dataclass(frozen=True)
class Dataset:
    """A data set, as :func:`load_dataset` gives it.

    Attributes
    ----------
    X : DataFrame
        The typed attributes, without identifiers.
    y : Series
    ids : DataFrame or None
        The identifier columns.
    is_test, sites : Series or None
        A fixed split, and who collected each row.
    unlabelled : DataFrame or None
        The rows without a class, indexed by their site.
    manifest : Manifest or None
        How its files were read.
    notes : tuple of str
        What was inferred or set aside in reading them.

    Examples
    --------
    >>> from evifuse.datasets import load_dataset
    >>> load_dataset("iris").X.shape
    (150, 4)
    """

    name: str
    X: pd.DataFrame
    y: pd.Series
    ids: pd.DataFrame | None = None
    is_test: pd.Series | None = None
    sites: pd.Series | None = None
    splitting: Split = field(default_factory=Split)
    title: str = ""
    credit: str = ""
    manifest: Manifest | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    unlabelled: pd.DataFrame | None = None

    @classmethod
    def assemble(cls, name: str, manifest: Manifest, frames: list[pd.DataFrame]) -> Dataset:
        """Join the typed tables of a manifest's files, and check the class column."""
        frame = pd.concat(frames, ignore_index=True)
        for column in frames[0].select_dtypes("category") if frames[1:] else ():
            if not isinstance(frame[column].dtype, pd.CategoricalDtype):  # the files' levels differ
                frame[column] = frame[column].astype("category")
        files = pd.DataFrame([file.model_dump() for file in manifest.files])
        origin = files.loc[files.index.repeat([len(part) for part in frames])].set_index(
            frame.index
        )

        def with_role(role: str) -> list[str]:
            return [c.label for c in manifest.columns if c.role == role]

        if len(with_role("target")) != 1 or not with_role("feature"):
            raise InputError("it needs one class column (role: target) and at least one attribute")
        y = frame[with_role("target")[0]].astype("str")
        if y.isna().all():
            raise InputError(f"the class column {y.name!r} is empty")
        whole = cls(
            name,
            frame[with_role("feature")],
            y,
            frame[with_role("id")] if with_role("id") else None,
            origin["part"] == "test" if (files["part"] == "test").any() else None,
            origin["site"] if files["site"].notna().all() else None,
            manifest.split,
            manifest.title or name,
            manifest.credit,
            manifest,
            (f"rows without a class: {y.isna().sum()}",) if y.isna().any() else (),
        )
        if y.isna().any():
            sites = pd.Series(name, y.index) if whole.sites is None else whole.sites
            whole = replace(whole, unlabelled=whole.X.set_axis(sites)[y.isna().to_numpy()])
        return whole.take(np.flatnonzero(y.notna()))

    @property
    def columns(self) -> list[Column]:
        """All the columns of its files."""
        return self.manifest.columns if self.manifest else []

    @cached_property
    def table(self) -> Table:
        return Table.of(self.X)

    @cached_property
    def classes(self) -> NDArray[Any]:
        return np.unique(self.y.to_numpy(object))

    @cached_property
    def labels(self) -> Indices:
        """Each row's index into ``classes``."""
        return pd.Index(self.classes).get_indexer(self.y)

    def report(self) -> list[str]:
        """What was read, in a few phrases.

        Returns
        -------
        list of str
        """
        sizes = [f"{label} ({size})" for label, size in self.y.value_counts().items()]
        return [*self.notes, f"class {self.y.name!r}: {listing(sizes, 10)}"]

    def take(self, rows: Indices) -> Dataset:
        """The given rows, numbered anew.

        Parameters
        ----------
        rows : array of positions

        Returns
        -------
        Dataset
        """
        parts = {name: getattr(self, name) for name in ("X", "y", "ids", "is_test", "sites")}
        return replace(
            self,
            **{k: v.iloc[rows].reset_index(drop=True) for k, v in parts.items() if v is not None},
        )

    def at_most(self, n_rows: int, rng: np.random.Generator) -> Dataset:
        """A stratified sample, if there are more rows than that.

        Parameters
        ----------
        n_rows : int
        rng : Generator

        Returns
        -------
        Dataset
        """
        if len(self.y) <= n_rows:
            return self
        return self.take(draw_split(self.labels, n_rows, rng)[0])

    def split(self, rng: np.random.Generator) -> tuple[Indices, Indices]:
        """Training rows and test rows, as the manifest prescribes.

        Parameters
        ----------
        rng : Generator

        Returns
        -------
        two arrays of positions
        """
        if self.is_test is not None:
            return np.flatnonzero(~self.is_test), np.flatnonzero(self.is_test)
        n_test = max(round(self.splitting.test_share * len(self.y)), 1)
        strata = self.labels * self.splitting.stratified
        return draw_split(strata, len(self.y) - n_test, rng)

    def local_tables(self, *, unlabelled: bool = False) -> dict[str, pd.DataFrame]:
        """One table with its class column for each site; one in all without sites.

        With ``unlabelled``, each ends with its rows that have no class.

        Parameters
        ----------
        unlabelled : bool

        Returns
        -------
        dict from a name to a DataFrame
        """
        frame = pd.concat([self.X, self.y], axis=1)
        tables = {self.name: frame}
        if self.sites is not None:
            tables = {str(site): rows for site, rows in frame.groupby(self.sites, sort=False)}
        if not unlabelled or (rest := self.unlabelled) is None:
            return tables
        return {
            site: pd.concat(
                [rows, rest if self.sites is None else rest[rest.index == site]], ignore_index=True
            )
            for site, rows in tables.items()
        }


def draw_split(strata: Indices, n_first: int, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Split rows so that each stratum keeps its share, and has a row in the first part.

    Unlike scikit-learn's stratified splits, this accepts a class of one.
    """
    position = np.empty(len(strata))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        place = rng.permutation(len(members))
        position[members] = np.where(place == 0, -1, (place + 0.5) / len(members))
    order = np.lexsort((rng.random(len(strata)), position))
    return np.sort(order[:n_first]), np.sort(order[n_first:])

"""A loaded data set, and its splits."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evifuse.arrays import Indices
from evifuse.datasets._manifest import Manifest, Split
from evifuse.datasets._splits import linked_rows, sample_rows, split_rows
from evifuse.datasets._visits import visits_column
from evifuse.errors import InputError, listing
from evifuse.local import with_people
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
    is_bundled : bool
        Whether it comes with evifuse under this name.
    ignored : DataFrame or None
        The columns that were left out. No method sees them, but one may name the people.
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
    is_bundled: bool = False
    ignored: pd.DataFrame | None = None

    @classmethod
    def assemble(
        cls,
        name: str,
        manifest: Manifest,
        frames: list[pd.DataFrame],
        ignored: pd.DataFrame | None = None,
    ) -> Dataset:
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
        sites = origin["site"] if files["site"].notna().all() else None
        if with_role("site"):
            sites = frame[with_role("site")[0]].astype("str")
            if len(with_role("site")) > 1 or sites.isna().any():
                raise InputError("one column may have the role `site`, with a value in every row")
        whole = cls(
            name,
            frame[with_role("feature")],
            frame[with_role("target")[0]].astype("str"),
            frame[with_role("id")] if with_role("id") else None,
            origin["part"] == "test" if (files["part"] == "test").any() else None,
            sites,
            manifest.split,
            manifest.title or name,
            manifest.credit,
            manifest,
            ignored=ignored,
        )
        return whole.labelled()

    def labelled(self) -> Dataset:
        """With the rows that have no class moved to ``unlabelled``."""
        absent = self.y.isna().to_numpy()
        if absent.all():
            raise InputError(f"the class column {self.y.name!r} is empty")
        if not absent.any():
            return self
        sites = pd.Series(self.name, self.y.index) if self.sites is None else self.sites
        notes = (*self.notes, f"rows without a class: {absent.sum()}")
        apart = replace(self, unlabelled=self.X.set_axis(sites)[absent], notes=notes)
        return apart.take(np.flatnonzero(~absent))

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

    @cached_property
    def groups(self) -> Indices | None:
        """Each row's person, by ``ids`` or else ``visits``; None if no one has two rows."""
        if self.visits is None:
            return self._identified
        return pd.factorize(with_people(self.table, self.visits).groups)[0]

    @cached_property
    def visits(self) -> pd.Series | None:
        """If no identifier repeats, a column whose equal rows are near-duplicates in the others.

        It is an attribute, and stays one, or is ``ignored``. A bundled data set has none: its
        manifest names its identifiers.
        """
        if self.is_bundled or self._identified is not None:
            return None
        return visits_column(self.X, self.table, self.ignored, len(self.classes))

    @cached_property
    def _identified(self) -> Indices | None:
        return None if self.ids is None else linked_rows(self.ids)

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
        names = ("X", "y", "ids", "ignored", "is_test", "sites")
        parts = {name: getattr(self, name) for name in names}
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
        return self.take(sample_rows(self.labels, n_rows, rng))

    def split(
        self, rng: np.random.Generator, train_share: float | None = None, *, by_row: bool = False
    ) -> tuple[Indices, Indices]:
        """Training rows and test rows. The rows of one of the ``groups`` stay on one side.

        Parameters
        ----------
        rng : Generator
        train_share : float, optional
            Of each class, at each site. Without it, the split is the one that the manifest
            prescribes.
        by_row : bool
            Ignore the groups, as both papers do.

        Returns
        -------
        two arrays of positions
        """
        strata = self.labels
        if train_share is None:
            if self.is_test is not None:
                return np.flatnonzero(~self.is_test), np.flatnonzero(self.is_test)
            train_share, strata = 1 - self.splitting.test_share, strata * self.splitting.stratified
        elif self.sites is not None:
            strata = strata + len(self.classes) * pd.factorize(self.sites)[0]
        return split_rows(strata, train_share, rng, None if by_row else self.groups)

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

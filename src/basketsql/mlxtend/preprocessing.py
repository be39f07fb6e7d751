"""`mlxtend.preprocessing.TransactionEncoder`, without scikit-learn."""

from collections.abc import Collection, Hashable, Iterable
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import Any, Self

import numpy as np
import pandas as pd

from basketsql.errors import UsageError
from basketsql.mlxtend.arrays import Array, objects
from basketsql.mlxtend.exceptions import ArgumentError, MissingError, NotFittedError

Transactions = Iterable[Iterable[Hashable]]
OUTPUTS = ("default", "pandas", "polars")


class TransactionEncoder:
    """Turns lists of items into a one-hot array, and back. After `fit`, `columns_` lists the items in order."""

    columns_: list[Hashable]
    columns_mapping_: dict[Hashable, int]
    _output = "default"

    def fit(self, X: Transactions) -> Self:
        self.columns_ = _in_order(set(chain.from_iterable(X)))
        self.columns_mapping_ = {item: position for position, item in enumerate(self.columns_)}
        return self

    def transform(self, X: Transactions, sparse: bool = False) -> Any:
        """A boolean array with a row for each transaction; with `sparse`, a SciPy CSR matrix."""
        self._check_fitted()
        try:
            baskets = [{self.columns_mapping_[item] for item in basket} for basket in X]
        except KeyError as error:
            raise MissingError(f"The item {error} was not among those given to `fit`.") from error
        rows = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
        columns = np.fromiter(chain.from_iterable(baskets), np.int64)
        shape = (len(baskets), len(self.columns_))
        if sparse:
            if self._output != "default":
                raise UsageError(f"sparse=True does not go with set_output(transform={self._output!r}).")
            return _needed("scipy.sparse").csr_matrix((np.ones(len(rows), bool), (rows, columns)), shape=shape)
        array = np.zeros(shape, bool)
        array[rows, columns] = True
        if self._output == "pandas":
            index = X.index if isinstance(X, pd.Series) else None
            return pd.DataFrame(array, index=index, columns=self.get_feature_names_out(), copy=False)
        if self._output == "polars":
            return _needed("polars").DataFrame(array, schema=self.columns_, orient="row")
        return array

    def fit_transform(self, X: Transactions, sparse: bool = False) -> Any:
        baskets = X if isinstance(X, Collection) else [list(basket) for basket in X]
        return self.fit(baskets).transform(baskets, sparse=sparse)

    def inverse_transform(self, array: Any) -> list[list[Hashable]]:
        """The items of each row of an array, a sparse matrix or a frame."""
        names = self.get_feature_names_out()
        if hasattr(array, "tocsr"):
            return [names[columns].tolist() for columns in (array != 0).tolil().rows]
        return [names[np.flatnonzero(row)].tolist() for row in np.asarray(array)]

    def get_feature_names_out(self) -> Array:
        self._check_fitted()
        return objects(self.columns_)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` return a "pandas" or "polars" frame, or by "default" an array."""
        if transform is not None and transform not in OUTPUTS:
            raise UsageError(f"`transform` is one of {', '.join(OUTPUTS)}; not {transform!r}.")
        self._output = transform or self._output
        return self

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """There are none; scikit-learn's `clone` asks."""
        return {}

    def set_params(self, **params: object) -> Self:
        for name in params:
            raise UsageError(f"TransactionEncoder has no parameter {name!r}.")
        return self

    def __repr__(self) -> str:
        return "TransactionEncoder()"

    def _check_fitted(self) -> None:
        if not hasattr(self, "columns_"):
            raise NotFittedError("This TransactionEncoder is not fitted yet. Call `fit` first.")


def _in_order(items: set[Any]) -> list[Hashable]:
    for item in items:
        if pd.isna(item) is True:
            raise ArgumentError(f"A transaction holds {item!r}, which is no item. Drop the empty cells first.")
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=lambda item: (type(item).__name__, repr(item)))


def _needed(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UsageError(f"This output needs another package: pip install {module.split('.')[0]}") from error

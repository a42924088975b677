"""Reads and writes Parquet for the command, a block of rows at a time."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rbfnet import _core
from rbfnet._cells import series_cells


class Block(NamedTuple):
    table: _core.Table
    rows: NDArray[np.int64]
    """Their numbers in the file, from 1."""
    done: float
    """The share of the file that ends with this block."""
    notes: list[str]


def _why_left_out(field: pa.Field) -> str:
    if re.fullmatch(r"__index_level_\d+__", field.name):  # As pandas names one that has no name.
        return "as a row index"
    if pa.types.is_nested(kind := getattr(field.type, "storage_type", field.type)):
        return "since its cells are lists or records"
    return "since its cells are raw bytes" if "binary" in str(kind) else ""


def _filled_rows(columns: list[pa.ChunkedArray], count: int) -> NDArray[np.int64]:
    if not all(column.null_count for column in columns):
        return np.arange(count)
    return np.flatnonzero(np.any([column.is_valid() for column in columns], axis=0))


def _label_array(labels: list[str]) -> pa.Array:
    """Classes in the type that a reader of CSV would give them."""
    if all(label.lower() in ("true", "false") for label in labels):
        return pa.array(labels).cast(pa.bool_())
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels)
    return pa.array(labels).cast(pa.int64() if whole else pa.string())


class Parquet:
    """One run of the command. Columns that it copies from file to file keep their types."""

    def __init__(self) -> None:
        self._kept_types: dict[str, pa.DataType] = {}
        self._written = io.BytesIO()
        self._writer: pq.ParquetWriter | None = None

    def read(
        self, path: Path, verbatim: list[str], keep_empty: bool, cells: int
    ) -> Iterator[Block]:
        """Yield blocks of about so many cells, with the ``verbatim`` columns as text."""
        try:
            with path.open("rb") as stream:
                # Without a buffer's size Arrow reads a whole row group, which may be the file.
                file = pq.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
                yield from self._blocks(file, path, verbatim, keep_empty, cells)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise ValueError(f"cannot read {path} as Parquet: {error}") from error

    def _blocks(
        self, file: pq.ParquetFile, path: Path, verbatim: list[str], keep_empty: bool, cells: int
    ) -> Iterator[Block]:
        schema, total = file.schema_arrow, file.metadata.num_rows
        reasons = [(field.name, _why_left_out(field)) for field in schema]
        notes = [f"{path}: left out column {name!r}, {why}" for name, why in reasons if why]
        usable = [name for name, why in reasons if not why]
        as_text = set(_core.find_columns([name.strip() for name in usable], verbatim))
        wanted = list(dict.fromkeys(usable)) if notes else None
        if not usable:
            raise ValueError(f"{path} has no column of numbers, text or dates")
        size = max(1, cells // len(usable))
        if total <= size:
            batches = [file.read(wanted, use_threads=False)]
        else:
            batches = file.iter_batches(size, columns=wanted, use_threads=False)
        first = 0
        for batch in batches:
            columns = pa.table(batch).columns
            rows = np.arange(len(batch)) if keep_empty else _filled_rows(columns, len(batch))
            table = _core.Table(len(rows), True)
            for k, (name, column) in enumerate(zip(batch.schema.names, columns, strict=True)):
                filled = column if len(rows) == len(batch) else column.take(rows)
                series = self._spelled(name.strip(), filled) if k in as_text else filled
                series_cells(series).add_to(table, name.strip())
            done = (first + len(batch)) / total if total else 1
            yield Block(table, first + 1 + rows, done, notes)
            first += len(batch)

    def _spelled(self, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
        """As text, in which a date or a long integer reaches the output unchanged."""
        kind = column.type
        if pa.types.is_dictionary(kind) and not kind.ordered:
            column, kind = column.cast(kind.value_type), kind.value_type
        dated = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
        counted = pa.types.is_integer(kind) or pa.types.is_decimal(kind)
        if not (dated or counted or pa.types.is_floating(kind)):
            return column
        self._kept_types[name] = kind
        return column.cast(pa.string())

    def write(self, table: _core.Table | None) -> bytes:
        """Return the bytes that these rows add to the file, or with None those that end it."""
        if table is not None:
            columns = table.columns()
            names = [name for name, *_ in columns]
            rows = pa.table([self._array(*column) for column in columns], names)
            # A dictionary of floats saves nothing, and takes most of the time.
            coded = [field.name for field in rows.schema if not pa.types.is_floating(field.type)]
            self._writer = self._writer or pq.ParquetWriter(
                self._written, rows.schema, use_dictionary=coded
            )
            self._writer.write_table(rows)
        elif self._writer is not None:
            self._writer.close()
            self._writer = None
        added = self._written.getvalue()
        self._written.seek(0)
        self._written.truncate()
        return added

    def _array(
        self, name: str, kind: str, levels: list[str], cells: NDArray[np.float64]
    ) -> pa.Array:
        numbers = pa.array(cells.ravel(), mask=np.isnan(cells.ravel()))
        if kind == "category" and levels:
            return _label_array(levels).take(numbers.cast(pa.int64()))
        if kind not in ("category", "text"):
            return numbers
        text = pa.array(levels, pa.string()).take(numbers.cast(pa.int64()))
        types = self._kept_types
        return text.cast(types.get(name) or types.get(name.removesuffix("_input"), pa.string()))

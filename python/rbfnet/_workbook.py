"""Hands a sheet to the command's reader as the text that it would be saved as."""

import csv
import io
import re
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rbfnet import _core
from rbfnet._cells import cell_text

_TOP_ROWS = 100


def _sheet(book: CalamineWorkbook, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _named_sheet(names: list[str], sheet: str, path: Path) -> str:
    if (found := _core.find_columns(names, [sheet])[0]) is not None:
        return names[found]
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise ValueError(f"{path} has no sheet {sheet!r}; its sheets are {', '.join(map(repr, names))}")


def _likeliest_sheet(book: CalamineWorkbook, expected: list[str]) -> tuple[Any, list[str]]:
    """The first that shows the most of the expected names, and the others that have cells."""
    best, most, filled = None, -1, []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = _sheet(book, about.name)
        if not (top := sheet.to_python(nrows=_TOP_ROWS)):
            continue
        filled.append(about.name)
        words = list({cell for row in top for cell in row if isinstance(cell, str)})
        if (found := len(set(_core.find_columns(words, expected)) - {None})) > most:
            best, most = sheet, found
    best = best or _sheet(book, book.sheet_names[0])
    return best, [name for name in filled if name != best.name]


def _as_csv(rows: list[list[Any]], decimal_comma: bool) -> str:
    # Beside text such as "1,5", the number 1.234 could be taken for 1234; 1.2340 cannot.
    words = {cell for row in rows for cell in row if isinstance(cell, str)}
    padded = any(re.search(r"\d,\d", word) for word in words)

    def spelled(cell: Any) -> str:
        if not isinstance(cell, float):
            return cell_text(cell)
        text = repr(cell).removesuffix(".0")
        if padded and text[-4:-3] == "." and "e" not in text:
            text += "0"
        return text.replace(".", ",") if decimal_comma else text

    file = io.StringIO()
    csv.writer(file).writerows(map(spelled, row) for row in rows)
    return file.getvalue()


def read_sheet(
    path: Path, name: str, expected: list[str], decimal_comma: bool
) -> tuple[str, str, str]:
    """Return what messages call the sheet, its cells as CSV, and a note or nothing."""
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        others: list[str] = []
        if name:
            sheet = _sheet(book, _named_sheet(book.sheet_names, name, path))
        else:
            sheet, others = _likeliest_sheet(book, expected)
        # With the empty rows above the table, a line's number is that of its row.
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise ValueError(f"cannot read {path} as a workbook: {error}") from error
    note = f"{path}: read sheet {sheet.name!r}, and not {', '.join(map(repr, others))}; see --sheet"
    return f"{path}, sheet {sheet.name!r}", _as_csv(rows, decimal_comma), note if others else ""

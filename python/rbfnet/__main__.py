"""The ``rbfnet`` command: the C++ program, plus the jobs that need Python's libraries."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rbfnet import _core
from rbfnet._extras import onnx_bytes, require

if TYPE_CHECKING:
    from rbfnet._parquet import Block, Parquet


class Jobs:
    """The ``Extensions`` of cli/main.h. Each imports its libraries only when it is called."""

    onnx = staticmethod(onnx_bytes)

    def plot(self, model: _core.Model, raw: Any, targets: Any, kind: str) -> bytes:
        require("matplotlib", "plot")
        from matplotlib.figure import Figure

        from rbfnet.plot._overview import draw_overview
        from rbfnet.plot._subject import Subject

        figure = Figure()
        draw_overview(Subject(model, raw, targets), figure)
        file = io.BytesIO()
        figure.savefig(file, format=kind)
        return file.getvalue()

    def raster(self, kind: str, crs: str, raster: _core.Raster | None) -> bytes:
        from rbfnet import _rasters

        write, modules = {
            "tif": (_rasters.geotiff, ["rasterio"]),
            "nc": (
                _rasters.netcdf,
                ["xarray", "netCDF4", *(["rasterio", "pyproj"] if crs else [])],
            ),
            "png": (_rasters.preview, ["matplotlib"]),
            "prj": (_rasters.projection, ["rasterio"]),
        }[kind]
        for module in modules:
            require(module, "geo")
        system = _rasters.read_crs("" if kind == "png" else crs)
        return b"" if raster is None else write(raster, system)

    def read_sheet(
        self, path: Path, name: str, expected: list[str], decimal_comma: bool
    ) -> tuple[str, str, str]:
        require("python_calamine", "excel")
        from rbfnet._workbook import read_sheet

        return read_sheet(path, name, expected, decimal_comma)

    @cached_property
    def _parquet(self) -> "Parquet":
        require("pyarrow", "parquet")
        from rbfnet._parquet import Parquet

        return Parquet()

    def read_parquet(
        self, path: Path, verbatim: list[str], keep_empty: bool, cells: int
    ) -> Iterator["Block"]:
        return self._parquet.read(path, verbatim, keep_empty, cells)

    def write_parquet(self, table: _core.Table | None) -> bytes:
        return self._parquet.write(table)


def main() -> int:
    """Run the command line and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.main([os.fsencode(word) for word in sys.argv[1:]], Jobs())


if __name__ == "__main__":
    sys.exit(main())

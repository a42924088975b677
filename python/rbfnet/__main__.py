"""The ``rbfnet`` command: the C++ program, plus the jobs that need Python's libraries."""

import io
import os
import signal
import sys
from typing import Any

from rbfnet import _core, _rasters
from rbfnet._extras import onnx_bytes, require


def picture_bytes(model: _core.Model, raw: Any, targets: Any, kind: str) -> bytes:
    """Return the overview of a model on raw rows, as a picture file of this kind."""
    require("matplotlib", "plot")
    from matplotlib.figure import Figure

    from rbfnet.plot._overview import draw_overview
    from rbfnet.plot._subject import Subject

    figure = Figure()
    draw_overview(Subject(model, raw, targets), figure)
    file = io.BytesIO()
    figure.savefig(file, format=kind)
    return file.getvalue()


def raster_bytes(kind: str, crs: str, raster: _core.Raster | None) -> bytes:
    """Return a map file of this kind. With no raster, only check that one could be written."""
    write, modules = {
        "tif": (_rasters.geotiff, ["rasterio"]),
        "nc": (_rasters.netcdf, ["xarray", "netCDF4", *(["rasterio", "pyproj"] if crs else [])]),
        "png": (_rasters.preview, ["matplotlib"]),
        "prj": (_rasters.projection, ["rasterio"]),
    }[kind]
    for module in modules:
        require(module, "geo")
    system = _rasters.read_crs("" if kind == "png" else crs)
    return b"" if raster is None else write(raster, system)


def main() -> int:
    """Run the command line and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    words = [os.fsencode(word) for word in sys.argv[1:]]
    return _core.main(words, onnx_bytes, picture_bytes, raster_bytes)


if __name__ == "__main__":
    sys.exit(main())

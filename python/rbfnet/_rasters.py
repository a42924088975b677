"""Grids as xarray arrays, and as the files that GIS tools open."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rbfnet import _core

_DEGREES = (
    {"standard_name": "longitude", "units": "degrees_east"},
    {"standard_name": "latitude", "units": "degrees_north"},
)


def _centers(axis: _core.Axis) -> NDArray[np.float64]:
    return axis.low + (np.arange(axis.count) + 0.5) * axis.cell


def _layers(grid: _core.Grid, flat: NDArray[Any]) -> NDArray[Any]:
    """From the order of a raster's cells, with its first row in the north."""
    return flat.reshape(*(axis.count for axis in reversed(grid.axes)), *flat.shape[1:])


def as_data_array(
    grid: _core.Grid, names: Sequence[str], flat: NDArray[Any], *, lonlat: bool
) -> Any:
    """Return the cells with ascending coordinates, the last axis first, as CF has them."""
    import xarray

    axes = len(grid.axes)
    values = _layers(grid, flat) if axes == 1 else np.flip(_layers(grid, flat), axes - 2)
    coordinates = {
        name: (name, _centers(axis), {"axis": "XYZ"[k]} | (_DEGREES[k] if lonlat and k < 2 else {}))
        for k, (name, axis) in enumerate(zip(names[:axes], grid.axes, strict=True))
    }
    more = [f"value_{n}" if n else "value" for n in range(flat.ndim - 1)]
    return xarray.DataArray(values, coordinates, [*reversed(coordinates), *more])


def read_crs(text: str) -> Any:
    """Return the reference system of a code, a WKT or a PROJ string; None for no text."""
    if not text:
        return None
    import rasterio

    try:
        with rasterio.Env():
            return rasterio.CRS.from_user_input(f"EPSG:{text}" if text.isdigit() else text)
    except ValueError as error:
        raise ValueError(f"--crs {text!r} is not known; give a code such as EPSG:32633") from error


def geotiff(raster: _core.Raster, crs: Any) -> bytes:
    """Doubles, since a float keeps too few digits of a gravity or a date."""
    import rasterio

    x, y = raster.grid.axes
    bands = np.moveaxis(_layers(raster.grid, raster.bands()), -1, 0)
    corner = rasterio.Affine(x.cell, 0, x.low, 0, -y.cell, y.low + y.count * y.cell)
    size = {"width": x.count, "height": y.count, "count": len(bands), "dtype": "float64"}
    with rasterio.MemoryFile() as file:
        with file.open(driver="GTiff", crs=crs, transform=corner, nodata=np.nan, **size) as image:
            image.write(bands)
            image.descriptions = raster.names
        return bytes(file.read())


def netcdf(raster: _core.Raster, crs: Any) -> bytes:
    """Follows the CF conventions."""
    import xarray

    def legal(name: str) -> str:
        return "".join(c if c.isalnum() else "_" for c in name)

    axes = [legal(name) for name in raster.axis_names]
    lonlat = raster.lonlat or (crs is not None and crs.is_geographic)
    data = xarray.Dataset(attrs={"Conventions": "CF-1.8"})
    for name, band in zip(raster.names, raster.bands().T, strict=True):
        layer = as_data_array(raster.grid, axes, band, lonlat=lonlat)
        data[legal(name)] = layer.assign_attrs(
            {"long_name": name} | ({"grid_mapping": "crs"} if crs else {})
        )
    for k, name in enumerate(axes):
        if raster.dated[k]:
            data[name].attrs.update(axis="T", units="days since 1970-01-01")
        elif k < 2 and not lonlat:
            data[name].attrs["standard_name"] = f"projection_{'xy'[k]}_coordinate"
    if crs:
        import pyproj

        data["crs"] = xarray.DataArray(np.int32(0), attrs=pyproj.CRS(crs).to_cf())
    encoding = {name: {"_FillValue": None} for name in axes}
    return bytes(data.to_netcdf(engine="netcdf4", encoding=encoding))


def preview(raster: _core.Raster, _: Any) -> bytes:
    """A panel for each band, with contours, the points, and a cross on those set aside."""
    from matplotlib.figure import Figure

    x, y = (_centers(axis) for axis in raster.grid.axes)
    bands, sites = _layers(raster.grid, raster.bands())[::-1], raster.sites()
    if raster.lonlat:
        middle = (x[0] + x[-1]) / 2
        sites[:, 0] = (sites[:, 0] - middle + 180) % 360 + middle - 180
    shown = sites[:: 1 + len(sites) // 50_000]
    stretch = 1 / np.cos(np.radians(min(abs(y.mean()), 80))) if raster.lonlat else 1
    shape = stretch * len(y) * raster.grid.axes[1].cell / (len(x) * raster.grid.axes[0].cell)
    height = 1 + 4.4 * min(max(shape, 0.3), 1.6)
    figure = Figure(figsize=(6 * len(raster.names), height), layout="constrained")
    for n, (name, axes) in enumerate(
        zip(raster.names, figure.subplots(1, len(raster.names), squeeze=False)[0], strict=True)
    ):
        band, is_error = bands[..., n], n > 0 and name == f"{raster.names[n - 1]}_std"
        figure.colorbar(axes.pcolormesh(x, y, band, cmap="Oranges" if is_error else "viridis"))
        if min(band.shape) > 1 and not is_error and np.isfinite(band).any():
            axes.contour(x, y, band, 12, colors="black", linewidths=0.4)
        axes.autoscale(False)
        axes.scatter(*shown.T, s=min(8, 2000 / len(shown)), c="black", linewidths=0)
        axes.scatter(*sites[raster.outliers].T, c="red", marker="x")
        axes.set_aspect(stretch if 0.05 < shape < 20 else "auto")
        axes.ticklabel_format(useOffset=False, style="plain")
        axes.set_title(name, parse_math=False)
        axes.set_xlabel(raster.axis_names[0], parse_math=False)
        axes.set_ylabel(raster.axis_names[1], parse_math=False)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()


def projection(_: _core.Raster, crs: Any) -> bytes:
    """The ``.prj`` that goes beside an ESRI grid."""
    return str(crs.to_wkt(version="WKT1_ESRI")).encode()

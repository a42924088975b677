"""Scattered-data interpolation, with the interface of SciPy's class."""

import copy
import json
import os
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from types import GenericAlias
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rbfnet import _core
from rbfnet._axes import Axes, filled
from rbfnet._extras import require
from rbfnet._frames import in_order_of, index_of, paired
from rbfnet._threads import thread_count


@lru_cache
def _layout(shape: tuple[int, ...], is_complex: bool, axes: Axes) -> str:
    return json.dumps({"shape": shape, "complex": is_complex, "axes": axes._asdict()})


@lru_cache
def _read_layout(layout: str) -> tuple[tuple[int, ...], type, Axes]:
    described = json.loads(layout or '{"shape": [-1]}')
    axes = described.get("axes", {"names": (), "in_days": False})
    return (
        tuple(described["shape"]),
        np.complex128 if described.get("complex") else np.float64,
        Axes(tuple(axes["names"]), axes["in_days"]),
    )


def _columns(d: ArrayLike, rows: int, axes: Axes) -> tuple[NDArray[np.float64], str]:
    """Return the values as real columns, and the layout that restores their shape and type."""
    is_complex = np.iscomplexobj(d)
    values = filled(d, complex if is_complex else float)
    if values.shape[:1] != (rows,):
        raise ValueError(f"Expected the first axis of `d` to have length {rows}.")
    layout = _layout(values.shape[1:], is_complex, axes)
    return values.reshape(rows, values.size // max(rows, 1)).view(np.float64), layout


def _listed(numbers: ArrayLike | None) -> list[float]:
    """Sizes or bounds as C++ takes them: a (low, high) for each axis gives all the lows first."""
    return list(np.asarray(() if numbers is None else numbers, dtype=float).T.reshape(-1))


def _is_auto(value: Any) -> bool:
    return isinstance(value, str) and value.lower() == "auto"


class RBFInterpolator:
    """Radial basis function interpolation in N dimensions: a drop-in for SciPy's.

    Parameters
    ----------
    y : array or data frame of shape (sites, dimensions)
        Frames of queries are then matched by name. Dates and durations count in days.
    d : array of shape (sites, ...)
        The values, real or complex.
    neighbors : int, optional
        Answer each query from only this many of the nearest sites.
    smoothing : float, array of shape (sites,) or "auto"
        Zero passes through every value. "auto" chooses by held-out error, for each column of
        values. It also sets bad points aside, as ``outliers_``, and leaves out those that are NaN.
    kernel : str
        One of SciPy's, or "matern1_2", "matern3_2", "matern5_2", "wendland" or "auto".
    epsilon : float or "auto", optional
        Multiplies each distance. Only kernels with a scale of their own need it.
    degree : int, optional
        Of the polynomial tail; -1 for none. The default is the least that the kernel needs.
    anisotropy : "auto", array of shape (dimensions,) or (dimensions, dimensions), optional
        Distances are taken after this linear map.
    errors : array of shape (sites,), optional
        Each site's standard error, in any unit. Automatic smoothing, which they imply, scales them.
    lonlat : bool
        Whether the first two coordinates are longitude and latitude, in degrees.
    tol : float
        The largest residual on the iterative path, as a share of the values' range.
    n_jobs : int, optional
        Threads. None means all that the process is allowed.

    Raises
    ------
    numpy.linalg.LinAlgError
        In place of a wrong fit. It gives the cause, the rows and the argument that mends it.
    """

    _index: Any = None
    """That of the sites, if they came as a pandas frame."""

    @classmethod
    def __class_getitem__(cls, item: Any) -> GenericAlias:
        return GenericAlias(cls, item)

    def __init__(
        self,
        y: ArrayLike,
        d: ArrayLike,
        neighbors: float | None = None,
        smoothing: ArrayLike | str = 0.0,
        kernel: str = "thin_plate_spline",
        epsilon: float | str | None = None,
        degree: int | None = None,
        *,
        anisotropy: ArrayLike | str | None = None,
        errors: ArrayLike | None = None,
        lonlat: bool = False,
        tol: float = 1e-6,
        n_jobs: int | None = None,
    ) -> None:
        axes = Axes.of(y)
        sites = axes.read(y, "y")
        values, layout = _columns(paired(y, d, "d"), len(sites), axes)
        self._index = index_of(y)
        options = _core.InterpolationOptions()
        options.tolerance, options.lonlat = tol, bool(lonlat)
        options.auto_kernel, options.auto_anisotropy = _is_auto(kernel), _is_auto(anisotropy)
        if not options.auto_kernel:
            options.kernel = kernel.lower()
        if anisotropy is not None and not options.auto_anisotropy:
            options.anisotropy = np.atleast_2d(filled(anisotropy, float))
        if errors is not None:
            options.errors = filled(paired(y, errors, "errors"), float).reshape(-1).tolist()
        options.auto_smoothing, options.auto_epsilon = _is_auto(smoothing), _is_auto(epsilon)
        options.skip_empty = options.auto_smoothing
        if not options.auto_smoothing:
            amounts = filled(paired(y, smoothing, "smoothing"), float)
            if amounts.shape not in ((), (len(sites),)):
                raise ValueError(
                    f"Expected `smoothing` to be a scalar or have shape ({len(sites)},)."
                )
            options.smoothing = amounts.reshape(-1).tolist()
        if epsilon is not None and not options.auto_epsilon:
            options.epsilon = float(epsilon)
        if degree is not None:
            options.degree = int(degree)
        if neighbors is not None:
            options.neighbors = int(min(neighbors, len(sites)))
        self.n_jobs = n_jobs
        self._adopt(_core.Interpolant(sites, values, options, thread_count(n_jobs)), layout)

    @classmethod
    def from_oriented_points(cls, points: ArrayLike, normals: ArrayLike, **options: Any) -> Self:
        """Fit a signed distance, negative inside, to points on a surface and their outward normals.

        A normal that is zero or NaN is unknown. The sites are the points, then each moved a little
        along its normal, then each moved against it. ``options`` are the constructor's. The kernel
        is "linear", which is safe with noise and thin parts; "cubic" suits few, exact points.
        """
        axes = Axes.of(points)
        directions = Axes().read(paired(points, normals, "normals"), "normals")
        threads = thread_count(options.get("n_jobs"))
        sites, values, kernel = _core.signed_distances(
            axes.read(points, "points"), directions, threads
        )
        options.setdefault("kernel", kernel)
        fitted = cls(sites, values[:, 0], **options)
        fitted._adopt(fitted._fitted, _layout((), False, axes))
        return fitted

    def _adopt(self, fitted: _core.Interpolant, layout: str) -> None:
        fitted.layout = layout
        self._fitted = fitted
        options = fitted.choice(0).options
        self.d_shape, self.d_dtype, self._axes = _read_layout(layout)
        self.kernel, self.epsilon, self.neighbors = (
            options.kernel,
            options.epsilon,
            options.neighbors,
        )
        self.residual_ = fitted.residual
        """The largest that direct summation found, as a share of the values' range."""

    @classmethod
    def _of(cls, fitted: _core.Interpolant) -> Self:
        loaded = cls.__new__(cls)
        loaded.n_jobs = None
        loaded._adopt(fitted, fitted.layout)
        return loaded

    def __repr__(self) -> str:
        sites, dimensions = self.y.shape
        smoothing = np.array2string(np.asarray(self.smoothing_), precision=3, threshold=6)
        return (
            f"<{type(self).__name__} of {sites} sites in {dimensions}-D: kernel={self.kernel_}, "
            f"smoothing={smoothing}, residual={self.residual_:.1e}>"
        )

    def __getstate__(self) -> tuple[bytes, int | None]:
        return self._fitted.to_bytes(), self.n_jobs

    def __setstate__(self, state: tuple[bytes, int | None]) -> None:
        fitted, self.n_jobs = _core.Interpolant.from_bytes(state[0]), state[1]
        self._adopt(fitted, fitted.layout)

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    @property
    def y(self) -> NDArray[np.float64]:
        """The sites."""
        return self._fitted.sites()

    @property
    def d(self) -> NDArray[np.float64]:
        """The values, as real columns."""
        return self._fitted.values()

    @property
    def smoothing(self) -> NDArray[np.float64]:
        """The smoothing of each site."""
        return self._fitted.smoothing().reshape(-1)

    def _chosen(self, read: Callable[[_core.InterpolationChoice], Any]) -> Any:
        """One answer if the columns of values share their choices, and else a list of them."""
        parts = self._fitted.columns // self._fitted.choice(0).columns
        answers = [read(self._fitted.choice(column)) for column in range(parts)]
        return answers[0] if parts == 1 else answers

    @property
    def smoothing_(self) -> Any:
        """The smoothing as chosen or given: one number, unless the sites or the columns differ."""
        amounts = np.squeeze(self._chosen(lambda choice: choice.options.smoothing))
        return amounts if amounts.ndim else float(amounts)

    @property
    def kernel_(self) -> Any:
        """The kernel as chosen or given; a list, if each column of values has its own."""
        return self._chosen(lambda choice: choice.options.kernel)

    @property
    def epsilon_(self) -> Any:
        """Likewise the factor on distances: one over the kernel's range."""
        return self._chosen(lambda choice: choice.options.epsilon)

    @property
    def anisotropy_(self) -> Any:
        """Likewise the matrix ``A``, for which two points are ``norm(A @ (p - q))`` apart."""
        maps = np.array(self._chosen(lambda choice: choice.options.anisotropy))
        return maps if maps.size else np.eye(self.y.shape[1])

    @property
    def validation_error_(self) -> Any:
        """Likewise the held-out RMSE at a usual place on the map; NaN if nothing was chosen."""
        return self._chosen(lambda choice: (choice.held_out_errors or (np.nan, np.nan))[1])

    @property
    def outliers_(self) -> NDArray[np.intp]:
        """The positions of the rows that automatic smoothing set aside, for any column."""
        rows = self._chosen(lambda choice: np.array(choice.outliers, dtype=np.intp))
        return np.unique(np.concatenate(rows) if isinstance(rows, list) else rows)

    @property
    def powers(self) -> NDArray[np.int64]:
        """The exponents of each monomial in the tail."""
        axes, degrees = self.y.shape[1], range((self._fitted.choice(0).options.degree or 0) + 1)
        terms = [term for n in degrees for term in combinations_with_replacement(range(axes), n)]
        return np.array([[term.count(k) for k in range(axes)] for term in terms], int).reshape(
            -1, axes
        )

    def _shaped(self, columns: NDArray[np.float64]) -> NDArray[Any]:
        values: NDArray[Any] = np.ascontiguousarray(columns).view(self.d_dtype)
        return values.reshape(*columns.shape[:-1], *self.d_shape)

    def __call__(self, x: ArrayLike) -> NDArray[Any]:
        """Return the values at ``x``, of shape (points, dimensions)."""
        return self._shaped(
            self._fitted.evaluate(self._axes.read(x, "x"), thread_count(self.n_jobs))
        )

    def std(self, x: ArrayLike) -> NDArray[Any]:
        """Return the standard error of the values at ``x``, without the noise of a measurement."""
        return self._shaped(self._fitted.std(self._axes.read(x, "x"), thread_count(self.n_jobs)))

    def _derivatives(self, method: Any, x: ArrayLike, order: int) -> NDArray[Any]:
        points = self._axes.read(x, "x")
        flat = method(points, thread_count(self.n_jobs))
        axes = points.shape[1]
        by_axis = flat.reshape(len(flat), self._fitted.columns, axes**order)
        shaped = np.moveaxis(self._shaped(by_axis.swapaxes(1, 2)), 1, -1)
        return shaped.reshape(shaped.shape[:-1] + (axes,) * order)

    def gradient(self, x: ArrayLike) -> NDArray[Any]:
        """Return the derivatives at ``x``, with the dimensions as the last axis."""
        return self._derivatives(self._fitted.gradient, x, 1)

    def hessian(self, x: ArrayLike) -> NDArray[Any]:
        """Return the second derivatives at ``x``, with the dimensions as the last two axes.

        Those of the linear, thin plate and Matern 1/2 kernels are infinite at a site. There they
        are NaN, with a warning; "cubic" and "quintic" have none such.
        """
        return self._derivatives(self._fitted.hessian, x, 2)

    def laplacian(self, x: ArrayLike) -> NDArray[Any]:
        """Return the trace of the Hessian at ``x``, in the shape of the values."""
        return self._derivatives(self._fitted.laplacian, x, 0)

    def leave_one_out(self) -> NDArray[Any]:
        """Return what the other sites predict at each site; past 5,000, the nearest hundred."""
        return self._shaped(self._fitted.leave_one_out(thread_count(self.n_jobs)))

    def with_values(self, d: ArrayLike) -> Self:
        """Return an interpolator of new values on the same sites, with no new set-up."""
        values, layout = _columns(in_order_of(self._index, d, "d"), len(self.y), self._axes)
        other = copy.copy(self)
        other._adopt(self._fitted.with_values(values, thread_count(self.n_jobs)), layout)
        return other

    def covered(self, x: ArrayLike) -> NDArray[np.bool_]:
        """Return False for each point that is more than about three spacings from every site."""
        remoteness = self._fitted.remoteness(self._axes.read(x, "x"), thread_count(self.n_jobs))
        return remoteness.reshape(-1) <= 1

    def grid(self, cell: ArrayLike, bounds: ArrayLike | None = None, *, std: bool = False) -> Any:
        """Return the values, or their ``std``, at the centres of cells, as an xarray DataArray.

        ``cell`` is one size, or one for each of up to three axes. ``bounds`` are the outer edges:
        (west, south, east, north), or a low and a high for each axis. Cells that are not covered
        are NaN.
        """
        require("xarray", "geo")
        from rbfnet._rasters import as_data_array

        grid, flat = self._fitted.grid(
            _listed(cell), _listed(bounds), std, thread_count(self.n_jobs)
        )
        lonlat = self._fitted.choice(0).options.lonlat
        names = self._axes.names or (("lon", "lat", "z") if lonlat else ("x", "y", "z"))
        return as_data_array(grid, names, self._shaped(flat), lonlat=lonlat)

    def isosurface(
        self,
        cell: ArrayLike,
        level: float = 0,
        bounds: ArrayLike | None = None,
        *,
        close: str | None = "below",
    ) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Return the vertices and triangles of the surface on which the value is ``level``.

        The triangles are about ``cell`` wide, and their normals point up the gradient. ``bounds``
        are a low and a high for each axis, or the three lows and then the highs. Where they cut
        the surface, their faces ``close`` what lies "below" or "above" the level; None leaves it
        open.
        """
        side, threads = str(close).lower(), thread_count(self.n_jobs)
        return _core.isosurface(
            self._fitted, _listed(cell), float(level), _listed(bounds), side, threads
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, which ``rbfnet.load`` and C++ read."""
        self._fitted.save(path)

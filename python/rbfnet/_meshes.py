"""Sparse operators on scattered sites, and the files of meshes and scans."""

import os
from collections.abc import Sequence
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rbfnet import _core
from rbfnet._axes import Axes, filled
from rbfnet._threads import thread_count


def _options_for(operator: Any) -> _core.StencilOptions:
    options = _core.StencilOptions()
    try:
        if isinstance(operator, str):
            options.laplacian = {"value": False, "laplacian": True}[operator.lower()]
        else:
            options.orders = [index(order) for order in operator]
    except (KeyError, TypeError):
        raise ValueError(
            "`operator` must be 'value', 'laplacian', or an order for each axis such as (1, 0); "
            f"got {operator!r}"
        ) from None
    return options


def weight_matrix(
    sites: ArrayLike,
    points: ArrayLike,
    operator: str | Sequence[int] = "value",
    neighbors: int = 30,
    *,
    kernel: str | None = None,
    degree: int | None = None,
    epsilon: float | None = None,
    n_jobs: int | None = None,
) -> Any:
    """Return the sparse ``W`` for which ``W @ values`` is a value or a derivative at ``points``.

    Each row is an RBF-FD stencil on a point's nearest sites. Build it once to map many fields
    between two meshes, or to solve a differential equation with no mesh.

    Parameters
    ----------
    sites, points : arrays or data frames of shape (count, dimensions)
        Of a site that is repeated, the first takes all the weight.
    operator : "value", "laplacian" or a tuple
        A tuple says how often to differentiate along each axis, up to four times in all.
    neighbors : int
        The entries in each row.
    kernel : str, optional
        The default is "cubic", or "quintic" past the second derivative.
    degree : int, optional
        Of the polynomials that come out exactly. The default is the highest, up to six, that has
        at most half as many terms as there are neighbours.
    epsilon : float, optional
        For a kernel with a scale of its own.
    n_jobs : int, optional
        Threads. None means all that the process is allowed.

    Returns
    -------
    scipy.sparse.csr_array of shape (points, sites)
    """
    from scipy.sparse import csr_array

    axes = Axes.of(sites)
    known, wanted = axes.read(sites, "sites"), axes.read(points, "points")
    options = _options_for(operator)
    options.neighbors = int(min(neighbors, len(known)))
    options.degree = None if degree is None else int(degree)
    options.epsilon = None if epsilon is None else float(epsilon)
    if kernel is not None:
        options.set_kernel(kernel.lower())
    columns, weights = _core.stencils(known, wanted, options, thread_count(n_jobs))
    starts = np.arange(len(wanted) + 1) * weights.shape[1]
    return csr_array((weights.ravel(), columns.ravel(), starts), shape=(len(wanted), len(known)))


def read_ply(path: str | os.PathLike[str]) -> dict[str, NDArray[np.float64]]:
    """Return each property of a PLY file's vertices, by its name: "x", "nx" and so on."""
    names, columns = _core.read_ply(path)
    return dict(zip(names, columns, strict=True))


def write_mesh(path: str | os.PathLike[str], vertices: ArrayLike, triangles: ArrayLike) -> None:
    """Write a mesh as ``.ply`` or ``.obj``, with every digit of its coordinates."""
    points, corners = filled(vertices, float), np.asarray(triangles)
    if points.ndim != 2 or corners.ndim != 2 or corners.dtype.kind not in "iu":
        raise ValueError("`vertices` and `triangles` must have three columns, the second integers")
    _core.write_mesh(path, points, filled(corners, np.intp))

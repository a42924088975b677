"""Each folder includes only from the layers before its own."""

import re

from support import ROOT

LAYERS = [
    ["core"],
    ["linalg", "table", "spatial"],
    ["kernels"],
    ["network"],
    ["solvers"],
    ["centers", "widths"],
    ["model"],
    ["training", "interpolation"],
    ["fuzzy"],
    ["io"],
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}


def includes():
    for tree in ("src", "include/rbfnet"):
        for path in (ROOT / tree).glob("*/*"):
            for name in re.findall(r"^#include ([<\"].*[>\"])", path.read_text(), re.MULTILINE):
                yield path, name


def test_includes_point_to_earlier_layers():
    own = [(p, n[1:].removeprefix("rbfnet/").split("/")[0]) for p, n in includes() if n[0] == '"']
    assert len(own) > 100
    assert [
        (p, to) for p, to in own if to != p.parent.name and DEPTH[to] >= DEPTH[p.parent.name]
    ] == []


def test_highway_and_blas_each_have_one_home():
    assert {p.parent.name for p, name in includes() if name.startswith("<hwy/")} == {"kernels"}
    assert {p.parent.name for p, name in includes() if "routines.h" in name} == {"linalg"}


def test_public_headers_include_only_each_other_and_the_standard_library():
    public = [name for path, name in includes() if path.is_relative_to(ROOT / "include")]
    assert [name for name in public if not re.fullmatch(r'"rbfnet/.*"|<\w+>', name)] == []

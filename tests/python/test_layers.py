"""Data flows one way: each folder includes only from the layers before its own."""

import re

from support import ROOT

LAYERS = [
    ["core"],
    ["linalg", "spatial", "basis", "table"],
    ["kernels", "csv"],
    ["network"],
    ["loss"],
    ["solvers"],
    ["options"],
    ["rows", "optimize", "validation"],
    ["placement"],
    ["growth"],
    ["induction", "process"],
    ["model"],
    ["fit", "interpolation"],
    ["fuzzy", "meshes"],
    ["storage", "export"],
    ["report"],
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}

# Public headers are grouped as users look for them. These belong to a layer of another name.
PUBLIC = {
    "kernels/basis.h": "basis",
    "table/csv.h": "csv",
    "training/options.h": "options",
    "training/placement.h": "placement",
    "centers": "placement",
    "widths": "placement",
    "training": "fit",
    "io/export.h": "export",
    "io/json.h": "export",
    "io/report.h": "report",
    "io": "storage",
}


def layer_of(name):
    header = name.removeprefix("rbfnet/")
    folder = header.split("/")[0]
    return folder if header == name else PUBLIC.get(header, PUBLIC.get(folder, folder))


def includes():
    for tree in ("src", "include"):
        for path in (ROOT / tree).rglob("*.*"):
            own = str(path.relative_to(ROOT / tree))
            for name in re.findall(r"^#include ([<\"].*[>\"])", path.read_text(), re.MULTILINE):
                if own != "rbfnet/rbfnet.h":
                    yield own, name


def test_includes_point_to_earlier_layers():
    pairs = [(own, name[1:-1]) for own, name in includes() if name[0] == '"']
    assert len(pairs) > 100
    assert [
        (own, to)
        for own, to in pairs
        if layer_of(to) != layer_of(own) and DEPTH[layer_of(to)] >= DEPTH[layer_of(own)]
    ] == []


def test_highway_and_blas_each_have_one_home():
    assert {layer_of(own) for own, name in includes() if name.startswith("<hwy/")} == {"kernels"}
    assert {layer_of(own) for own, name in includes() if "routines.h" in name} == {"linalg"}


def test_public_headers_include_only_each_other_and_the_standard_library():
    public = [name for own, name in includes() if own.startswith("rbfnet/")]
    assert [name for name in public if not re.fullmatch(r'"rbfnet/.*"|<\w+>', name)] == []

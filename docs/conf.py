"""Sphinx's settings. `./run docs` builds the site."""

import rbfnet

project = "rbfnet"
release = rbfnet.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3

# These are scikit-learn's own, and their docstrings link into its manual.
routed = ("fit", "partial_fit", "predict", "predict_proba", "decision_function", "score")
inherited = ["get_metadata_routing", "set_output", *(f"set_{name}_request" for name in routed)]
autodoc_default_options = {"members": True, "exclude-members": ",".join(inherited)}
autodoc_typehints = "none"
napoleon_use_param = False
napoleon_use_ivar = True

html_theme = "furo"
html_show_copyright = False
html_show_sourcelink = False

"""Sphinx's settings. `./run docs` builds the site."""

import rbfnet

project = "rbfnet"
release = rbfnet.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3

autodoc_default_options = {"members": True}
autodoc_typehints = "none"
napoleon_use_param = False
napoleon_use_ivar = True

html_theme = "furo"
html_show_copyright = False
html_show_sourcelink = False

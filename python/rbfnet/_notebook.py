"""Models and rules as HTML for a notebook. It takes the page's colours, and runs no script."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

_MOST_RULES = 25
_MOST_COLUMNS = 10
_CELL = 'style="text-align: left; vertical-align: top; padding: 0.2em 0.6em"'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    lines = ["".join(f"<th {_CELL}>{cell}</th>" for cell in header)] if header else []
    lines += ["".join(f"<td {_CELL}>{cell}</td>" for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _bar(share: float) -> str:
    style = f"display: inline-block; height: 0.7em; width: {8 * share:.2f}em; background: #4c8bc9"
    return f'<span style="white-space: nowrap"><span style="{style}"></span> {share:.0%}</span>'


def _block(*parts: str) -> str:
    # Without these classes, a notebook would set the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _error(info: dict[str, Any], key: str) -> str:
    if info[key] is None:
        return "unknown"
    return f"{100 * info[key]:.3g}% wrong" if info["classes"] else f"RMSE {info[key]:.4g}"


def model_html(title: str, info: dict[str, Any]) -> str:
    """What a model predicts, how well, and from which columns. ``info`` is its description."""
    spikes = f", of which {info['n_spikes']:,} are spikes" if info["n_spikes"] else ""
    classes = f", in {len(info['classes'])} classes" if info["classes"] else ""
    facts = {
        "Predicts": ", ".join(info["targets"][:_MOST_COLUMNS]) + classes,
        "From": f"{info['rows']:,} distinct rows of {len(info['columns']):,} columns",
        "Held-out error": f"{_error(info, 'validation_error')}, "
        f"beside {_error(info, 'baseline_error')} for a constant guess",
        "Units": f"{info['n_units']:,}{spikes}",
        "Method": info["method"],
    }
    columns = sorted(info["columns"], key=lambda column: -column["importance"])[:_MOST_COLUMNS]
    return _block(
        f"<p><code>{escape(title)}</code></p>",
        _table((), ((f"<b>{name}</b>", escape(fact)) for name, fact in facts.items())),
        _table(
            ("Column", "Importance"),
            ((escape(column["name"]), _bar(column["importance"])) for column in columns),
        ),
    )


def rules_html(preface: str, rules: Sequence[tuple[int, str, float]]) -> str:
    """A table of the first rules, each given as its number, its text and its coverage."""

    def spelled(text: str) -> str:
        first, _, rest = escape(text).partition(" ")
        rest = rest.replace(" AND ", "<br><b>AND</b> ").replace(" THEN ", "<br><b>THEN</b> ")
        return f"<b>{first}</b> {rest}"

    rows = ((str(n), spelled(text), _bar(coverage)) for n, text, coverage in rules[:_MOST_RULES])
    more = len(rules) - _MOST_RULES
    return _block(
        f"<p>{escape(preface)}</p>",
        _table(("Rule", "", "Coverage"), rows),
        f"<p>And {more:,} more: see <code>to_frame()</code>.</p>" if more > 0 else "",
    )

"""The report, as a browser shows it."""

import html
import json
import re
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rbfnet import RBFClassifier, RBFRegressor
from runtimes import run
from support import loans, raw_rows

pytestmark = pytest.mark.filterwarnings("ignore:column")
HOSTILE = '</script><img src=x onerror="document.title=1">&amp;'

# It types each row into the form, as a reader would, and writes down what the page then shows.
READER = """<script>
const shown = ROWS.map((row) => {
  row.forEach((cell, k) => {
    const field = document.getElementById(`input${k}`);
    if (field.type === "datetime-local") field.valueAsNumber = Math.round(cell * 86400) * 1000;
    else field.value = cell ?? "";
    field.dispatchEvent(new Event("input"));
  });
  const all = (what) => [...document.querySelectorAll(what)];
  return {
    answers: all("#answers output").map((output) => Number(output.dataset.value)),
    firings: all(".firing").map((cell) => [Number(cell.dataset.unit), parseFloat(cell.innerText)]),
  };
});
const seen = { shown, text: document.body.innerText, images: document.images.length,
  requests: performance.getEntriesByType("resource").length };
document.body.textContent = `SEEN ${encodeURIComponent(JSON.stringify(seen))}`;
</script>"""


def browse(page, rows):
    copy = page.with_name("typed.html")
    copy.write_text(
        page.read_text()
        + READER.replace("ROWS", pd.DataFrame(rows).to_json(orient="values", double_precision=15))
    )
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # Chromium's sandbox refuses to start as root, which a container often is.
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        f"--user-data-dir={page.parent}/profile",
    ]
    dom = run("chromium", *flags, *offline, "--dump-dom", copy.as_uri())
    return json.loads(unquote(re.search(r"SEEN ([^<]*)", dom)[1]))


def table(seed, rows):
    X, y = loans(seed, rows)
    hours = np.random.default_rng(seed).integers(24 * 40, size=rows)
    X["when"] = pd.Timestamp("2025-03-01") + pd.to_timedelta(hours, "h")
    X["job"] = X.job.replace("other", HOSTILE)
    X["shop"] = [f"S{n % 23}" for n in hours]
    return X.rename(columns={"income": HOSTILE}), y + np.sin(
        2 * np.pi * hours / 24
    ) + hours % 23 / 9


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (RBFClassifier, {"max_conditions": 3}),
        (RBFRegressor, {"recipes": ["linear", "sparse", "spikes"], "loss": "gamma"}),
        (
            RBFClassifier,
            {
                "n_units": 5,
                "centers": "lbg",
                "widths": "nearest",
                "consequent": "linear",
                "basis": "matern3_2",
            },
        ),
    ],
    ids=["readable", "spikes", "classic"],
)
def test_the_page_predicts_as_the_model_does(kind, options, tmp_path):
    X, y = table(0, 500)
    y = (
        np.exp(y / 2)
        if kind is RBFRegressor
        else np.take(["a", "b", HOSTILE], np.digitize(y, [1, 2.5]))
    )
    model, Q = kind(**options).fit(X, y), table(1, 8)[0]
    assert (model.n_spikes_ > 0) == ("recipes" in options)
    Q.loc[0, "debt"], Q.loc[1, "job"], Q.loc[2, "age"] = None, "pilot", 1e4
    model.report(tmp_path / "m.html", X, y)
    assert not re.search(r"https?:|\bsrc=[\"']|@import|url\(", (tmp_path / "m.html").read_text())

    seen = browse(tmp_path / "m.html", raw_rows(model, Q))
    expected = getattr(model, "predict_proba", model.predict)(Q).reshape(len(Q), -1)
    assert_allclose([row["answers"] for row in seen["shown"]], expected, rtol=1e-8, atol=1e-10)
    for row, activations in zip(seen["shown"], model.activations(Q), strict=True):
        assert bool(row["firings"]) == ("basis" not in options)
        for unit, percent in row["firings"]:
            assert percent == pytest.approx(100 * activations[unit], abs=0.051)
    assert seen["images"] == seen["requests"] == 0
    for words in (HOSTILE, "A linear model", "A constant guess", "What was tried", "Warnings"):
        assert words in seen["text"]
    assert "max_conditions" not in options or model.rules()[1].text in seen["text"]


def test_a_daily_cycle_is_not_drawn_as_a_trend(tmp_path):
    hours = np.random.default_rng(0).integers(24 * 40, size=600)
    X = pd.DataFrame({"when": pd.Timestamp("2025-03-01") + pd.to_timedelta(hours, "h")})
    y = np.sin(2 * np.pi * hours / 24)
    RBFRegressor(max_conditions=1).fit(X, y).report(tmp_path / "m.html", X, y)
    page = (tmp_path / "m.html").read_text()

    def height(title):
        points = re.search(f'<figcaption>{title}<.*?points="([^"]*)"', page)[1]
        return np.ptp([float(point.split(",")[1]) for point in points.split()])

    assert height("when") < 0.1 * height("the hour of when")


def test_it_warns_of_what_is_wrong_with_the_rows(tmp_path):
    X, y = loans(0, 400)
    X["plant"], X["code"] = 1.0, [f"A{n}" for n in range(400)]
    model = RBFRegressor(max_conditions=2).fit(X, y)

    def warnings(rows, targets):
        model.report(tmp_path / "m.html", rows, targets)
        return html.unescape(
            re.search("Warnings(.*?)</section>", (tmp_path / "m.html").read_text())[1]
        )

    usual = warnings(X, y)
    assert "'plant' never varied" in usual
    assert "'code' was left out" in usual
    X.loc[:99, "age"], X.loc[5:9, "job"], y[17] = None, "pilot", 500
    odd = warnings(X, y)
    for words in (
        "'age' is empty in 25%",
        "5 of these rows: 'pilot'",
        "row 17",
        "well over",
        "extrapolates",
    ):
        assert words in odd
        assert words not in usual


def test_a_wide_table_with_spikes_stays_under_two_megabytes(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 8)) @ rng.normal(size=(8, 60))
    y = np.sin(X[:, 0]) + np.sign(X[:, 1])
    model = RBFRegressor(recipes=["spikes"]).fit(X, y)
    assert model.n_spikes_ > 2000
    model.report(tmp_path / "m.html", X[:200], y[:200])
    assert (tmp_path / "m.html").stat().st_size < 2e6
    shown = browse(tmp_path / "m.html", X[:3])["shown"]
    assert_allclose([row["answers"][0] for row in shown], model.predict(X[:3]), atol=1e-5)


def test_the_command_writes_it_and_refuses_clearly(command):
    command("fit penguins.csv -t species -o m.rbf --max-conditions 2")
    command("report m.rbf penguins.csv -o m.html")
    assert "Calibration" in Path("m.html").read_text()
    assert "must be .html" in command("report m.rbf penguins.csv -o m.pdf", 2).stderr
    assert "species" in command("report m.rbf concrete.csv -o other.html", 1).stderr
    assert not Path("other.html").exists()

"""The manual's examples, run as they stand."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evifuse.cli import main
from evifuse.datasets import load_dataset
from evifuse.workspace import COMPENDIUM

PAGES = [COMPENDIUM / "README.md", *sorted((COMPENDIUM / "docs").glob("*.md"))]


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    exec(blocks(page, "python"), {})
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.fixture
def files():
    """Those that the manual names."""
    wine = load_dataset("wine")
    rows = wine.X.assign(diagnosis=wine.y).sample(frac=1, random_state=0)
    rows[:60].iloc[:, 5:].to_csv("north.csv", index=False)
    rows[60:130].drop(columns=["hue", "proline"]).to_excel("south.xlsx", index=False)
    rows[60:130].to_csv("south.csv", index=False)
    rows.assign(diagnosis=rows["diagnosis"].mask(np.arange(len(rows)) > 80)).to_csv(
        "clinic.csv", index=False
    )
    for name in ("new", "queries", "complete", "outcomes"):
        rows[130:].to_csv(f"{name}.csv", index=False)
    rows.rename(columns={"diagnosis": "class"}).to_csv("a.csv", index=False)
    Path("b.arff").write_text(
        "@relation b\n@attribute x real\n@attribute class {p,q}\n@data\n" + "1.5,p\n2.5,q\n" * 30
    )
    pd.read_csv("a.csv").iloc[:, 9:].to_excel("c.xlsx", index=False)
    Path("my_rules.py").write_text(blocks(COMPENDIUM / "docs/extending.md", "python"))


def run(page, capsys):
    """Reports are made on a reduced grid, and ``reproduce`` has tests of its own."""
    printed = []
    for line in filter(None, blocks(COMPENDIUM / "docs" / page, "sh").splitlines()):
        _, command, *rest = shlex.split(line.partition(" > ")[0])
        if not line.startswith("#") and command != "reproduce":
            main([command, *rest, *["--quick", "--jobs=1"] * (command in ("compare", "benchmark"))])
            printed.append(capsys.readouterr().out)
    return printed


def test_your_data(files, capsys):
    assert all(run("your_data.md", capsys))
    errors = pd.read_csv("report/results/comparison.csv", index_col="method")["error"]
    # Of these 48 objects each misses one or two, which cannot rank them.
    assert errors[["default", "north alone", "south alone"]].max() < 0.1
    assert pd.read_csv("report/results/sites.csv")["table"].tolist() == ["north", "south"]
    (command,) = re.findall(
        r"<code>evifuse (predict .*?)</code>", Path("report/report.html").read_text("utf-8")
    )
    main(shlex.split(command.replace("NEW.csv", "new.csv")))
    assert len(capsys.readouterr().out.splitlines()) == 1 + 48


def test_score_files(files, capsys):
    fused, judged, by_borda = filter(None, run("score_files.md", capsys))
    assert len(fused.splitlines()) == len(by_borda.splitlines()) == 1 + 48
    assert [line.split(",")[0] for line in judged.splitlines()] == [
        "source",
        "fused",
        "north alone",
        "south alone",
    ]


def test_federated(files, capsys):
    audit, predicted, inspected = filter(None, run("federated.md", capsys))
    assert "it lacks 'alcohol'" in audit
    assert len(predicted.splitlines()) == 1 + 48
    assert "'north'" in inspected


def test_extending(files, capsys):
    run("extending.md", capsys)
    results = pd.read_csv("paper/results/benchmark.csv")
    assert {"dataset", "layout", "method", "draw", "error", "log_loss"} <= set(results)
    assert (results["method"][0], set(results["dataset"])) == ("by_accuracy", set("abc"))
    named = re.findall(
        r"`((?:results|figures)/[\w.*]+)`", (COMPENDIUM / "docs/extending.md").read_text("utf-8")
    )
    assert len(named) == 4
    assert all(list(Path("paper").glob(pattern)) for pattern in named)

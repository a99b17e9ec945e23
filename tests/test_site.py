import re
from html.parser import HTMLParser
from importlib import import_module
from inspect import getmembers, isfunction
from urllib.parse import unquote, urlsplit

from evifuse.workspace import COMPENDIUM


class Addresses(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found += [
            (tag, urlsplit(value)) for name, value in attributes if name in ("href", "src")
        ]


def test_the_site_builds_and_needs_nothing_remote(workspace, run_module):
    run_module("sphinx", "-W", "-q", "-c", COMPENDIUM / "docs", COMPENDIUM, "site")
    for page in (workspace / "site").rglob("*.html"):
        for tag, address in Addresses(page.read_text("utf-8")).found:
            if address.netloc:
                assert tag == "a", (page, address)
            elif address.path:
                assert (page.parent / unquote(address.path)).exists(), (page, address)
    pages = {
        name: (workspace / f"site/notebooks/{name}.html").read_text("utf-8")
        for name in ("credal/method", "start_here", "dispersed/table_4")
    }
    reference = (workspace / "site/docs/api/DispersedClassifier.html").read_text("utf-8")
    assert "<strong>classes_</strong>" in reference
    assert "<math" in pages["credal/method"]
    assert 'href="credal/audit.html#conclusions"' in pages["start_here"]
    for file in ("table_4.csv", "table_4.tex", "figure_3.pdf", "table_4.ipynb"):
        assert f'{file}" download="dispersed_{file}"' in pages["dispersed/table_4"]
    assert (workspace / "site/files/results/dispersed/table_4.csv.js").is_file()
    index = (workspace / "site/index.html").read_text("utf-8")
    assert '<section id="abstract">' in index
    images = re.findall("<img [^>]*>", index + pages["dispersed/table_4"])
    assert len(images) > 7
    assert all(re.search(r'width="\d+" height="\d+"', image) for image in images)


def test_each_class_of_the_reference_is_documented():
    for page in (COMPENDIUM / "docs/api").glob("[A-Z]*.rst"):
        module, _, name = page.read_text().partition("autoclass:: ")[2].split()[0].rpartition(".")
        documented = getattr(import_module(module), name)
        assert "Attributes\n" in documented.__doc__ and "Examples\n" in documented.__doc__, name
        for method, function in (
            getmembers(documented, isfunction) if hasattr(documented, "fit") else ()
        ):
            if function.__module__.startswith("evifuse") and not method.startswith("_"):
                assert "Parameters\n" in function.__doc__ and "Returns\n" in function.__doc__, (
                    method
                )

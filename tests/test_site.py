from html.parser import HTMLParser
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
    assert "<math" in (workspace / "site/notebooks/credal/table_1.html").read_text("utf-8")
    assert 'href="credal/audit.html"' in (workspace / "site/notebooks/start_here.html").read_text(
        "utf-8"
    )

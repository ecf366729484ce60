"""Builds a reference, and reads its pages as a browser or GitHub would."""

import posixpath
import zlib
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from tests.project import run_cli

SUFFIXES = {"html": ".html", "markdown": ".md"}
GITHUB = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])
GITHUB.validateLink = lambda url: True  # so that an unsafe link shows
_VOID = {"meta", "link", "input", "br", "hr"}
_BLOCKS = {"p", "dt", "dd", "td", "th", "li", "h1", "h2", "h3", "pre", "div"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.headings, self._open, self._pieces = [], [], [], []
        self.feed(html)
        self.close()
        assert not self._open, f"never closed: {self._open}"
        self.text = " ".join("".join(self._pieces).split())
        self.ids = self.values("id")
        self.links = [a["href"] for tag, a in self.elements if tag == "a" and "href" in a]
        self.tags = {tag for tag, _ in self.elements}

    def values(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        self._open += [tag] * (tag not in _VOID)
        self._pieces.append(" " * (tag in _BLOCKS))
        self.headings += [""] * (tag == "h2")

    def handle_endtag(self, tag):
        assert tag in _VOID or self._open.pop() == tag

    def handle_data(self, data):
        self._pieces.append(data)
        if "h2" in self._open:
            self.headings[-1] += data


class Reference:
    def __init__(self, opdefs, root, format_name="html", *options):
        self.result = run_cli("docs", opdefs, "--out", root, "--format", format_name, *options)
        assert self.result.exit_code == 0, self.result.output
        self.root, self.suffix = root, SUFFIXES[format_name]

    def __getitem__(self, stem):
        text = (self.root / f"{stem}{self.suffix}").read_text(encoding="utf-8")
        return Page(text if self.suffix == ".html" else GITHUB.render(text))

    def files(self):
        paths = filter(lambda path: path.is_file(), self.root.rglob("*"))
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    def inventory(self):
        """Each object's role and address, by its name."""
        *header, body = (self.root / "objects.inv").read_bytes().split(b"\n", 4)
        assert header[0] == b"# Sphinx inventory version 2"
        assert b"zlib" in header[3]
        rows = map(str.split, zlib.decompress(body).decode().splitlines())
        return {name: (role, address) for name, role, _, address, _ in rows}

    def dead_links(self):
        """Links, assets and inventory entries that lead nowhere, and repeated anchors."""
        anchors, links, dead = {name: set() for name in self.files()}, [], []
        for name in [name for name in anchors if name.endswith(self.suffix)]:
            page = self[name.removesuffix(self.suffix)]
            anchors[name] = set(page.ids)
            dead += [f"{name} repeats an id"] * (len(anchors[name]) < len(page.ids))
            if self.suffix == ".md":
                anchors[name] |= {title.lower().replace(" ", "-") for title in page.headings}
            web = [link for link in page.links if link.lower().startswith(("http", "mailto:"))]
            links += [(name, u) for u in page.values("href") + page.values("src") if u not in web]
        links += [("", url.replace(".html", self.suffix)) for _, url in self.inventory().values()]
        for name, link in links:
            path, _, anchor = link.partition("#")
            path = posixpath.normpath(posixpath.join(name, "..", path) if name else path)
            path = name if link[0] == "#" else path
            if path not in anchors or (anchor and anchor not in anchors[path]):
                dead.append(f"{name}: {link}")
        return dead

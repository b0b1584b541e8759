"""Reads the manual's Markdown: its code blocks, links and headings."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]

BLOCK = re.compile(
    r"(?:^ *<!-- not run: (?P<excuse>.+) -->\n+)?"
    r"(?:^ *```(?P<language>.*)\n(?P<fenced>(?:.*\n)*?) *```$"
    r"|(?<=\n\n)(?P<indented>(?: {4}.*\n)+))",
    re.MULTILINE,
)


@dataclass
class Block:
    page: str
    line: int
    language: str
    code: str
    excuse: str | None

    def __str__(self):
        return f"{self.page}:{self.line}"


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.blocks = [self._block(match) for match in BLOCK.finditer(self.text)]
        self.prose = BLOCK.sub("", self.text)

    def __str__(self):
        return self.path.name

    def _block(self, match):
        style, language = ("indented", "sh") if match["indented"] else ("fenced", match["language"])
        line = self.text.count("\n", 0, match.start(style)) + 1
        return Block(str(self), line, language, textwrap.dedent(match[style]), match["excuse"])

    def runnable(self, language):
        return [each for each in self.blocks if each.language == language and not each.excuse]

    def quoted(self):
        """What stands between backticks."""
        return re.findall(r"`([^`]+)`", self.prose)

    def links(self):
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", self.prose))

    def anchors(self):
        """As GitHub makes them of headings."""
        headings = re.findall(r"^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]

"""MkDocs hooks: the API reference, and a page for each file outside `docs` that a page links to."""

import json
import os
import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File
from pygments.formatters import HtmlFormatter

ROOT = Path(__file__).parents[1].resolve()
DOCS = ROOT / "docs"
PACKAGES = "rings arith models cost explore rtl vectors sim riscv soc devices errors".split()  # noqa: SIM905
LANGUAGES = {".py": "python", ".h": "c", ".sv": "systemverilog", ".v": "verilog", ".toml": "toml"}
LINK = re.compile(r"(?<=\]\()\.\./[^)#\s]+")
STYLE = """
.wy-nav-content { max-width: 62rem; }
.rst-content table.docutils td, .rst-content table.docutils th { white-space: normal; }
.rst-content table.docutils td code { white-space: nowrap; }
.rst-content pre code { font-size: 12px; }
"""


class FencedExamples(griffe.Extension):
    """Markdown would take a docstring's >>> for a quotation."""

    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring:
            examples = re.compile(r"^>>> .*(\n.+)*", re.MULTILINE)
            obj.docstring.value = examples.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)


def on_config(config):
    config.nav.append({"Python API": [f"api/{name}.md" for name in PACKAGES]})


def on_files(files, config):
    colours = HtmlFormatter().get_style_defs(".highlight")
    files.append(File.generated(config, "manual.css", content=colours + STYLE))
    for name in PACKAGES:
        text = f"# pqntt.{name}\n\n::: pqntt.{name}\n"
        files.append(File.generated(config, f"api/{name}.md", content=text))
    linked = {
        (page.parent / link).resolve()
        for page in DOCS.rglob("*.md")
        for link in LINK.findall(page.read_text(encoding="utf-8"))
    }
    for path in linked:
        if not path.is_relative_to(DOCS):
            files.append(File.generated(config, page_of(path), content=shown(path)))


def on_page_markdown(markdown, page, **_):
    folder = (DOCS / page.file.src_uri).parent

    def moved(link: re.Match[str]) -> str:
        path = (folder / link[0]).resolve()
        if path.is_relative_to(DOCS):
            return link[0]
        return Path(os.path.relpath(DOCS / page_of(path), folder)).as_posix()

    return LINK.sub(moved, markdown)


def page_of(path: Path) -> str:
    return f"source/{'-'.join(path.relative_to(ROOT).parts)}.md"


def shown(path: Path) -> str:
    title = f"# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_dir():
        return title + "".join(f"- `{x.name}`\n" for x in sorted(path.iterdir()) if x.is_file())
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return text
    if path.suffix == ".ipynb":
        return "\n\n".join(part for cell in json.loads(text)["cells"] for part in parts_of(cell))
    return title + fenced(text, LANGUAGES.get(path.suffix, "text"))


def parts_of(cell: dict):
    source = "".join(cell["source"])
    yield source if cell["cell_type"] == "markdown" else fenced(source, "python")
    for output in cell.get("outputs", ()):
        data = output.get("data", {"text/plain": output.get("text", "")})
        if "image/png" in data:
            yield f'<img alt="A plot" src="data:image/png;base64,{data["image/png"]}">'
        else:
            yield fenced("".join(data["text/plain"]), "text")


def fenced(text: str, language: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````"

"""The docs' examples run, their links lead somewhere, and nothing public is missing from them."""

import re
import shlex
import shutil
import textwrap
from pathlib import Path

import pytest
import typer

import onsi
from onsi.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def examples(page):
    blocks = re.findall(r"^ *```(sh|python)\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, textwrap.dedent(code)) for language, code in blocks]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: str(page.relative_to(ROOT))
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    for folder in ("data", "ontologies"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            match shlex.split(line.removeprefix("./run "), comments=True):
                case ["onsi", *arguments]:
                    result = cli(*arguments)
                    assert result.code == 0, f"{line}\n{result.err}"
                case ["cp", source, target]:
                    shutil.copy(source, target)
                case other:
                    assert other == ["pytest"], f"This test cannot run {line!r}"


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from commands(command)


def test_every_command_option_and_public_name_is_documented():
    root = typer.main.get_command(app)
    overview = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in root.commands if f"`onsi {name} " not in overview] == []
    assert [name for name in onsi.__all__ if f"`{name}`" not in overview] == []
    for name, command in commands(root):
        words = [name, *(option for each in command.params for option in each.opts if option.startswith("-"))]
        assert [word for word in words if not re.search(rf"[` \[]{word}[` \]]", MANUAL)] == [], name


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"

import re
from pathlib import Path

import pytest
import typer

from stockyard_assets import api
from stockyard_assets.cli.main import app
from stockyard_assets.defs.definitions import ASSETS
from stockyard_assets.models.recipe import ModelSettings, NetworkSettings, Recipe
from stockyard_assets.store.tables.reference import column_reference

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", ROOT / "data" / "README.md", *(ROOT / "docs").glob("*.md"))
}


def undocumented(names, page):
    code = " ".join(re.findall(r"`+([^`]+)`+", PAGES[ROOT / "docs" / page]))
    return set(names) - set(re.findall(r"[\w-]+", code))


def test_the_column_reference_is_current():
    assert PAGES[ROOT / "docs" / "columns.md"] == column_reference()


def test_every_public_name_is_documented():
    commands = typer.main.get_command(app).commands
    options = {
        name for command in commands.values() for p in command.params for name in p.opts if name.startswith("--")
    }
    checks = {spec.name for asset in ASSETS for spec in asset.check_specs}
    assert not undocumented([*commands, *options], "commands.md")
    assert not undocumented(api.__all__, "python.md")
    assert not undocumented(checks, "operations.md")
    assert not undocumented(
        [*Recipe.model_fields, *ModelSettings.model_fields, *NetworkSettings.model_fields], "models.md"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]

"""The walk-throughs' commands, run as a reader would type them, print what the pages show."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
# A block of commands, and the block of output that may follow it.
EXAMPLE = re.compile(r"^```bash\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
# The fixture has installed the package and built the demo, and the UI would never return.
NOT_RUN = re.compile(r"(make|source|pip) |stockyard (demo|ui)\b")


def words(text):
    """Numbers, and ids with a digit in them, depend on the processor that trained the model."""
    return {word for word in re.findall(r"\w+", text) if not re.search(r"\d", word)}


@pytest.mark.parametrize("page", ["analyst.md", "coach.md"])
def test_a_walkthrough_prints_what_its_page_shows(page, installed_demo, tmp_path):
    shutil.copytree(installed_demo.folder / "data", tmp_path / "data")
    text = (DOCS / page).read_text(encoding="utf-8")
    examples = EXAMPLE.findall(text)
    assert sum(bool(shown) for _, shown in examples) == text.count("```text") > 0
    for block, shown in examples:
        printed = ""
        for line in (line for line in block.splitlines() if not NOT_RUN.match(line)):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "stockyard", line
            done = subprocess.run(
                [installed_demo.stockyard, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8"
            )
            assert done.returncode == 0, f"{line}\n{done.stderr}"
            if "--out" in arguments:
                assert (tmp_path / arguments[arguments.index("--out") + 1]).stat().st_size, line
            printed += done.stdout + done.stderr
        assert not words(shown) - words(printed), f"{block}{printed}"

import re
from xml.etree import ElementTree

import pytest
from markupsafe import escape

from stockyard_assets import api
from stockyard_assets.simulation.device_formats import as_trackman
from stockyard_tests.helpers import stockyard


def test_a_packet_has_a_page_a_pitcher_and_keeps_names_as_text(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = game[game["inning"] <= 3]
    rows = as_trackman(game)
    rows["Pitcher"] = rows["Pitcher"].mask(rows["Pitcher"] == rows["Pitcher"].iloc[0], "<script>$x$</script>")
    rows.to_csv("game.csv", index=False)
    overview = stockyard("report", "game.csv", "--out", "a.html", "--format", "json").table()
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert len(overview) == page.count('class="pitcher"') == game["pitcher"].nunique()
    assert "&lt;script&gt;" in page and not re.search(r"<script|src=|url\(|https?:|\bnan\b", page)
    assert len([ElementTree.fromstring(chart) for chart in re.findall("<svg.*?</svg>", page)]) >= 2 * len(overview)
    assert overview["innings"].sum() == pytest.approx(6)
    first = api.design(int(overview["pitcher"][0]), source="game.csv").query("change != 'add'").iloc[0]
    assert escape(first["advice"]) in page and f"{first['runs_per_100']:+.2f} runs per 100" in page
    staff = api.report("game.csv", "a.pdf", team=overview["team"][0].lower())
    assert set(staff["team"]) == {overview["team"][0]}
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == len(staff) + 1

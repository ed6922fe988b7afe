from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

import pytest

from stockyard_assets import api
from stockyard_assets.advice.reference import Reference
from stockyard_assets.reports.quality_summary import describe_samples, summarise
from stockyard_assets.reports.site.comparables import comparables
from stockyard_assets.reports.site.contents import season_contents
from stockyard_assets.reports.site.designs import check_teams, staff_designs
from stockyard_assets.reports.site.packing import rounded
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import MODEL_QUALITY


@pytest.fixture(scope="module")
def quality(built):
    return built.read(MODEL_QUALITY)


def changed(quality, metric, **values):
    rows = quality.copy()
    rows.loc[(rows["metric"] == metric) & (rows["grade"] == "pitching"), list(values)] = list(values.values())
    return rows


def test_the_quality_page_opens_with_an_answer_that_follows_the_figures(built, quality):
    summary = summarise(quality)
    assert summary.answer.startswith("Yes") and summary.answer in (built.reports / "quality.html").read_text(
        encoding="utf-8"
    )
    pitchers = quality.query("season == 2024 and metric == 'r_pitcher' and grade == 'pitching'")["n"].item()
    assert f"Over {pitchers} pitchers" in summary.findings[0]
    assert summarise(changed(quality, "r_pitcher", value=0.1)).answer.startswith("No")
    assert summarise(changed(quality, "log_loss_before_recalibration", value=2.0)).answer.startswith("No")
    assert summarise(changed(quality, "r_pitcher", low=-0.1)).answer.startswith("Probably")
    assert "too few" in summarise(quality[quality["metric"] != "r_pitcher"]).answer


def test_mlbs_figures_are_never_passed_off_as_another_leagues(quality):
    borrowed = quality[quality["season"] == 2023].assign(sample="held out in MLB")
    assert summarise(borrowed).answer.startswith("It has not been measured in this league")
    assert "from MLB pitches" in describe_samples(borrowed, "college", "MLB", "2023")[0]
    [own] = describe_samples(quality[quality["sample"] == "new season"], "college", "MLB", "2023")
    assert "college pitches" in own and "MLB" not in own


@pytest.mark.parametrize("extra_digits", [0, 1, 4])
@pytest.mark.parametrize(("value", "places"), [(113.497, 0), (113.49999, 0), (12.5, 0), (6.25, 1), (-0.125, 2)])
def test_a_browser_rounds_what_it_is_sent_to_what_the_command_line_prints(value, places, extra_digits):
    in_a_browser = Decimal(rounded(value, places, extra_digits)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert str(in_a_browser) == f"{value:.{places}f}"


def test_comparables_found_in_bulk_are_those_of_the_command(built):
    profiles, found = comparables(built, Reference.load(built, 2024), 2024)
    profiles = profiles.set_index("id")
    for pitcher in list(found)[:: len(found) // 3]:
        code, pitches = next(iter(found[pitcher]["pitches"].items()))
        for pitch_type, nearest in ((None, found[pitcher]["arsenals"]), (code, pitches)):
            expected = api.comps(pitcher, pitch_type, 2024, limit=len(nearest), data_dir=built.root)
            distances, ids = map(list, zip(*nearest, strict=True))
            assert list(profiles.loc[ids, "pitcher"]) == list(expected["pitcher"])
            assert distances == pytest.approx(list(expected["distance"]), abs=0.051)


def test_ranked_design_advice_is_only_for_named_teams_and_an_unknown_one_is_named(built, champion, monkeypatch):
    assert check_teams(built, 2024).passed
    settings = replace(Settings.load(built), design_teams=["NOWHERE"])
    monkeypatch.setattr(Settings, "load", lambda _: settings)
    assert not staff_designs(built, champion, Reference.load(built, 2024), 2024)
    assert not (result := check_teams(built, 2024)).passed and "NOWHERE" in str(result)


def test_a_page_reads_nothing_of_a_later_season(built, champion):
    watched = Store(built.root)
    season_contents(watched, champion, 2023)
    assert watched.consulted and not [path for path in watched.consulted if "2024" in path]

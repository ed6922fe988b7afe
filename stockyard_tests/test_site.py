from decimal import ROUND_HALF_UP, Decimal

import pytest

from stockyard_assets.reports.quality_summary import describe_samples, summarise
from stockyard_assets.reports.site.packing import rounded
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
    assert summary.answer.startswith("Yes") and summary.answer in (built.reports / "quality.html").read_text()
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


@pytest.mark.parametrize("extra_digits", [0, 1, 3])
@pytest.mark.parametrize(("value", "places"), [(113.497, 0), (113.49999, 0), (12.5, 0), (6.25, 1), (-0.125, 2)])
def test_a_browser_rounds_what_it_is_sent_to_what_the_command_line_prints(value, places, extra_digits):
    in_a_browser = Decimal(rounded(value, places, extra_digits)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert str(in_a_browser) == f"{value:.{places}f}"

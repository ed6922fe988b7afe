from stockyard_assets.reports import glossary
from stockyard_assets.reports.glossary import how_settled, meanings


def test_how_settled_a_grade_is_follows_its_printed_margin():
    words = [how_settled(margin) for margin in (1, 4.4, 4.6, 12, 19, float("nan"))]
    assert words == ["settled", "settled", "firming", "rough", "too early", ""]


def test_only_what_is_shown_is_explained():
    said = meanings(["name", "stuff_plus", "ride_in"])
    assert said == [glossary.SCALE, glossary.MEANINGS["stuff_plus"], glossary.MEANINGS["ride_in"]]
    assert glossary.MARGINS in meanings(["stuff_plus", "stuff_plus_margin"])

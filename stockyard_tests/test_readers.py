import gzip

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.loading import read_pitches
from stockyard_assets.sources.fangraphs import TYPES as LINE_TYPES
from stockyard_assets.sources.fangraphs import read_export
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheets import read_sheet
from stockyard_assets.sources.savant.rows import NEEDED_TO_STORE, TYPES, merge_pitches
from stockyard_assets.store.schema import DATE, FLOAT
from stockyard_tests.helpers import as_raw

RESAVED = {
    "bom.csv": lambda rows: rows.to_csv(index=False).encode("utf-8-sig"),
    "semicolons.csv": lambda rows: rows.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y").encode(),
    "windows.csv": lambda rows: rows.to_csv(index=False, date_format="%m/%d/%y", lineterminator="\r\n").encode(
        "cp1252"
    ),
    "unicode.txt": lambda rows: rows.to_csv(index=False, sep="\t").encode("utf-16"),
    "titled.csv": lambda rows: f"My pitches\n\n{rows.to_csv(index=False)}\n,,,\n".encode(),
    "shouting.csv": lambda rows: rows.rename(columns=lambda name: name.upper().replace("_", " ")).to_csv().encode(),
    "from_r.csv": lambda rows: rows.to_csv(na_rep="NA").encode(),
    "old.csv": lambda rows: pd.concat([rows, rows[["pitcher"]]], axis=1).to_csv(index=False, na_rep="null").encode(),
    "joined.csv": lambda rows: (rows[:99].to_csv(index=False) + rows[90:].to_csv(index=False)).encode(),
    "zipped.csv.gz": lambda rows: gzip.compress(rows[::-1].to_csv(index=False).encode()),
    "columns.parquet": lambda rows: rows[rows.columns[::-1]].to_parquet(),
}


def read(path):
    return merge_pitches([read_pitches(read_sheet(path, TYPES), path.name, NEEDED_TO_STORE)])


@pytest.mark.parametrize("name", [*RESAVED, "excel.xlsx"])
def test_a_resaved_file_reads_like_the_clean_one(game, tmp_path, name):
    game["player_name"] = game["player_name"].str.replace("Sim", "Símulo")
    if name in RESAVED:
        (tmp_path / name).write_bytes(RESAVED[name](game))
    else:
        game.to_excel(tmp_path / name, index=False, startrow=2)
    pd.testing.assert_frame_equal(read(tmp_path / name), as_raw(game))


@pytest.mark.parametrize(
    ("column", "factor"),
    [("release_speed", 1.609), ("release_speed", 0.447), ("pfx_z", 12), ("plate_z", 12), ("release_pos_z", 0.3048)],
)
def test_wrong_units_are_refused(game, column, factor):
    with pytest.raises(StockyardError, match=column):
        as_raw(game.assign(**{column: game[column] * factor}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda rows: rows.drop(columns="pfx_x").to_csv(), "no column pfx_x"),
        (lambda rows: rows.assign(game_date="6/7/2024").to_csv(), "game_date.*day or month"),
        (lambda rows: rows.assign(release_speed="fast").to_csv(), "release_speed has 'fast'"),
        (lambda rows: rows.assign(p_throws="both").to_csv(), "p_throws"),
        (lambda rows: rows.to_csv()[:5000], "does not fit its header"),
        (lambda rows: "<html>Sign in</html>", "no header row"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(game, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_text(content(game))
    with pytest.raises(StockyardError, match=f"bad.csv.*{cause}"):
        read(tmp_path / "bad.csv")


@given(st.lists(st.floats(-5000, 5000).map(lambda value: round(value, 2)), min_size=1), st.booleans())
def test_formatted_numbers_read_back(values, european):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", ".,") if european else {}) for value in values]
    assert typed(pa.table({"x": cells}), {"x": FLOAT}, "")["x"].tolist() == values


@pytest.mark.parametrize(
    "spelling", ["2024-06-15T00:00:00Z", "6/15/24", "15/06/2024", "15-Jun-24", "20240615", "45458"]
)
def test_dates_in_any_clear_spelling(spelling):
    assert typed(pa.table({"d": [spelling]}), {"d": DATE}, "")["d"][0] == pd.Timestamp("2024-06-15")


def test_a_later_file_wins_and_erases_nothing(game):
    later = game[100:].drop(columns="arm_angle").assign(pitch_type="ST")
    merged = merge_pitches([as_raw(game[:200]), as_raw(later)])
    assert len(merged) == len(game)
    assert merged["pitch_type"].tolist() == [*game["pitch_type"][:100], *["ST"] * len(later)]
    assert merged["arm_angle"][:200].tolist() == game["arm_angle"][:200].tolist()


def test_a_batters_name_is_never_taken_for_the_pitchers(game):
    batter = "Batter " + game["batter"].astype(str)
    by_batter = game.assign(
        player_name=batter + ", Sim", des=("S " + batter + " is out.").where(game["events"].notna())
    )
    for rows in (by_batter, by_batter[by_batter["at_bat_number"] == 1], by_batter[:1].assign(des=None)):
        assert as_raw(rows)["player_name"].isna().all()
    assert as_raw(game)["player_name"].tolist() == game["player_name"].tolist()


def test_an_export_takes_its_season_from_its_name_and_innings_in_thirds(tmp_path):
    content = "Name,G,GS,IP,K%,WAR,MLBAMID\nSim Pitcher 001,30,12,77.1,25.0%,1.5,9000001\n"
    for name in ("lines 2021.csv", "lines.csv"):
        (tmp_path / name).write_text(content)
    line = read_export(read_sheet(tmp_path / "lines 2021.csv", LINE_TYPES), "lines 2021.csv").iloc[0]
    assert (line["season"], line["innings"], line["strikeout_rate"]) == (2021, pytest.approx(77 + 1 / 3), 0.25)
    with pytest.raises(StockyardError, match="no Season column"):
        read_export(read_sheet(tmp_path / "lines.csv", LINE_TYPES), "lines.csv")


@pytest.mark.parametrize("name", ["bom.csv", "zipped.csv.gz", "columns.parquet"])
def test_a_file_too_large_for_memory_is_refused(game, tmp_path, monkeypatch, name):
    monkeypatch.setattr("stockyard_assets.sources.files.sheets.MAX_BYTES", 40_000)
    monkeypatch.setattr("stockyard_assets.sources.files.sheets.MAX_ROWS", 100)
    (tmp_path / name).write_bytes(RESAVED[name](game))
    with pytest.raises(StockyardError, match="Split it by season"):
        read(tmp_path / name)

import gzip
import io
import zipfile

import duckdb
import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.reader import open_input
from stockyard_assets.sources.savant.rows import ALIASES, KEY, merge_pitches, read_rows_to_store
from stockyard_assets.sources.to_grade import read_pitches
from stockyard_assets.store.schema import DATE, FLOAT
from stockyard_tests.helpers import as_raw, pitches_of

BULLPEN = ["pitcher", "p_throws", "pitch_type", "release_speed", "release_pos_x", "release_pos_z", "pfx_x", "pfx_z"]
BULLPEN += ["release_spin_rate", "release_extension"]
PITCH_NAMES = {"FF": "4-Seam Fastball", "SI": "Sinker", "SL": "Slider", "CU": "Curveball", "CH": "Changeup"}


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, rows in sheets.items():
            rows.to_excel(writer, sheet_name=name, index=False, startrow=2)
    return content.getvalue()


def archive(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, member in members.items():
            zipped.writestr(name, member)
    return content.getvalue()


RESAVED = {
    "bom.csv": lambda rows: rows.to_csv(index=False).encode("utf-8-sig"),
    "semicolons.csv": lambda rows: rows.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y").encode(),
    "windows.csv": lambda rows: rows.to_csv(index=False, date_format="%m/%d/%y", lineterminator="\r\n").encode(
        "cp1252"
    ),
    "unicode.txt": lambda rows: rows.to_csv(index=False, sep="\t").encode("utf-16"),
    "titled.csv": lambda rows: f"My pitches\npitcher,season\n\n{rows.to_csv(index=False)}\n,,,\n".encode(),
    "shouting.csv": lambda rows: rows.rename(columns=lambda name: name.upper().replace("_", " ")).to_csv().encode(),
    "from_r.csv": lambda rows: rows.to_csv(na_rep="NA").encode(),
    "day_numbers.csv": lambda rows: (
        rows.assign(game_date=(rows["game_date"] - pd.Timestamp(0)).dt.days).to_csv().encode()
    ),
    "old.csv": lambda rows: pd.concat([rows, rows[["pitcher"]]], axis=1).to_csv(index=False, na_rep="null").encode(),
    "joined.csv": lambda rows: (rows[:99].to_csv(index=False) + "\ufeff" + rows[90:].to_csv(index=False)).encode(),
    "two_layouts.csv": lambda rows: (rows[:99].to_csv() + rows[99:][rows.columns[::-1]].to_csv()).encode(),
    "stacked.csv": lambda rows: pd.concat([rows[:99], rows[99:].rename(columns=str.upper)]).to_csv().encode(),
    "two_cases.csv": lambda rows: (rows[:99].to_csv() + rows[99:].rename(columns=str.upper).to_csv()).encode(),
    "sabrmetrics.csv": lambda rows: rows.rename(columns={n: a[0] for n, a in ALIASES.items()}).to_csv().encode(),
    "pitch_names.csv": lambda rows: (
        rows.assign(pitch_name=rows["pitch_type"].map(PITCH_NAMES)).drop(columns="pitch_type").to_csv().encode()
    ),
    "zeros.csv": lambda rows: rows.fillna({"on_1b": 0, "on_2b": 0, "launch_speed": 0}).to_csv().encode(),
    "zipped.csv.gz": lambda rows: gzip.compress(rows[::-1].to_csv(index=False).encode()),
    "columns.parquet": lambda rows: rows[rows.columns[::-1]].to_parquet(),
    "sheets.xlsx": lambda rows: workbook(pivot=rows[["pitch_type", "balls"]][:3], one=rows[:99], two=rows[99:]),
    "archive.zip": lambda rows: archive(
        **{"a.csv": rows[:99].to_csv(), "b.parquet": rows[99:].to_parquet(), "c.pdf": "", "__MACOSX/._a.csv": "\0"}
    ),
}
IN_MEMORY = {
    "key in the index": lambda rows: rows.set_index(KEY),
    "categories and objects": lambda rows: rows.astype(
        {"pitch_type": "category", "pitcher": object, "game_date": object}
    ),
    "polars": lambda rows: polars.from_pandas(rows).with_columns(polars.col("stand").cast(polars.Categorical)),
    "lazy polars": lambda rows: polars.from_pandas(rows).lazy(),
    "arrow": pa.Table.from_pandas,
    "duckdb": lambda rows: duckdb.from_arrow(pa.Table.from_pandas(rows)),
}


def read(given):
    return merge_pitches([read_rows_to_store(sheet) for sheet in open_input(given).savant])


@pytest.mark.parametrize("name", RESAVED)
def test_a_resaved_file_reads_like_the_clean_one(game, tmp_path, name):
    game["player_name"] = game["player_name"].str.replace("Sim", "Símulo")
    (tmp_path / name).write_bytes(RESAVED[name](game))
    pd.testing.assert_frame_equal(read(tmp_path / name), as_raw(game))


@pytest.mark.parametrize("kind", IN_MEMORY)
def test_a_table_in_memory_reads_like_the_file(game, kind):
    pd.testing.assert_frame_equal(read(IN_MEMORY[kind](game)), as_raw(game))


def test_what_is_no_table_is_refused(game):
    with pytest.raises(StockyardError, match="cannot be read from a dict"):
        read_pitches([game.to_dict()])


@pytest.mark.parametrize(
    ("column", "factor"),
    [
        *(("release_speed", factor) for factor in (1.609, 0.447)),
        *((column, factor) for column in ("pfx_x", "pfx_z", "plate_z") for factor in (12, 0.3048, -1)),
        *((column, -1) for column in ("plate_x", "release_pos_x", "arm_angle")),
        *((column, 0.3048) for column in ("release_pos_x", "release_pos_z", "release_extension")),
        *((column, np.pi / 180) for column in ("spin_axis", "arm_angle")),
        ("release_spin_rate", 1 / 60),
    ],
)
def test_wrong_units_and_signs_are_refused_by_column(game, column, factor):
    with pytest.raises(StockyardError, match=column):
        as_raw(game.assign(**{column: game[column] * factor}))


def test_a_sign_that_is_wrong_for_one_pitcher_is_refused(season):
    rows = season[:6000]
    his = rows["pitcher"] == rows["pitcher"].iloc[0]
    with pytest.raises(StockyardError, match="pfx_x"):
        as_raw(rows.assign(pfx_x=rows["pfx_x"].mask(his, -rows["pfx_x"])))


def test_a_sheet_of_averages_beside_the_pitches_is_skipped_and_named(game, tmp_path):
    averages = game[BULLPEN].groupby(["pitcher", "p_throws", "pitch_type"], as_index=False).mean()
    (tmp_path / "both.xlsx").write_bytes(workbook(pitches=game[BULLPEN], summary=averages))
    given = read_pitches([tmp_path / "both.xlsx"])
    assert len(given.pitches) == len(game) and "holds averages" in " ".join(given.notes)


def test_a_sign_that_is_wrong_in_part_of_a_file_is_refused(game):
    with pytest.raises(StockyardError, match="pfx_x has the opposite sign"):
        as_raw(game.assign(pfx_x=game["pfx_x"].where(game["inning"] < 7, -game["pfx_x"])))


def test_a_submariner_whose_fastball_rides_is_not_taken_for_metres(game):
    low = game[BULLPEN].assign(release_pos_z=2.2, release_pos_x=game["p_throws"].map({"R": -4.1, "L": 4.1}))
    assert len(read_pitches([low]).pitches) == len(game)


def test_a_fastball_that_hardly_breaks_is_not_taken_for_metres(game):
    fastball = game["pitch_type"].isin(["FF", "SI"])
    flat = game[["pfx_x", "pfx_z"]].mul(fastball.map({True: 0.35, False: 1}), axis=0)
    assert len(read_pitches([game[BULLPEN].assign(**flat)]).pitches) == len(game)


@pytest.mark.parametrize(
    ("columns", "factor", "cause"),
    [
        (["pfx_x", "pfx_z"], 0.3048, "pfx_x or pfx_z .* metres"),
        (["release_pos_x", "release_pos_z"], 0.3048, "release_pos_z .* metres"),
        (["release_speed"], 0.447, "release_speed .* metres a second"),
        (["pfx_x"], -1, "pfx_x .* hand"),
        (["pfx_z"], -1, "pfx_z .* sink"),
        (["release_pos_x"], -1, "release_pos_x .* hand"),
        (["pfx_x", "release_pos_x"], -1, "mirrored"),
        (["pfx_x"], 0, "pfx_x holds nothing"),
    ],
)
def test_a_bullpen_is_checked_without_a_flight(game, columns, factor, cause):
    assert len(read_pitches([game[BULLPEN]]).pitches) == len(game)
    with pytest.raises(StockyardError, match=cause):
        read_pitches([game[BULLPEN].assign(**game[columns] * factor)])


@pytest.mark.parametrize("column", ["arm_angle", "spin_axis", "release_spin_rate", "release_extension", "sz_top"])
def test_a_column_of_zeros_is_a_missing_column(game, column):
    pd.testing.assert_frame_equal(as_raw(game.assign(**{column: 0})), as_raw(game.assign(**{column: np.nan})))


def test_a_sidearmers_one_zero_is_kept(game):
    game.loc[0, "arm_angle"] = 0
    assert as_raw(game)["arm_angle"][0] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda rows: rows.drop(columns="pfx_x").to_csv(), "no column pfx_x"),
        (lambda rows: rows.assign(game_date="6/7/2024").to_csv(), "game_date.*day or month"),
        (lambda rows: rows.assign(game_date=1718409600000).to_csv(), "game_date.*no date"),
        (lambda rows: rows.assign(release_speed="fast").to_csv(), "release_speed has 'fast'"),
        (lambda rows: rows.assign(p_throws="both").to_csv(), "p_throws"),
        (lambda rows: pd.concat([rows, rows.assign(batter=1)]).to_csv(), "do not tell its pitches apart"),
        (lambda rows: rows.to_csv()[:5000], "does not fit its header"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(game, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_text(content(game))
    with pytest.raises(StockyardError, match=f"bad.csv.*{cause}"):
        read(tmp_path / "bad.csv")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<html>Sign in</html>", "no header row"),
        ("pitches,player_id,player_name,total_pitches,velocity\n9,1,Sim,9,90\n", "summaries.*Download Data"),
        ("Name,G,GS,IP,WAR,MLBAMID\nSim,30,30,180,3,1\n", "season lines.*run --from"),
        (",".join(BULLPEN), "a header and no pitches"),
    ],
)
def test_another_kind_of_file_is_called_what_it_is(tmp_path, content, kind):
    (tmp_path / "other.csv").write_text(content)
    with pytest.raises(StockyardError, match=f"other.csv.*{kind}"):
        read_pitches([tmp_path / "other.csv"])


@pytest.mark.parametrize("name", ["zipped.csv.gz", "columns.parquet", "sheets.xlsx", "archive.zip"])
def test_a_damaged_file_is_named(game, tmp_path, name):
    (tmp_path / name).write_bytes(RESAVED[name](game[:120])[:3000])
    with pytest.raises(StockyardError, match=f"{name} cannot be read"):
        read(tmp_path / name)


def test_a_fault_of_ours_is_not_blamed_on_the_file(game, tmp_path, monkeypatch):
    game.to_csv(tmp_path / "good.csv")
    monkeypatch.setattr("stockyard_assets.sources.files.text.DELIMITERS", None)
    with pytest.raises(TypeError):
        read(tmp_path / "good.csv")


@pytest.mark.parametrize("name", ["bom.csv", "zipped.csv.gz", "columns.parquet", "archive.zip"])
def test_a_file_too_large_for_memory_is_refused(game, tmp_path, monkeypatch, name):
    monkeypatch.setattr("stockyard_assets.sources.files.sheet.MAX_BYTES", 60_000)
    monkeypatch.setattr("stockyard_assets.sources.files.sheet.MAX_ROWS", 100)
    (tmp_path / name).write_bytes(RESAVED[name](game))
    with pytest.raises(StockyardError, match="Split it by season"):
        read(tmp_path / name)


def test_a_workbook_too_large_for_memory_is_refused_unopened(game, tmp_path, monkeypatch):
    monkeypatch.setattr("stockyard_assets.sources.files.workbooks.CalamineWorkbook", None)
    (tmp_path / "wide.xlsx").write_bytes(archive(**{"xl/worksheets/sheet1.xml": '<dimension ref="A1:XFD1048576"/>'}))
    (tmp_path / "long.xlsx").write_bytes(workbook(pitches=game[:50]))
    monkeypatch.setattr("stockyard_assets.sources.files.workbooks.MAX_XML_BYTES", 50_000)
    for name in ("wide.xlsx", "long.xlsx"):
        with pytest.raises(StockyardError, match=f"{name} is too large"):
            read(tmp_path / name)


def test_a_file_at_savants_limit_is_said_to_be_cut(season):
    for rows, is_cut in ((25_000, True), (24_999, False)):
        assert ("probably cut" in " ".join(read_pitches([season[:rows]]).notes)) == is_cut


@given(st.lists(st.floats(-5000, 5000).map(lambda value: round(value, 2)), min_size=1), st.booleans())
def test_formatted_numbers_read_back(values, european):
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", ".,") if european else {}) for value in values]
    assert typed(pa.table({"x": cells}), {"x": FLOAT}, "")["x"].tolist() == values


@pytest.mark.parametrize(
    "spelling", ["2024-06-15T00:00:00Z", "6/15/24", "15/06/2024", "15-Jun-24", "20240615", "45458", "19889"]
)
def test_dates_in_any_clear_spelling(spelling):
    assert typed(pa.table({"d": [spelling]}), {"d": DATE}, "")["d"][0] == pd.Timestamp("2024-06-15")


def test_a_later_file_wins_and_erases_nothing(game):
    later = game[100:].drop(columns="arm_angle").assign(pitch_type="ST")
    merged = merge_pitches([as_raw(game[:200]), as_raw(later)])
    assert len(merged) == len(game)
    assert merged["pitch_type"].tolist() == [*game["pitch_type"][:100], *["ST"] * len(later)]
    assert merged["arm_angle"][:200].tolist() == game["arm_angle"][:200].tolist()
    assert merged["arm_angle"][200:].isna().all()


def test_the_batter_the_balls_direction_and_the_swing_are_kept(game):
    first = pitches_of(game.assign(hc_x=175.42, hc_y=148.27, bat_speed=71.5, swing_length=7.2)).iloc[0]
    assert first["spray_angle_deg"] == pytest.approx(45) and first["batter"] == game["batter"][0]
    assert (first["bat_speed_mph"], first["swing_length_ft"], first["source"]) == (71.5, 7.2, "savant")

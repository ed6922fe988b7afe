import shutil
import zipfile
from unittest.mock import Mock

import pytest

from stockyard_assets.errors import StockyardError
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.sources.files import opening
from stockyard_assets.sources.local_files import survey
from stockyard_assets.sources.progress import files_to_read, record_files
from stockyard_assets.sources.savant.loading import load_season
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import PITCH_GRADES
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.helpers import LEAGUE, published, stockyard


@pytest.mark.slow
def test_a_run_names_each_files_season_and_what_it_skips_and_outlives_its_files(game, tmp_path):
    (files := tmp_path / "files").mkdir()
    with zipfile.ZipFile(files / "savant.zip", "w") as archive:
        archive.writestr("both.csv", game[:100].to_csv(index=False) + game[100:].to_csv(index=False))
    LEAGUE.lines(2022).drop(columns="Season").to_csv(files / "lines 2022.csv")
    game[:0].to_csv(files / "off day.csv")
    (files / "notes.txt").write_text("Ask about the slider.")
    (files / "report.pdf").write_bytes(b"%PDF")
    store = Store(tmp_path / "data")
    result = stockyard("run", "--from", files, "--data-dir", store.root)
    assert result.code == 0 and len(store.read(PITCH_GRADES)) == len(game), result.text
    for said in (
        "savant.zip: pitches of 2024",
        "lines 2022.csv: lines of 2022",
        "Skipped: notes.txt",
        "Skipped: report.pdf",
        "Skipped: off day.csv",
    ):
        assert said in result.err
    before = published(store)
    shutil.rmtree(files)
    result = stockyard("run", "--data-dir", store.root)
    assert result.code == 0 and "These are gone" in result.err and published(store) == before


def test_a_run_that_could_load_nothing_says_so_and_changes_no_setting(copy, game, tmp_path):
    before = Settings.load(copy)
    game.to_csv(tmp_path / "game.csv")
    game[:0].to_csv(tmp_path / "empty.csv")
    for flags, said in (
        (["--from", tmp_path / "game.csv", "--seasons", 2019], "no pitches of 2019. The files hold 2024."),
        (["--from", tmp_path / "empty.csv"], "empty.csv has a header and no"),
    ):
        for store in (copy, Store(tmp_path / "new")):
            result = stockyard("run", *flags, "--points-per-sd", 15, "--data-dir", store.root)
            assert result.code == 1 and said in result.err
    assert Settings.load(copy) == before and Settings.load(Store(tmp_path / "new")) == Settings()


def test_tables_join_on_the_pitch_id_and_not_on_position(copy):
    expected, targets = read_regular_season(copy, 2024, ["season"], ["rv"]), copy.read(RUN_VALUE_TARGETS, 2024)
    copy.write(RUN_VALUE_TARGETS, targets[::-1], 2024)
    assert read_regular_season(copy, 2024, ["season"], ["rv"]).equals(expected)
    copy.write(RUN_VALUE_TARGETS, targets.assign(pitch_id=targets["pitch_id"] + 1), 2024)
    with pytest.raises(StockyardError, match="behind"):
        read_regular_season(copy, 2024, ["season"], ["rv"])


def test_only_new_files_are_read_unless_an_earlier_one_changed_or_the_table_did(game, tmp_path):
    store, files = Store(tmp_path / "data"), tmp_path / "files"
    files.mkdir()

    def load():
        found = survey(store, Settings(sources=[str(files)]))
        paths = files_to_read(store, RAW_PITCHES, 2024, found)
        store.write(RAW_PITCHES, load_season(store, paths, 2024)[0], 2024)
        record_files(store, RAW_PITCHES, 2024, found)
        return "".join(path.stem for path in paths)

    def add(name, rows):
        rows.to_csv(files / f"{name}.csv")
        return load()

    assert [add("b", game[:100]), add("c", game[100:]), add("a", game[:50])] == ["b", "c", "abc"]
    assert add("b", game[:120]) == "abc" and len(store.read(RAW_PITCHES)) == len(game)
    store.path(RAW_PITCHES, 2024).unlink()
    assert add("d", game[:10]) == "abcd"


def test_a_file_that_could_not_be_opened_is_tried_again(game, tmp_path, monkeypatch):
    game.to_csv(tmp_path / "game.csv")
    store, settings = Store(tmp_path / "data"), Settings(sources=[str(tmp_path / "game.csv")])
    with monkeypatch.context() as locked:
        locked.setattr(opening, "_sheets", Mock(side_effect=PermissionError(13, "in use")))
        assert "in use" in survey(store, settings)[0].error
    assert survey(store, settings)[0].error is None

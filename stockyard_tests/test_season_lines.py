import pandas as pd
import pytest

from stockyard_assets.baseball.rates import season_age
from stockyard_assets.errors import StockyardError
from stockyard_assets.projection.lines import season_lines
from stockyard_assets.sources.fangraphs.loading import load_lines
from stockyard_assets.sources.local_files import LINES, source_files
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import PITCHERS, REPORTED_LINES

DASHBOARD = (
    "Name,G,GS,IP,FIP,WAR,PlayerId,MLBAMID\nSim One,30,12,77.1,3.456,1.5,1,901\nSim Two,9,0,8.2,4.125,0.1,2,902\n"
)


@pytest.fixture
def load(tmp_path):
    def load(season=2021, **files):
        store = Store(tmp_path / "data")
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content)
        Settings(sources=[str(tmp_path / f"{name}.csv") for name in files]).save(store)
        lines, _ = load_lines(store.read(REPORTED_LINES), source_files(store, LINES), season)
        store.write(REPORTED_LINES, lines, season)
        return lines.set_index("pitcher")

    return load


def with_columns(header, *rows, base=DASHBOARD):
    return "\n".join(f"{line},{more}" for line, more in zip(base.splitlines(), (header, *rows), strict=True))


def test_an_export_takes_its_season_from_its_name_and_innings_in_thirds(load):
    line = load(**{"lines 2021 saved 2025-01-03": with_columns("K%,BB%", "25.0%,8", "20.0%,9")}).loc[901]
    assert line[["season", "innings", "strikeout_rate", "walk_rate"]].tolist() == pytest.approx(
        [2021, 232 / 3, 0.25, 0.08]
    )
    with pytest.raises(StockyardError, match="no Season column"):
        load(**{"lines 2025-01-03": DASHBOARD})


def test_a_fraction_given_a_percent_sign_is_refused(load):
    rows = "".join(f"Sim {n},9,0,9,0,{n},0.25%\n" for n in range(1, 12))
    with pytest.raises(StockyardError, match="K% is a hundred times too small"):
        load(lines_2021="Name,G,GS,IP,WAR,MLBAMID,K%\n" + rows)


def test_a_blank_season_relabels_nothing(load):
    assert load(lines_2024=with_columns("Season", "2021", ""))["season"].tolist() == [2021, 2021]
    with pytest.raises(StockyardError, match="data row 3 has none"):
        load(lines_2024=with_columns("Season", "2021", "2022") + "\nSim Three,9,0,8,4,0,3,903,")


def test_one_decimal_comma_changes_no_other_cell(load):
    with pytest.raises(StockyardError, match="column war has '1,5' in data row 1"):
        load(lines_2021=DASHBOARD.replace("1.5", '"1,5"'))
    european = DASHBOARD.replace(",", ";").replace(".", ",")
    assert load(lines_2021=european)["fip"].tolist() == [3.456, 4.125]


@pytest.mark.parametrize(
    ("header", "row", "entropy"),
    [
        ("FA% (sc),SL% (sc),vFA (sc),FB%,SL%,CT%,CH%", "0.5,0.5,95,0.7,0.1,0.1,0.1", 1),
        ("FA%,SI%,SL%,CH%,vFA", "25%,25%,25%,25%,95", 2),
        ("FB%,SL%,CT%,CH%,FBv", "0.5,0.25,0.25,0,95", 1.5),
        ("SL%,CH%,vFA (pi)", "0.2,0.2,95", float("nan")),
    ],
)
def test_a_pitch_mix_comes_from_one_whole_family(load, header, row, entropy):
    line = load(lines_2021=with_columns(header, row, row)).loc[901]
    assert line[["mix_entropy", "fastball_mph"]].tolist() == pytest.approx([entropy, 95], nan_ok=True)


def test_tabs_of_one_season_combine_in_one_run_or_two(load):
    discipline = "Name,Team,SwStr%,playerid\nSim Two,S01,9.0%,2\nSim One,S01,12.0%,1\n"
    with pytest.raises(StockyardError, match=r"discipline_2021.csv is a FanGraphs tab.*Dashboard tab of 2021"):
        load(discipline_2021=discipline)
    lines = load(discipline_2021=discipline, dashboard_2021=DASHBOARD)
    assert lines[["whiff_rate", "war"]].to_numpy().tolist() == [[0.12, 1.5], [0.09, 0.1]]
    lines = load(advanced_2021="Name,K%,playerid\nSim One,0.3,1\n")
    assert lines.loc[901, ["strikeout_rate", "whiff_rate", "war"]].tolist() == [0.3, 0.12, 1.5]


def test_a_line_without_an_id_is_kept_and_identified_where_it_can_be(load):
    no_ids = "Name,G,GS,IP,WAR,IDfg\nS. One,5,5,20,0.7,1\nSim Two,5,5,20,0.3,77\nSim Three,5,5,20,0.2,3\n"
    lines = load(2020, lines_2020=no_ids, lines_2021=DASHBOARD)
    assert lines.loc[901, "war"] == 0.7 and sorted(lines.loc[lines.index < 0, "name"]) == ["Sim Three", "Sim Two"]


def test_namesakes_without_ids_stay_two_pitchers(load):
    lines = load(lines_2021="Name,Team,G,GS,IP,WAR\nSim Twin,S01,5,5,20,0.7\nSim Twin,S02,9,0,8,0.1\n")
    assert sorted(lines["war"]) == [0.1, 0.7] and lines.index.is_unique


def test_the_pitches_identify_a_line_that_has_only_a_name(copy):
    him = copy.read(PITCHERS, 2024).iloc[-1]
    lines = copy.read(REPORTED_LINES, 2022)
    lines = pd.concat(
        [lines[lines["pitcher"] != him["pitcher"]], lines[:1].assign(pitcher=-7, name=him["name"], war=2.5)]
    )
    copy.write(REPORTED_LINES, lines, 2022)
    assert season_lines(copy, 2022).set_index("pitcher")["war"][him["pitcher"]] == 2.5


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (DASHBOARD.replace(",30,12,", ",30.4,12.2,"), "projections"),
        (DASHBOARD.replace("77.1", "77.4").replace("8.2", "8.9"), "projections"),
        (with_columns("InterSD,ADP", "1,2", "1,2"), "projections"),
        ("Name,G,PA,K%,WAR,MLBAMID\nSim One,150,600,0.25,4,901\n", "batters' lines"),
    ],
)
def test_other_fangraphs_pages_are_not_taken_for_results(load, content, kind):
    with pytest.raises(StockyardError, match=f"lines_2021.csv holds {kind}"):
        load(lines_2021=content)


def test_a_player_is_his_age_on_30_june():
    assert season_age(pd.to_datetime(pd.Series(["1996-06-30", "1996-07-01"])), 2025).tolist() == [29, 28]

"""Savant's rows as TrackMan, Yakkertech and Rapsodo would have exported the same pitches."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.names import first_last

SIDES = {"L": "Left", "R": "Right"}
# A person tags more coarsely than MLB does.
TAGS = {
    **{"FF": "Fastball", "SI": "Sinker", "FC": "Cutter", "SL": "Slider", "ST": "Slider", "SV": "Slider"},
    **{
        "CU": "Curveball",
        "KC": "Curveball",
        "CS": "Curveball",
        "CH": "ChangeUp",
        "FS": "Splitter",
        "KN": "Knuckleball",
    },
}
CALLS = {
    **{"ball": "BallCalled", "blocked_ball": "BallinDirt", "called_strike": "StrikeCalled", "foul": "FoulBall"},
    **dict.fromkeys(["swinging_strike", "swinging_strike_blocked", "foul_tip"], "StrikeSwinging"),
    **{"hit_into_play": "InPlay", "hit_by_pitch": "HitByPitch"},
}
PLAYS = {"single": "Single", "double": "Double", "triple": "Triple", "home_run": "HomeRun"}
BATTED_BALLS = {"ground_ball": "GroundBall", "line_drive": "LineDrive", "fly_ball": "FlyBall", "popup": "Popup"}


def as_trackman(savant: pd.DataFrame) -> pd.DataFrame:
    rows = savant.sort_values(["game_pk", "at_bat_number", "pitch_number"], ignore_index=True)
    top, in_play, dates = (
        rows["inning_topbot"] == "Top",
        rows["description"] == "hit_into_play",
        pd.to_datetime(rows["game_date"]),
    )
    half = rows.groupby(["game_pk", "inning", "inning_topbot"])["at_bat_number"]
    game = dates.dt.strftime("%Y%m%d") + "-" + rows["home_team"] + "-" + rows["game_pk"].astype("str")
    return pd.DataFrame(
        {
            "PitchNo": rows.groupby("game_pk").cumcount() + 1,
            "Date": dates.dt.strftime("%Y-%m-%d"),
            "PAofInning": rows["at_bat_number"] - half.transform("min") + 1,
            "PitchofPA": rows["pitch_number"],
            "Pitcher": rows["player_name"],
            "PitcherId": rows["pitcher"],
            "PitcherThrows": rows["p_throws"].map(SIDES),
            "PitcherTeam": rows["home_team"].where(top, rows["away_team"]),
            "Batter": rows["batter"].astype("str") + ", Batter",
            "BatterId": rows["batter"],
            "BatterSide": rows["stand"].map(SIDES),
            "BatterTeam": rows["away_team"].where(top, rows["home_team"]),
            "Inning": rows["inning"],
            "Top/Bottom": np.where(top, "Top", "Bottom"),
            **{
                header: rows[name]
                for header, name in {"Outs": "outs_when_up", "Balls": "balls", "Strikes": "strikes"}.items()
            },
            "TaggedPitchType": rows["pitch_type"].map(TAGS).fillna("Undefined"),
            "PitchCall": rows["description"].map(CALLS).fillna("Undefined"),
            "KorBB": rows["events"].map({"strikeout": "Strikeout", "walk": "Walk"}).fillna("Undefined"),
            "TaggedHitType": rows["bb_type"].map(BATTED_BALLS).fillna("Undefined"),
            "PlayResult": rows["events"].map(PLAYS).fillna("Out").where(in_play, "Undefined"),
            "RunsScored": rows["post_bat_score"] - rows["bat_score"],
            "RelSpeed": rows["release_speed"],
            "SpinRate": rows["release_spin_rate"],
            "SpinAxis": _axis_of_the_break(rows),
            "RelHeight": rows["release_pos_z"],
            "RelSide": -rows["release_pos_x"],
            "Extension": rows["release_extension"],
            "InducedVertBreak": 12 * rows["pfx_z"],
            "HorzBreak": -12 * rows["pfx_x"],
            "PlateLocHeight": rows["plate_z"],
            "PlateLocSide": -rows["plate_x"],
            "ExitSpeed": rows["launch_speed"],
            "Angle": rows["launch_angle"],
            **{f"v{axis}0": rows[f"v{axis}0"] for axis in "xyz"},
            **{f"a{axis}0": rows[f"a{axis}"] for axis in "xyz"},
            "HomeTeam": rows["home_team"],
            "AwayTeam": rows["away_team"],
            "GameID": game,
            "PitchUID": game + "-" + rows["at_bat_number"].astype("str") + "-" + rows["pitch_number"].astype("str"),
        }
    )


def as_yakkertech(savant: pd.DataFrame) -> pd.DataFrame:
    rows = as_trackman(savant).rename(columns={"PitchUID": "PitchUUID", "TaggedHitType": "HitType"})
    return rows.replace("Undefined", None).assign(
        Date=pd.to_datetime(rows["Date"]).dt.strftime("%m/%d/%Y"),
        GameID="game " + rows["GameID"],
        PitcherId=None,
        BatterId=None,
        SpinAxis=savant.sort_values(["game_pk", "at_bat_number", "pitch_number"])["spin_axis"].to_numpy(),
        yt_RelSpeed=rows["RelSpeed"],
    )


def as_rapsodo(savant: pd.DataFrame, metric: bool = False) -> pd.DataFrame:
    rows = as_trackman(savant)
    mph, inch, foot = (1.609344, 2.54, 0.3048) if metric else (1, 1, 1)
    minutes = ((rows["SpinAxis"] + 180) % 360 * 2).round().astype("Int64")
    breaks = {"VB": inch * rows["InducedVertBreak"], "HB": inch * rows["HorzBreak"]}
    return pd.DataFrame(
        {
            "Player ID": rows["PitcherId"],
            "Player Name": rows["Pitcher"].map(first_last, na_action="ignore"),
            "Date": pd.to_datetime(rows["Date"]).dt.strftime("%a %b %d %Y 5:20:40 PM"),
            "Pitch ID": rows.index,
            "Pitch Type": rows["TaggedPitchType"].replace("Undefined", None),
            "Strike Zone Side": 12 * inch * rows["PlateLocSide"],
            "Strike Zone Height": 12 * inch * rows["PlateLocHeight"],
            "Velocity": mph * rows["RelSpeed"],
            "Total Spin": rows["SpinRate"],
            "Spin Direction": (minutes // 60).astype("str") + ":" + (minutes % 60).astype("str").str.zfill(2),
            "Release Extension (ft)": "-",
            **{f"{name} ({way})": values for way in ("trajectory", "spin") for name, values in breaks.items()},
            "Release Height": foot * rows["RelHeight"],
            "Release Side": foot * rows["RelSide"],
            "Unique ID": rows["PitchUID"],
        }
    )


def _axis_of_the_break(rows: pd.DataFrame) -> pd.Series:
    return (180 + np.degrees(np.arctan2(-rows["pfx_x"], rows["pfx_z"]))) % 360


FORMATS = {"trackman": as_trackman, "yakkertech": as_yakkertech, "rapsodo": as_rapsodo}

"""TrackMan's export, and Yakkertech's, which follows it."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.sources.devices.device import Device, device_dates
from stockyard_assets.sources.devices.words import SIDES, TAGS, match_vocabulary
from stockyard_assets.sources.files.sheet import Sheet
from stockyard_assets.store.schema import FLOAT, TEXT

TEXTS = {
    **{f"{role.lower()}_name": role for role in ("Pitcher", "Batter", "Catcher")},
    **{f"{role.lower()}_id": f"{role}Id" for role in ("Pitcher", "Batter", "Catcher")},
    **{"source_game_id": "GameID", "source_pitch_id": "PitchUID", "hand": "PitcherThrows", "batter_side": "BatterSide"},
    **{"team": "PitcherTeam", "opponent": "BatterTeam", "park": "HomeTeam", "top_of_inning": "Top/Bottom"},
    **{"tagged_type": "TaggedPitchType", "call": "PitchCall", "event": "PlayResult", "batted_ball": "TaggedHitType"},
    "strikeout_or_walk": "KorBB",
}
NUMBERS = {
    **{"order": "PitchNo", "appearance": "PAofInning", "pitch_of_appearance": "PitchofPA", "inning": "Inning"},
    **{"outs": "Outs", "balls": "Balls", "strikes": "Strikes", "runs": "RunsScored", "outs_on_play": "OutsOnPlay"},
    **{"speed_mph": "RelSpeed", "release_x_ft": "RelSide", "release_height_ft": "RelHeight"},
    **{"extension_ft": "Extension", "spin_rpm": "SpinRate", "spin_axis_deg": "SpinAxis"},
    **{"horizontal_break_in": "HorzBreak", "induced_vertical_break_in": "InducedVertBreak"},
    **{"plate_x_ft": "PlateLocSide", "plate_z_ft": "PlateLocHeight"},
    **{f"v{axis}0_ft_s": f"v{axis}0" for axis in "xyz"},
    **{f"a{axis}_ft_s2": f"a{axis}0" for axis in "xyz"},
    **{
        "launch_speed": "ExitSpeed",
        "launch_angle": "Angle",
        "spray_angle_deg": "Bearing",
        "hit_distance_ft": "Distance",
    },
    "launch_direction": "Direction",
}
HEADERS = TEXTS | NUMBERS
TYPES = dict.fromkeys(TEXTS.values(), TEXT) | dict.fromkeys(NUMBERS.values(), FLOAT)
ALIASES = {"PitchUID": ["PitchUUID"], "TaggedHitType": ["HitType"], "GameID": ["GameUID"]}
MARKS = ("RelSpeed", "RelHeight", "RelSide", "InducedVertBreak", "HorzBreak", "PlateLocSide", "TaggedPitchType")
# These are from the pitcher's view, while the flight is already from the catcher's.
MIRRORED = ["release_x_ft", "horizontal_break_in", "plate_x_ft"]
CALLS = {
    **dict.fromkeys(["ballcalled", "ballindirt", "ball", "wildpitch", "passedball"], "ball"),
    **dict.fromkeys(["foulball", "foulballnotfieldable", "foulballfieldable", "foul"], "foul"),
    **dict.fromkeys(["strikeswinging", "foultip"], "swinging_strike"),
    **dict.fromkeys(["ballintentional", "intentionalball"], "intentional"),
    **dict.fromkeys(["automaticball", "automaticstrike"], "automatic"),
    **{"strikecalled": "called_strike", "inplay": "in_play", "hitbypitch": "hit_by_pitch"},
}
PLAYS = {
    **{"single": "single", "double": "double", "triple": "triple", "homerun": "home_run", "error": "field_error"},
    **dict.fromkeys(["out", "sacrifice", "fielderschoice"], "field_out"),
}
STRIKEOUTS_AND_WALKS = {
    "walk": "walk",
    **dict.fromkeys(["strikeout", "strikeoutlooking", "strikeoutswinging"], "strikeout"),
}
BATTED_BALLS = {
    "groundball": "ground_ball",
    "linedrive": "line_drive",
    "flyball": "fly_ball",
    "popup": "popup",
    "bunt": "bunt",
}


def _translate(rows: pd.DataFrame) -> pd.DataFrame:
    call, batted_ball = (
        match_vocabulary(rows["call"], CALLS, keep_unknown=True),
        match_vocabulary(rows["batted_ball"], BATTED_BALLS),
    )
    in_play = call == "in_play"
    rows[MIRRORED] = -rows[MIRRORED]
    return rows.assign(
        hand=match_vocabulary(rows["hand"], SIDES),
        batter_side=match_vocabulary(rows["batter_side"], SIDES),
        top_of_inning=match_vocabulary(rows["top_of_inning"], {"top": "top"}).notna(),
        tagged_type=match_vocabulary(rows["tagged_type"], TAGS),
        call=call,
        event=_events(rows, call),
        bunt=batted_ball == "bunt",
        batted_ball=batted_ball.where(in_play & (batted_ball != "bunt")),
        # A foul is tracked too. `Bearing` is where the ball landed, and `Direction` where it set off.
        spray_angle_deg=rows["spray_angle_deg"].fillna(rows["launch_direction"]).where(in_play),
        **rows[["launch_speed", "launch_angle", "hit_distance_ft"]].where(in_play, axis=0),
    )


def _events(rows: pd.DataFrame, call: pd.Series) -> pd.Series:
    play, in_play = match_vocabulary(rows["event"], PLAYS), call == "in_play"
    # A rare blank is most likely an out. Where a sheet has mostly blanks, nobody kept score.
    is_scored = play.notna()[in_play].groupby(rows["sheet"]).mean() >= 0.5
    play = play.mask(play.isna() & rows["sheet"].isin(is_scored.index[is_scored]), "field_out")
    play = play.mask((play == "field_out") & (rows["outs_on_play"] == 2), "double_play")
    counted_out = match_vocabulary(rows["strikeout_or_walk"], STRIKEOUTS_AND_WALKS).fillna(
        match_vocabulary(rows["event"], STRIKEOUTS_AND_WALKS)
    )
    return play.where(in_play, counted_out).mask(call == "hit_by_pitch", "hit_by_pitch")


def _dates(sheet: Sheet) -> pd.Series:
    """A TrackMan game's id opens with its date, which no spreadsheet rewrites. Else the column, or the name."""
    cells = sheet.select(["GameID", "Date", "RelSpeed"])
    ids = cells["GameID"].cast(TEXT) if "GameID" in cells.column_names else pa.nulls(len(cells), TEXT)
    in_ids = pc.struct_field(pc.extract_regex(ids, r"^(?P<day>20\d{6})-"), 0)
    days = pc.strptime(in_ids, "%Y%m%d", "ms", error_is_null=True).to_pandas()
    if days.isna().any():
        # Yakkertech puts the month first, and a spreadsheet that takes it for the day writes it back in the same place.
        days = days.fillna(device_dates(cells, None if _is_yakkertech(sheet) else "RelSpeed", sheet.label))
    in_name = re.search(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?!\d)", sheet.label)
    named = pd.to_datetime("".join(in_name.groups()) if in_name else "", format="%Y%m%d", errors="coerce")
    # A pitch that the operator added by hand has no date, and belongs to the game around it.
    return days.ffill().bfill().fillna(named)


def _is_yakkertech(sheet: Sheet) -> bool:
    return bool(sheet.has("PitchUUID", "yt_RelSpeed", "yt_Efficiency", "yt_AeroModel"))


TRACKMAN = Device(
    "trackman",
    recognises=lambda sheet: sheet.has(*MARKS) >= 2 and not _is_yakkertech(sheet),
    headers=HEADERS,
    types=TYPES,
    aliases=ALIASES,
    dates=_dates,
    translate=_translate,
    in_titles=(),
    measures_spin_axis=False,
    measures_drag=True,
)
YAKKERTECH = replace(
    TRACKMAN,
    name="yakkertech",
    recognises=lambda sheet: sheet.has(*MARKS) >= 2 and _is_yakkertech(sheet),
    measures_spin_axis=True,
    measures_drag=False,
)

"""Columns that several tables share."""

from stockyard_assets.store.schema import DATE, FLOAT, INT, TEXT, Column

PITCH_KEY = ("game_pk", "at_bat_number", "pitch_number")
GAME = Column("game_pk", INT, "MLB's game id, or one made from a device's")
KEY_COLUMNS = (
    GAME,
    Column("at_bat_number", INT, "Plate appearance within the game"),
    Column("pitch_number", INT, "Pitch within the plate appearance"),
)
SEASON = Column("season", INT, "Calendar year", (2000, 2100))
PITCHER = Column("pitcher", INT, "MLB's player id, or a device's, or one made from his name and team")
NAME = Column("name", TEXT, "Pitcher's name, or his id where no source names him")
PITCH_TYPE = Column("pitch_type", TEXT, "Statcast pitch type")
STAND = Column("stand", TEXT, "Batter's side")
TEAM = Column("team", TEXT, "The team that he pitched for")
PARK = Column("park", TEXT, "Home team")
GAME_DATE = Column("game_date", DATE, "Official date of the game")
GAME_TYPE = Column("game_type", TEXT, "R regular season, S spring, F D L W postseason rounds")


BATTER = Column("batter", INT, "An id like the pitcher's")
PITCH_ID = Column("pitch_id", INT, "Unique to the pitch, and ascending in the order thrown. Tables join on it")


def tracked(name: str, doc: str, bounds: tuple[float, float]) -> Column:
    # Many spring parks have no tracking, so only an all but empty column is a fault.
    return Column(name, FLOAT, doc, bounds, max_null_share=0.9)

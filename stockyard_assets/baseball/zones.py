"""The strike zone, as it is listed and as it is called."""

from dataclasses import dataclass

# When the automated zone came to MLB, and to all of Triple-A.
FIRST_ABS_SEASON, FIRST_ABS_SEASON_IN_TRIPLE_A = 2026, 2023


@dataclass(frozen=True)
class ZoneRules:
    """In feet. The listed edges are the league's means; at the called ones, half of takes are strikes."""

    listed_top: float
    listed_bottom: float
    called_top: float
    called_bottom: float
    called_half_width: float


# Measured at the front of the plate, on MLB's 2023-24 and on the first weeks of the automated zone.
UMPIRED = ZoneRules(listed_top=3.385, listed_bottom=1.597, called_top=3.46, called_bottom=1.50, called_half_width=0.92)
ABS = ZoneRules(listed_top=3.216, listed_bottom=1.623, called_top=3.45, called_bottom=1.57, called_half_width=0.845)

ZONES = {"umpired": UMPIRED, "automated": ABS}

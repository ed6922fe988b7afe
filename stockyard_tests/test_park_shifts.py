import numpy as np
import pandas as pd
import pytest

from stockyard_assets.daily.changes import GameShifts


@pytest.mark.parametrize(("others", "low", "high"), [(2, -0.2, 0), (6, -2, -1.8)])
def test_it_takes_several_pitchers_to_show_that_a_park_reads_slow(others, low, high):
    outings = pd.MultiIndex.from_product([range(others + 1), range(4)], names=["pitcher", "game_pk"]).to_frame(
        index=False
    )
    outings = outings.assign(season=2024, pitch_type="FF", pitches=30, park=outings["game_pk"].astype(str))
    in_last_game, is_him = outings["game_pk"] == 3, outings["pitcher"] == 0
    speeds = np.where(in_last_game & ~is_him, 88.0, 90.0)
    assert low < GameShifts(outings).of_the_others("speed_mph", speeds)[in_last_game & is_him].item() < high

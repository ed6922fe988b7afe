"""Make a data folder's champion the bundle that ships in the package: `python -m` this module, with the folder."""

import shutil
import sys
from pathlib import Path

from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import CARD, SHIPPED, find_champion
from stockyard_assets.store.files import write_json
from stockyard_assets.store.folder import Store


def ship(store: Store) -> None:
    champion = find_champion(store)
    if champion is None or champion.is_shipped or store.simulated or not champion.fidelity_file.exists():
        raise StockyardError(f"{store.root} has no champion of its own, trained on real pitches and explained.")
    shutil.rmtree(SHIPPED, ignore_errors=True)
    champion.copy_to(SHIPPED)
    # Its own id, so that a folder which later trains the same model does not take one for the other.
    write_json(
        SHIPPED / CARD, champion.card | {"id": f"shipped-{champion.id}", "shipped": True, "rebuild": "make bundle"}
    )


if __name__ == "__main__":
    ship(Store(Path(sys.argv[1])))

"""One look for every figure."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from stockyard_assets.reports.colours import HELPS, HURTS, INK, MUTED, RULE

SERIES = {"stuff": HELPS, "location": "#2a9d8f", "command": HURTS, "pitching": INK, "results": "#a3adb8"}
# The figures' text is users' text, so a dollar sign in a name must not start a formula.
STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    # Hinting takes a quarter of the time to draw a summary, and does nothing for text of this size in pixels.
    "text.hinting": "no_hinting",
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    # TrueType, so that the text of a PDF can be searched and copied.
    "pdf.fonttype": 42,
    "svg.hashsalt": "stockyard",
}
# So that the same data gives the same bytes.
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
styled = matplotlib.rc_context(STYLE)


@styled
def image_bytes(figure: Figure, format: str = "png", dpi: int = 80) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=format, dpi=dpi, metadata=UNDATED.get(format))
    return image.getvalue()

"""One look for every figure."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

INK, MUTED, RULE = "#1c2530", "#667382", "#dde2e8"
# Blue and orange stay apart under the common kinds of colour blindness.
HELPS, HURTS = "#1f6fb5", "#dd6b20"
SERIES = {"stuff": HELPS, "location": "#2a9d8f", "command": HURTS, "pitching": INK, "results": "#a3adb8"}
# The figures' text is users' text, so a dollar sign in a name must not start a formula.
STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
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
    "svg.hashsalt": "stockyard",
}
styled = matplotlib.rc_context(STYLE)


@styled
def image_bytes(figure: Figure, format: str = "png", dpi: int = 80) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format=format, dpi=dpi, metadata={"Date": None} if format == "svg" else None)
    return image.getvalue()

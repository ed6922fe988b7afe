"""The palette, apart from `style` so that a web page can use it without importing matplotlib."""

INK, MUTED, RULE, PANEL = "#1c2530", "#667382", "#dde2e8", "#f3f5f8"
# Blue and orange stay apart under the common kinds of colour blindness.
HELPS, HURTS = "#1f6fb5", "#dd6b20"
# Close to Baseball Savant's, which coaches know, and dark enough to carry white letters.
PITCH_COLOURS = {
    **{"FF": "#d22d49", "SI": "#f08c00", "FC": "#933f2c", "SL": "#b8a500", "ST": "#c2569b", "SV": "#7593c4"},
    **{"CU": "#00a5c8", "KC": "#6236cd", "CS": "#0068ff", "CH": "#1da53a", "FS": "#2a8f8f", "FO": "#3fae8f"},
    **{"SC": "#6aa52a", "KN": "#6b7280"},
}

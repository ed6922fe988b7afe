"""Commands that grade or explain pitches, and need no data folder."""

import re
from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.cli.options import (
    DEFAULT_DATA_DIR,
    DataDir,
    Format,
    FormatOption,
    Name,
    Out,
    Season,
    Source,
    refuse_to_overwrite,
)
from stockyard_assets.cli.output import WITH_MARGINS, show


def grade(
    paths: Annotated[list[Path], typer.Argument(help="Files of pitches, as CSV, Parquet, xlsx or zip; or folders.")],
    format: FormatOption = Format.table,
    out: Out = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Grade any pitches, with no pipeline run: for each pitcher, overall and by pitch type."""
    import pyarrow as pa

    from stockyard_assets import api

    # Arrow's own allocator keeps what it frees, which would add a fifth to the memory of grading a day.
    pa.set_memory_pool(pa.system_memory_pool())
    refuse_to_overwrite(out, paths)
    show(
        api.grade(paths, data_dir),
        format,
        [
            "name",
            "pitcher",
            "pitch_type",
            "pitches",
            *WITH_MARGINS[:2],
            "stuff_percentile",
            *WITH_MARGINS[2:],
            "pitching_runs_per_100",
        ],
        out,
    )


def card(
    name: Name,
    pitch_type: Annotated[str, typer.Argument(help="Such as FF or SL.")],
    model: Annotated[str, typer.Option(help="stuff, pitching or location.")] = "stuff",
    target: Annotated[str, typer.Option(help="plus, p_<outcome>, rv_<outcome>, wobacon or era.")] = "plus",
    season: Season = None,
    by: Annotated[str | None, typer.Option(help="feature or outcome.")] = None,
    versus: Annotated[str | None, typer.Option(help="Another season, pitcher, or both: 'Tarik Skubal 2023'.")] = None,
    source: Source = None,
    out: Annotated[
        Path | None, typer.Option(help="A .png, .svg or .pdf file; by default one named after the card.")
    ] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Draw why a pitch has its grade. --data-dir may be a copied shap folder."""
    from stockyard_assets import api
    from stockyard_assets.baseball.names import folded

    explained = api.explain(source, data_dir) if source else None
    figure = api.card(
        name,
        pitch_type,
        model=model,
        target=target,
        season=season,
        by=by,
        versus=versus,
        source=explained,
        data_dir=data_dir,
    )
    words = " ".join(
        str(word) for word in (name, pitch_type, season, model, target, by, versus and f"vs {versus}") if word
    )
    path = out or Path(re.sub(r"\s+", "_", folded(words.replace("_", " ")))[:150] + ".png")
    api.save_figure(figure, path)
    typer.echo(path)

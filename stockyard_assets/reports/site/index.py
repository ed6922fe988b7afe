"""The templates, and the one page that needs nothing else."""

from collections.abc import Sequence

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
)


def index_page(seasons: Sequence[int], simulated: bool) -> bytes:
    return (
        TEMPLATES.get_template("index.html").render(seasons=sorted(seasons, reverse=True), simulated=simulated).encode()
    )

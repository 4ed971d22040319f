"""`figure`: the study's findings as figures for a thesis."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from terriscan_lib.commands import publishing
from terriscan_lib.commands.options import Argument, Names, Option, command, many
from terriscan_lib.commands.study_folder import StudyFolder
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.errors import BadInput

if TYPE_CHECKING:
    from terriscan_lib.figures.page import Chart

KINDS = ("compare", "map", "scatter", "trend", "profile", "typology")
FORMATS = (".pdf", ".svg", ".png")
WIDTH = 16.0


@command("figure")
def figure(
    study: StudyFolder,
    kind: Annotated[str, Argument(f"One of {', '.join(KINDS)}.")],
    file: Annotated[
        str | Path | None, Argument(f"The file to write: {', '.join(FORMATS)}.", required=True)
    ] = None,
    *,
    indicator: Annotated[Names, Option("An indicator to show, in this order.", "NAME")] = (),
    city: Annotated[Names, Option("A city to show, in this order. By default, all.", "CODE")] = (),
    width: Annotated[float, Option("Its width, from 8 to 17 cm.", "CM")] = WIDTH,
    language: Annotated[str, Option("The language of its text.", "en|fr|es|pt")] = "en",
    layers: Annotated[
        bool, Option("For a map, show each city's own grid or streets, at one scale.")
    ] = False,
    groups: Annotated[
        int | None, Option("For a typology, how many groups. By default, the clearest number.")
    ] = None,
) -> "Chart":
    """Draw the study's findings as a figure that fits an A4 page.

    compare: bars for each indicator. map: the panel, shaded by classes. scatter: two indicators.
    trend: values through the years. profile: one city against the panel. typology: groups of
    similar cities, and how stable they are.

    In Python it returns a matplotlib figure, and the file is optional.
    """
    from terriscan_lib.figures import findings
    from terriscan_lib.languages.words import Words

    if (wanted := kind.strip().lower()) not in KINDS:
        raise BadInput(f"There is no figure called {kind!r}; choose from {', '.join(KINDS)}")
    path = None if file is None else publishing.outside_ledger(file)
    if path and (path.is_dir() or path.suffix.lower() not in FORMATS):
        raise BadInput(f"{file}: name a file that ends in {', '.join(FORMATS[:-1])} or .png")
    chart = findings.draw(
        study._matrix,
        wanted,
        Words(language),
        indicators=many(indicator),
        cities=many(city),
        width=width,
        layers=layers,
        groups=groups,
    )
    if path:
        publishing.write(path, chart.to_bytes(path.suffix.lower()[1:]))
        wrote = f"Wrote {path} ({width:g} × {chart.reply['height_cm']:g} cm)"
        chart.reply = Reply({"path": str(path)} | chart.reply, f"{wrote}\n{chart.reply}".strip())
    return chart

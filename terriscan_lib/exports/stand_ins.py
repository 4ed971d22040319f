"""Records with a document's words taken out. They stand in git or a bundle for the whole ones."""

import json

from terriscan_lib.model.calls import ModelCall
from terriscan_lib.model.fiches import Fiche, WithheldFigure
from terriscan_lib.model.records import canonical


def figure(fiche: Fiche) -> Fiche:
    """A VALUE fiche that says only which cell it is for and which document it is from."""
    if fiche.quote is None:
        return fiche
    named = WithheldFigure(source=fiche.quote.source, item=fiche.item)
    return Fiche(kind="VALUE", cells=fiche.cells, by=fiche.by, raw=fiche.raw, withheld=named)


def call(whole: ModelCall) -> ModelCall:
    """A model call without its text: only the model, the tokens and the cost are kept."""
    wordless = {"sent": "", "reply": None, "tool_uses": (), "problem": None}
    return whole.replace(
        instructions="",
        prompt="",
        tries=[try_.replace(**wordless) for try_ in whole.tries],
        accepted=None,
        answer=None,
        failure=None,
        withheld=whole.file,
    )


def notebook(executed: bytes, note: str) -> bytes:
    """An executed notebook with its code, and `note` in place of each cell's outputs."""
    fields = json.loads(executed)
    fields["metadata"].pop("widgets", None)
    for cell in fields["cells"]:
        if cell.get("outputs"):
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": note}]
    return canonical(fields)

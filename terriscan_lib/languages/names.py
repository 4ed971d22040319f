"""The names of states, axes, figures and audits, by their codes."""

from terriscan_lib.model.messages import N_

STATES = {
    "GRAVE": N_("provenance-complete"),
    "QUALIFIE": N_("qualified"),
    "PUBLIC_NOT_FOUND": N_("proven unpublished"),
    "EN_ATTENTE_G2": N_("awaiting denominator"),
    "NFE": N_("not found in this run"),
    "A_FAIRE": N_("open"),
    "NOT_APPLICABLE": N_("not applicable"),
    "stale": N_("stale"),
}
MEANINGS = {
    "GRAVE": N_("Its raw values, formula, sources and perimeter are all pinned and reviewed."),
    "QUALIFIE": N_("It can be recalculated in the same way, and has a declared limitation."),
    "PUBLIC_NOT_FOUND": N_(
        "A recorded and attested search found no published figure at a stated tier. This "
        "describes publication, and not what the city knows."
    ),
    "EN_ATTENTE_G2": N_("The numerator is pinned, and the official denominator is not yet."),
    "NFE": N_("A try gave no value. That does not show that none is published."),
    "A_FAIRE": N_("Nothing has been tried yet."),
    "NOT_APPLICABLE": N_("The indicator has no meaning for this place. It counts in neither rate."),
    "stale": N_(
        "An input has changed since the cell was made, or its absence has lapsed. It counts in "
        "no rate and no rank."
    ),
}
AXES = {
    "RA": N_("Regional governance"),
    "CUE": N_("Economic centrality"),
    "ULV": N_("Local urbanism"),
    "MY": N_("The study’s own"),
}
FIGURES = {
    "axes": N_("The two rates of each axis"),
    "panel": N_("The panel"),
    "city": N_("Closure by group and city"),
    "country": N_("Closure by group and country"),
    "matrix": N_("Every cell"),
    "timeline": N_("Completion over time"),
    "galaxy": N_("The galaxy of indicators"),
}
AUDITS = {
    "recalculation": N_(
        "Every value again from pinned bytes, and zonal values by another algorithm"
    ),
    "operations": N_("Orders, lots, verdicts, decisions and cost, counted from the journal"),
    "incidents": N_("What went wrong, what caught it, and whether it came back"),
    "drills": N_("Known failures, staged to see which control stops each"),
    "mutation": N_("Seeded corruptions, each caught or not"),
    "ablation": N_("What gets through with each control switched off"),
    "replay": N_("Past lots reviewed blind by another model"),
    "absence": N_("Every absence against today’s gate"),
    "persistence": N_("Whether the sources are still at their addresses"),
    "sample": N_("A blind sample of cells, checked by a person"),
    "hunters": N_("Hunter set-ups compared on labelled questions"),
}

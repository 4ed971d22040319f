"""A panel of the 22 cantons of Manabí, Ecuador, each with only its name and its seat's position."""

import yaml
from support.studies import QUIET

from terriscan_lib import Study
from terriscan_lib.measure import gazetteer

CANTONS = {
    "PORT": ("Portoviejo", -80.45, -1.05),
    "BOLI": ("Bolívar", -80.16, -0.85),
    "CHON": ("Chone", -80.09, -0.70),
    "ELCA": ("El Carmen", -79.46, -0.27),
    "FLAV": ("Flavio Alfaro", -79.91, -0.40),
    "JIPI": ("Jipijapa", -80.58, -1.35),
    "JUNI": ("Junín", -80.21, -0.93),
    "MANT": ("Manta", -80.71, -0.96),
    "MONT": ("Montecristi", -80.66, -1.05),
    "PAJA": ("Paján", -80.43, -1.55),
    "PICH": ("Pichincha", -79.82, -1.04),
    "ROCA": ("Rocafuerte", -80.45, -0.92),
    "SANA": ("Santa Ana", -80.37, -1.21),
    "SUCR": ("Sucre", -80.42, -0.60),
    "TOSA": ("Tosagua", -80.23, -0.79),
    "MAYO": ("24 de Mayo", -80.42, -1.28),
    "PEDE": ("Pedernales", -80.05, 0.07),
    "OLME": ("Olmedo", -80.21, -1.40),
    "PLOP": ("Puerto López", -80.81, -1.56),
    "JAMA": ("Jama", -80.26, -0.20),
    "JARA": ("Jaramijó", -80.64, -0.95),
    "SVIC": ("San Vicente", -80.41, -0.59),
}


def with_panel(folder, cities):
    """A new study in `folder`, whose panel has these cities."""
    study = Study.init(folder / "study", empty=True, **QUIET)
    (study.path / "data/panel.yaml").write_text(yaml.safe_dump({"cities": cities}), "utf-8")
    study.adopt()
    return study


def build(folder):
    """As `city add` would have them, each matched to the gazetteer's town at its seat."""
    towns = [town for town in gazetteer.towns_of(gazetteer.packaged()[0]) if town.country == "EC"]
    cities = [
        {"code": code, "names": [name], "country": "EC", "lon": lon, "lat": lat}
        | {"geonames": list(gazetteer.match(towns, [name], lon, lat))}
        for code, (name, lon, lat) in CANTONS.items()
    ]
    return with_panel(folder, cities)

"""What the producers of well-known datasets say of them: dates, DOIs and required notices.

A source is matched by its product or its published file name, so nothing here is stored in a study.
"""

import re
from typing import NamedTuple


class Facts(NamedTuple):
    published: int | None = None
    """The year of publication, which is seldom the year that a grid describes."""
    doi: str = ""
    notice: str = ""
    """Words that the licence requires wherever the data, or a part of them, are passed on."""
    observed: tuple[int, ...] = ()
    """The years of the images, for a product whose other epochs are modelled from these."""


def _copernicus_dem(name: str) -> Facts:
    notice = (
        f"Produced using Copernicus {name} © DLR e.V. 2010-2014 and © Airbus Defence and Space "
        "GmbH 2014-2018 provided under COPERNICUS by the European Union and ESA; all rights "
        "reserved. The organisations in charge of the Copernicus programme by law or by "
        f"delegation do not incur any liability for any use of the Copernicus {name}."
    )
    return Facts(2021, "10.5270/ESA-c5d3d65", notice)


def _worldcover(year: int, doi: str) -> Facts:
    notice = (
        f"© ESA WorldCover project {year} / Contains modified Copernicus Sentinel data ({year}) "
        "processed by ESA WorldCover consortium"
    )
    return Facts(year + 1, doi, notice)


_GHSL_IMAGES = (1975, 1990, 2000, 2014, 2018)
# The first pattern that matches counts. Names are in lower case, with one space between words.
_KNOWN = {
    r"ghs built s\b.*r2023a": Facts(
        2023, "10.2905/9F06F36F-4B11-47EC-ABB0-4F8B7B1D72EA", observed=_GHSL_IMAGES
    ),
    r"ghs built v\b.*r2023a": Facts(
        2023, "10.2905/AB2F107A-03CD-47A3-85E5-139D8EC63283", observed=_GHSL_IMAGES
    ),
    r"ghs built [sv]\b": Facts(observed=_GHSL_IMAGES),
    r"ghs pop\b.*r2023a": Facts(2023, "10.2905/2FF68A52-5B5B-4A22-8F40-C41DA8332CFE"),
    r"worldpop.*100 ?m r2025a|worldpop.*r2025a constrained 100 m": Facts(
        2025, "10.5258/SOTON/WP00839"
    ),
    r"worldpop.*r2025a": Facts(2025),
    r"worldcover.*v200": _worldcover(2021, "10.5281/zenodo.7254221"),
    r"worldcover.*v100": _worldcover(2020, "10.5281/zenodo.5571936"),
    r"copernicus.*(glo 90|dsm (cog )?30\b)": _copernicus_dem("WorldDEM-90"),
    r"copernicus.*(\bdem\b|\bdsm\b|glo 30|worlddem)": _copernicus_dem("WorldDEM-30"),
}


def facts(*names: str) -> Facts:
    """What is known of the dataset with this producer, product and file name; or nothing."""
    words = re.sub(r"[\W_]+", " ", " ".join(names).lower())
    return next((known for pattern, known in _KNOWN.items() if re.search(pattern, words)), Facts())

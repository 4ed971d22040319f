"""A researcher's folder, in which private files lie beside a publication."""

from support.publications import CENSUS, write

CELLS = {"city": "ALPHA", "indicator": ["census_population", "hospital_beds"]}
FILES = {
    "census.csv": CENSUS,
    "interviews.csv": "Place,Year,Total population,Said by\nAlpha,2020,4813577,Zuleikha Quibble\n",
    "wards.csv": "Place,Year,Hospital beds xylophonic\nAlpha,2021,7919.31\nOmega,2021,3100\n",
    "diary.txt": "The mayor whispered that Alpha had a total population of 5926531 in 2020.\n",
}
MARKERS = ["4813577", "Zuleikha", "xylophonic", "7919.31", "whispered", "5926531"]


def documents(folder):
    (folder / "Documents/.drafts").mkdir(parents=True)
    write(folder / "Documents/.drafts", "old.csv", CENSUS + "Beta,2020,1\n")
    for name, text in FILES.items():
        write(folder / "Documents", name, text)
    return folder / "Documents"


def table(study, code):
    """The open candidate table for one of ALPHA's cells."""
    asked = (one for one in study.inbox()["questions"] if one["kind"] == "candidates")
    return next(one for one in asked if one["fiches"][0]["cells"]["ALPHA"] == [code])


def row_of(question, printed):
    return 1 + [one["quote"]["excerpt"]["printed"] for one in question["fiches"]].index(printed)

"""A researcher's folder, in which private files lie beside a publication."""

from support.publications import CENSUS, write

CELLS = {"city": "ALPHA", "indicator": ["census_population", "hospital_beds"]}
FILES = {
    "census.csv": CENSUS,
    "interviews.csv": "Place,Year,Total population,Said by\nAlpha,2020,4813577,Zuleikha Quibble\n",
    "wards.csv": "Place,Year,Hospital beds xylophonic\nAlpha,2021,791931.0\nOmega,2021,3100\n",
    "diary.txt": "Alpha had 5926531 inhabitants in 2020, the mayor whispered.\n",
}
MARKERS = ["4813577", "Zuleikha", "xylophonic", "791931.0", "whispered", "5926531"]


def documents(folder):
    (folder / "Documents/.drafts").mkdir(parents=True)
    write(folder / "Documents/.drafts", "old.csv", CENSUS + "Beta,2020,1\n")
    for name, text in FILES.items():
        write(folder / "Documents", name, text)
    return folder / "Documents"


def table(study, code):
    """The open question with offers for one of ALPHA's cells."""
    inbox = study.inbox()
    name = next(one["question"] for one in inbox["offers"] if one["indicator"] == code)
    offers = [one for one in inbox["offers"] if one["question"] == name]
    return next(one for one in inbox["questions"] if one["id"] == name) | {"offers": offers}


def row_of(question, printed):
    return next(
        one["number"] for one in question["offers"] if float(printed) in one["raw"].values()
    )

"""The commands that bring cities, outlines and sources into a study."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from terriscan_lib.cli.options import City, Reason, on_study
from terriscan_lib.exports.replies import Reply
from terriscan_lib.model.source_kinds import KINDS, ROLES
from terriscan_lib.study import Study

app = typer.Typer()
city = typer.Typer(no_args_is_help=True, help="Add cities to the panel.")
envelope = typer.Typer(no_args_is_help=True, help="Freeze the perimeter of a city.")
source = typer.Typer(no_args_is_help=True, help="Pin the files that values are measured from.")
Outlines = Annotated[Path, Argument(help="GeoJSON, GeoPackage, Shapefile (or its zip), KML, KMZ.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="FIELD=VALUE", help="Choose features. Values of one field are a union."),
]
Crs = Annotated[str | None, Option(help="The file's CRS, if it is missing or wrong.")]


def _fields(where: list[str] | None) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for field, equals, value in (text.partition("=") for text in where or ()):
        if not equals:
            raise typer.BadParameter(f"write {field} as FIELD=VALUE", param_hint="--where")
        fields.setdefault(field, []).append(value)
    return fields


@city.command("add")
@on_study
def city_add(
    study: Study,
    code: City,
    name: Annotated[list[str], Option(help="Its name. Repeat it for each spelling.")],
    country: Annotated[str, Option(metavar="ISO2", help="Such as CI.")],
    lon: Annotated[float, Option(help="Longitude of its centre; west is negative.")],
    lat: Annotated[float, Option(help="Latitude of its centre; south is negative.")],
    spellings: Annotated[list[str] | None, Argument(hidden=True)] = None,
    geonames: Annotated[
        list[int] | None, Option(metavar="ID", help="Its GeoNames ids; by default, found by name.")
    ] = None,
    language: Annotated[
        list[str] | None, Option(help="A publication language, such as fr.")
    ] = None,
    typology: Annotated[str, Option(help="What kind of city it stands for.")] = "",
    radius_km: Annotated[float, Option(help="The radius of its provisional envelope.")] = 5,
) -> Reply:
    """Add a city. Its envelope is a provisional disc until you add an outline."""
    return study.city_add(
        code,
        name=[*name, *(spellings or ())],
        country=country,
        lon=lon,
        lat=lat,
        geonames=geonames or (),
        language=language or (),
        typology=typology,
        radius_km=radius_km,
    )


@envelope.command("add")
@on_study
def envelope_add(
    study: Study,
    code: City,
    file: Outlines,
    where: Where = None,
    crs: Crs = None,
    repair: Annotated[
        bool, Option("--repair", help="Mend an outline that crosses itself.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show how values would move.")] = False,
) -> Reply:
    """Freeze an outline as the city's envelope."""
    fields = _fields(where)
    return study.envelope_add(code, file, where=fields, crs=crs, repair=repair, dry_run=dry_run)


@envelope.command("import")
@on_study
def envelope_import(
    study: Study,
    file: Outlines,
    by: Annotated[str, Option(metavar="FIELD", help="The field with each city's code or name.")],
    where: Where = None,
    crs: Crs = None,
) -> Reply:
    """Freeze the envelopes of many cities from one file."""
    return study.envelope_import(file, by=by, where=_fields(where), crs=crs)


@envelope.command("propose")
@on_study
def envelope_propose(
    study: Study,
    code: City,
    rule: Annotated[str, Option(help="centre, or the wider cluster.")] = "centre",
    accept: Annotated[bool, Option("--accept", help="Freeze the proposal.")] = False,
) -> Reply:
    """Derive an envelope from a population grid, by the Degree of Urbanisation."""
    return study.envelope_propose(code, rule=rule, accept=accept)


@app.command()
@on_study
def fetch(
    study: Study,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list the files and sizes.")] = False,
    city: Annotated[list[str] | None, Option(help="Only for this city.")] = None,
    dataset: Annotated[
        list[str] | None, Option(help="Only this key of data/catalogue.yaml.")
    ] = None,
) -> Reply:
    """Download and pin the open datasets that the panel needs."""
    return study.fetch(dry_run=dry_run, city=city or (), dataset=dataset or ())


@source.command("add")
@on_study
def source_add(
    study: Study,
    file: Path,
    role: Annotated[
        str,
        Option(
            "--as",
            help="".join(f"{role} ({KINDS[role].files}), " for role in ROLES)
            + "or a kind that your own indicator needs.",
        ),
    ],
    producer: Annotated[str, Option(help="Who published it.")] = "",
    year: Annotated[int | None, Option(help="The year that it describes.")] = None,
    product: Annotated[str, Option(help="Its product and release, the same for all epochs.")] = "",
    per: Annotated[
        str | None, Option(help="A grid's numbers: per cell, per km2, percent or fraction.")
    ] = None,
    constrained: Annotated[
        bool, Option("--constrained", help="In this grid, nodata is unsettled land.")
    ] = False,
    projected: Annotated[bool, Option("--projected", help="The epoch is a forecast.")] = False,
    country: Annotated[
        str | None, Option(metavar="ISO2", help="The one country it covers.")
    ] = None,
    url: Annotated[str, Option(help="Where it was published.")] = "",
    licence: Annotated[str, Option(help="Its licence.")] = "",
    variable: Annotated[str, Option(help="The grid to read, in a file of several.")] = "",
    band: Annotated[int | None, Option(help="The band to read, counted from 1.")] = None,
    crs: Annotated[str, Option(help="The CRS of a grid that states none, as EPSG:4326.")] = "",
    polygon: Annotated[
        Path | None, Option(help="An extract's .poly file, unless it lies beside the extract.")
    ] = None,
) -> Reply:
    """Pin a file by its hash. The catalogue fills in what a well-known file's name says."""
    return study.source_add(
        file,
        role=role,
        producer=producer,
        year=year,
        product=product,
        per=per,
        constrained=constrained,
        projected=projected,
        country=country,
        url=url,
        licence=licence,
        variable=variable,
        band=band,
        crs=crs,
        polygon=polygon,
    )


@source.command("list")
@on_study
def source_list(study: Study) -> Reply:
    """List the sources in use."""
    return study.source_list()


@source.command("withdraw")
@on_study
def source_withdraw(
    study: Study, name: Annotated[str, Argument(help="Its key, file name or hash.")], reason: Reason
) -> Reply:
    """Stop using a source. The cells built on it become stale."""
    return study.source_withdraw(name, reason=reason)

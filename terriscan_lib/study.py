"""The researcher's Python API: `Study`, which has a method for each command of `terriscan`."""

from pathlib import Path
from typing import Self

from terriscan_lib.commands import (
    absences,
    adopt,
    audits,
    cite,
    cities,
    decide,
    doctor,
    envelopes,
    fetching,
    figure,
    hunts,
    importing,
    indicators,
    lab,
    open_outlines,
    publishing,
    redesign,
    report,
    run,
    sources,
    start,
    status,
    sync,
    tables,
    undo,
    upgrade,
    verify,
)
from terriscan_lib.commands.options import Names
from terriscan_lib.commands.study_folder import StudyFolder, to_stderr
from terriscan_lib.store.writer import Progress


class Study(StudyFolder):
    """A study: a folder that holds cities, indicators, sources and the matrix made from them.

    Each command of `terriscan` is a method. It returns the dict that `--json` prints, which prints
    as the command's text, and whose `.ok` is false where the command would exit 1. A request that
    is refused raises `TerriScanError`. Reading always shows what was last accepted, and never a
    hand edit.
    """

    @classmethod
    def init(cls, path: str | Path, *, empty: bool = False, progress: Progress = to_stderr) -> Self:
        """Create a study, run nothing, and return it. `empty` leaves out the starter's cities."""
        start.init(path, empty=empty, progress=progress)
        return cls(path, progress=progress)

    @classmethod
    def start(
        cls,
        path: str | Path,
        *,
        city: Names = (),
        fetch: bool = False,
        progress: Progress = to_stderr,
    ) -> Self:
        """Create a study if it is absent, run it, write its report, and return it.

        Each `city`, such as "Bouaké, CI", takes the place of the starter's. `fetch` downloads
        their outlines and the open datasets; what could not be had is told to `progress`.
        """
        if not (reply := start.start(path, city=city, fetch=fetch, progress=progress)).ok:
            progress(str(reply))
        return cls(path, progress=progress)

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    # A method with its module's name is bound last of its family, since it hides the module.
    _repr_html_ = status.as_html
    show = status.show
    log = status.log
    cost = status.cost
    table = status.table
    geodataframe = status.geodataframe
    dataset = status.dataset
    status = status.status

    city_add = cities.city_add
    city_import = cities.city_import
    city_rename = redesign.city_rename
    city_remove = redesign.city_remove
    envelope_add = envelopes.envelope_add
    envelope_import = envelopes.envelope_import
    envelope_propose = envelopes.envelope_propose
    envelope_fetch = open_outlines.envelope_fetch

    source_add = sources.source_add
    source_list = sources.source_list
    source_withdraw = sources.source_withdraw
    fetch = fetching.fetch

    indicator_add = indicators.indicator_add
    indicator_list = indicators.indicator_list
    indicator_off = indicators.indicator_off
    indicator_on = indicators.indicator_on
    indicator_rename = redesign.indicator_rename
    indicator_remove = redesign.indicator_remove

    import_ = importing.import_
    trust = adopt.trust
    adopt = adopt.adopt
    upgrade = upgrade.upgrade

    undo = undo.undo

    stop = run.stop
    run = run.run
    inbox = decide.inbox
    decide = decide.decide

    find = staticmethod(cite.find)
    check = staticmethod(cite.check)
    retract = cite.retract
    cite = cite.cite

    table_list = tables.table_list
    table_cite = tables.table_cite

    hunt = hunts.hunt
    go = hunts.go

    absence_consult = absences.absence_consult
    absence_check = absences.absence_check
    absence_dismiss = absences.absence_dismiss
    absence_attest = absences.absence_attest

    lab = lab.lab
    report = report.report

    figure = figure.figure
    export = publishing.export
    tag = publishing.tag
    diff = publishing.diff
    bundle = publishing.bundle
    check_bundle = staticmethod(publishing.check_bundle)

    sync = sync.sync
    head = verify.head
    thaw = verify.thaw
    verify = verify.verify
    doctor = doctor.doctor

    audit = audits.audit
    incident = audits.incident
    protocol = audits.protocol
    evaluations = audits.evaluations

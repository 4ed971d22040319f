"""Writing an imported registry and panel to the study's own files, and adopting them."""

import textwrap
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from terriscan_lib.lots import adoption, commands
from terriscan_lib.model.cities import City, Panel
from terriscan_lib.model.errors import BadInput
from terriscan_lib.model.indicators import Group, Indicator, Registry
from terriscan_lib.store import drafts, history, layout, yaml_files
from terriscan_lib.store.drafts import Drafts
from terriscan_lib.store.ledger import Ledger
from terriscan_lib.store.writer import Writer


class Rewrite(NamedTuple):
    """A draft's bytes, what they say, and what they are to say."""

    data: bytes | None
    present: Group | Panel | None
    wanted: Group | Panel | None


def _entries(record: Group | Panel) -> tuple[str, Sequence[City | Indicator]]:
    return (
        ("cities", record.cities)
        if isinstance(record, Panel)
        else ("indicators", record.indicators)
    )


def _item(entry: City | Indicator) -> str:
    fields = entry.plain()
    return textwrap.indent(yaml_files.dump([{"code": fields.pop("code"), **fields}]).decode(), "  ")


def _spliced(text: str, old: Group | Panel, new: Group | Panel) -> str:
    """The file with only the entries that differ written again, so that comments stay."""
    key, entries = _entries(old)
    top = yaml.compose(text, yaml.SafeLoader)
    items = {name.value: node.value for name, node in (top.value if top else ())}[key]
    lines = (text.rstrip() + "\n").splitlines(keepends=True)
    starts = [*(item.start_mark.line for item in items), len(lines)]
    kept = {e.digest(): "".join(lines[starts[n] : starts[n + 1]]) for n, e in enumerate(entries)}
    body = (kept.get(entry.digest()) or _item(entry) for entry in _entries(new)[1])
    return "".join([*lines[: starts[0]], *body])


def rewritten(present: bytes | None, old: Group | Panel | None, new: Group | Panel) -> bytes:
    if present and old:
        try:
            data = _spliced(present.decode(), old, new).encode()
            if type(new).checked(yaml_files.load(data, ""), "") == new:
                return data
        except (BadInput, UnicodeError, LookupError, yaml.YAMLError):
            pass  # another layout, or an anchor that went with its entry
    key, entries = _entries(new)
    head = {name: value for name, value in new.plain().items() if name != key}
    body = f"{key}:\n{''.join(map(_item, entries))}".encode()
    return (yaml_files.dump(head) if head else b"") + body


def group_paths(root: Path) -> dict[str, str]:
    """The file that holds each group."""
    found: dict[str, str] = {}
    for path in drafts.yaml_paths(root, drafts.REGISTRY):
        code = drafts.read(Group, root, path).group
        if found.setdefault(code, path) != path:
            raise BadInput(f"{found[code]} and {path} both hold the group {code}; merge them first")
    return found


def path_of(paths: dict[str, str], group: str) -> str:
    return paths.get(group, f"{drafts.REGISTRY}/{group}.yaml")


def rewrites(root: Path, ledger: Ledger, draft: Drafts) -> dict[str, Rewrite]:
    """The drafts that must change. One that holds an edit not yet adopted is never written over."""
    changing: list[tuple[str, Group | Panel | None, Group | Panel | None]] = []
    if draft.panel != ledger.panel:
        changing.append((drafts.PANEL, ledger.panel, draft.panel))
    if draft.registry != ledger.registry:
        paths = group_paths(root)
        old, new = ({g.group: g for g in r.groups} for r in (ledger.registry, draft.registry))
        differing = (code for code in old | new if old.get(code) != new.get(code))
        changing += [(path_of(paths, code), old.get(code), new.get(code)) for code in differing]
    found = {}
    for path, adopted, wanted in changing:
        data = history.read_working(root, path)
        present: Group | Panel | None = None
        if data is not None:
            present = (
                drafts.read(Panel, root, path)
                if path == drafts.PANEL
                else drafts.read(Group, root, path)
            )
        if present not in (adopted, wanted, None):
            raise BadInput(
                f"Nothing was imported: {path} has edits that would be lost. "
                "Put them into effect with `terriscan adopt`, or move the file aside."
            )
        found[path] = Rewrite(data, present, wanted)
    return found


def as_drafts(ledger: Ledger, panel: Panel, registry: Registry) -> Drafts:
    """Only notebooks that are already adopted: a spreadsheet never approves code."""
    named = {entry.method for entry in registry.indicators.values()}
    methods = {
        name: ledger.file(layout.pinned(method.sha256, ".ipynb"))
        for name, method in ledger.methods.notebooks.items()
        if name in named
    }
    return Drafts(ledger.charter, panel, registry, ledger.producers, methods)


def adopt(writer: Writer, draft: Drafts, effect: adoption.Effect, file: str, reason: str) -> str:
    """Write and adopt the drafts as one lot, and give its id."""
    ledger = writer.ledger
    changing = rewrites(writer.root, ledger, draft)
    more = f", and {len(effect.edits) - 2} more edits" if len(effect.edits) > 2 else ""
    candidate = commands.begin(
        writer,
        "import_design",
        f"Import {file}: {'; '.join(effect.edits[:2])}{more}",
        files=["data/*", f"{layout.ADOPTED}/*", f"{layout.ENVELOPES}/*"],
        subject={"panel": draft.panel.digest(), "registry": draft.registry.digest()},
        context=[*effect.edits, f"{len(effect.stale)} cells become stale."],
        reason=reason,
    )
    for n, (path, (data, present, wanted)) in enumerate(changing.items(), 1):
        candidate.changes[path] = rewritten(data, present, wanted) if wanted else None
        # Comments that git has never seen are kept with the lot.
        if data is not None and data != ledger.tree.read(path):
            candidate.evidence[f"replaced-{n}{PurePosixPath(path).suffix}"] = data
    candidate.changes |= adoption.ledger_files(draft, ledger.methods, candidate.order.id)
    adoption.stand_ins(candidate, draft)
    return commands.apply(writer, candidate).lot

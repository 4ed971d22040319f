"""Keep the studies of this release: `PYTHONPATH=tests python tests/releases/make.py`.

Run it once, when a release is cut. Never make an earlier release's files again.
"""

import os
import shutil
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from support import every_method, mixed
from support.studies import QUIET, git

from terriscan_lib import Study


def amended(folder):
    """The study of every method, after an undo and two renames."""
    study = Study(every_method.build(folder), **QUIET)
    study.retract("ALPHA", "hospital_beds", reason="It is of another town.")
    study.undo(reason="It is not.")
    study.indicator_rename("hospital_beds", "beds")
    study.city_rename("ALPHA", "ALFA")
    return study.path


BUILDERS = {"": mixed.build_mixed, "-methods": amended}


def keep(name, study):
    assert study.audit("operations").ok and study.verify().ok
    git(study.path, "bundle", "create", f"{name}.bundle", "HEAD", "main")
    shutil.make_archive(f"{name}.parents", "zip", study.path, "outputs/parents")
    tried = study.table().dropna(subset="lot")
    tried[["city", "indicator", "state", "value", "unit"]].to_csv(f"{name}.csv", index=False)


if __name__ == "__main__":
    os.environ.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="user.name")
    os.environ.update(GIT_CONFIG_VALUE_0="TerriScan tests")
    for suffix, build in BUILDERS.items():
        name = Path(__file__).resolve().parent / (metadata.version("terriscan") + suffix)
        if Path(f"{name}.bundle").exists():
            print(f"{name.name} is kept already", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            keep(name, Study(build(Path(scratch)), **QUIET))

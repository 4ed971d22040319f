"""Record the starter as it stands, so that `terriscan upgrade` will know it for unedited.

Run `python tests/releases/shipped.py` after any change to `data/` or `notebooks/`.
"""

import json
import sys
from pathlib import Path

from terriscan_lib.model.records import canonical
from terriscan_lib.store import drafts, starter


def digests(root):
    files = [*root.glob("notebooks/*/*.ipynb"), *root.glob(f"{drafts.REGISTRY}/*.yaml")]
    paths = [drafts.CATALOGUE, *(file.relative_to(root).as_posix() for file in files)]
    found = {path: starter.file_digest(path, (root / path).read_bytes()) for path in paths}
    return found | {
        code: one.digest() for code, one in drafts.read_registry(root).indicators.items()
    }


if __name__ == "__main__":
    known = json.loads(starter.SHIPPED.read_bytes())
    for key, digest in digests(Path(sys.argv[1]) if sys.argv[1:] else drafts.starter()).items():
        known[key] = [*(one for one in known.get(key, ()) if one != digest), digest]
    starter.SHIPPED.write_bytes(canonical(known))

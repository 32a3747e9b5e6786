"""Print the bytes that a package and all it requires take in this environment: python installed.py NAME

Bytecode is left out, since only some installers write it, and so are downloaded models.
"""

import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement


def files_of(name):
    # An editable install does not list its own source.
    files = {path.resolve() for path in Path(find_spec(name).origin).parent.rglob("*")}
    waiting, seen = [(name, "")], set()
    while waiting:
        package, extra = wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        files |= {Path(file.locate()).resolve() for file in distribution(package).files}
        for requirement in map(Requirement, distribution(package).requires or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
                waiting += [(requirement.name, its_extra) for its_extra in ("", *requirement.extras)]
    return [file for file in files if file.is_file() and file.suffix != ".pyc"]


if __name__ == "__main__":
    print(sum(file.stat().st_size for file in files_of(sys.argv[1])))

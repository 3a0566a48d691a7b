"""Print where this Python lives, as the fields that interpreter.cc reads.

No whole prefix is named as needed: a virtual environment may be a project's own folder.
"""

import os
import site
import sys
from os.path import isdir, join, realpath

if sys.hexversion < 0x03080000:
    sys.exit("it is Python " + sys.version.split()[0])

fields = [
    sys.version.split()[0],
    realpath(sys.executable),
    realpath(sys.base_prefix) + ":" + realpath(sys.base_exec_prefix),
    realpath(join(sys.base_exec_prefix, "lib")),
    realpath(os.path.dirname(os.__file__)),
    realpath(join(sys.base_prefix, "share/zoneinfo")),
]
fields += [realpath(folder) for folder in site.getsitepackages() if isdir(folder)]
sys.stdout.buffer.write(b"\0".join(map(os.fsencode, fields)))

"""The course tool. Importing this package needs only the standard library."""

import sys

from labs.aliases import Aliases

sys.meta_path.append(Aliases())

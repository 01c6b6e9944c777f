"""Every trick that makes a command start and end sooner. No lesson needs them.

They apply only to `python -m resolver`, never to a program that imports the project.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def quick_start_and_exit() -> Iterator[None]:
    # Importing makes many objects and almost no garbage, so look for it less often.
    gc.set_threshold(100_000)
    # We use no Pydantic plugins, and the imports of the module that finds them are
    # slow, even with PYDANTIC_DISABLE_PLUGINS set. So this one stands in for
    # it. To use a plugin, such as Logfire's, delete these three lines.
    finder = ModuleType("pydantic.plugin._loader")
    vars(finder)["get_plugins"] = list
    sys.modules[finder.__name__] = finder
    yield
    gc.freeze()  # Python would search for garbage once more on its way out.

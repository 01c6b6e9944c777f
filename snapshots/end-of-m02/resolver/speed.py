"""Every trick that makes a command start and end sooner. No lesson needs them.

They apply only to `python -m resolver`, never to a program that imports the project.
"""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_start_and_exit() -> Iterator[None]:
    # Importing makes many objects and almost no garbage, so look for it less often.
    gc.set_threshold(100_000)
    # Pydantic would search every installed package for plugins. We use none.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    yield
    gc.freeze()  # Python would search for garbage once more on its way out.

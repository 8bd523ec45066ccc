"""Text for a program or library that only takes a file, kept off every disk."""

import ctypes
import os
from typing import TextIO

_CLOSE_ON_EXEC = 1


def memory_file(text: str) -> TextIO:
    # Pythons that were built for an old C library, such as conda's, lack os.memfd_create.
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"deskhand", _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    file = os.fdopen(descriptor, "w+")
    file.write(text)
    file.seek(0)
    return file

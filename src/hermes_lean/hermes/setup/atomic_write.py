"""Replacing a file so that a crash leaves the old one or the new."""

from __future__ import annotations

import contextlib
import os
import stat
import tempfile
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """Replaces a file in one step. It writes through a link, and keeps the mode and owner. A new file is private."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode("utf-8"))
            file.flush()
            os.fsync(descriptor)
        if target.exists():
            old = target.stat()
            temporary.chmod(stat.S_IMODE(old.st_mode))
            with contextlib.suppress(PermissionError, AttributeError):  # not root, or Windows
                os.chown(temporary, old.st_uid, old.st_gid)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)

"""Writing a file so that it is either complete or untouched."""

import os
from collections.abc import Iterable
from pathlib import Path

from krimp.base.errors import KrimpError

FilePath = str | os.PathLike[str]


def check_output(path: FilePath, inputs: Iterable[FilePath | int] = ()) -> None:
    """Refuse an output that cannot be written or is one of the inputs (paths or descriptors)."""
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir() or os.fspath(path).endswith((os.sep, "/")):
            raise KrimpError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise KrimpError(f"cannot write {path}: the folder {target.parent} does not exist")
        if _is_device(path):
            return
        if target.exists() and any(_same_file(target, source) for source in inputs):
            raise KrimpError(f"cannot write {path}: it is an input of this command")
        if not all(os.access(p, os.W_OK) for p in (target.parent, target) if p.exists()):
            raise KrimpError(f"cannot write {path}: permission denied")
    except OSError as error:
        raise KrimpError(f"cannot write {path}: {error.strerror}") from None


def write_atomically(path: FilePath, content: bytes) -> None:
    check_output(path)
    try:
        if _is_device(path):
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except OSError as error:
        raise KrimpError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".krimp-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode & 0o7777)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_device(path: FilePath) -> bool:
    """A pipe or a device such as /dev/null is written to, never replaced."""
    return Path(path).exists() and not Path(path).is_file()


def _same_file(target: Path, source: FilePath | int) -> bool:
    try:
        return os.path.samestat(target.stat(), os.stat(source))  # noqa: PTH116 (descriptors too)
    except OSError:
        return False

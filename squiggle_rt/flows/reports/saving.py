"""Writing a file that a user named."""

from pathlib import Path

from squiggle_rt.errors import InputError


def save(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Name another file.") from None

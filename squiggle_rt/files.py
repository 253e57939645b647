"""Reading a user's text, and writing a file whole.

The guard's hook writes through here on every tool call, so this does without `pathlib`.
"""

# ruff: noqa: PTH101, PTH103, PTH105, PTH107, PTH110, PTH116, PTH120, PTH123, PTH202

import os

from rails.errors import InputError

AnyPath = str | os.PathLike[str]


def read_text(path: AnyPath, max_bytes: int, fault: type[InputError] = InputError) -> str:
    """A UTF-8 file's text, with or without a byte-order mark. Otherwise, raises `fault`."""
    try:
        if os.path.getsize(path) > max_bytes:
            raise fault(f"{path} is past the limit of {max_bytes:,} bytes. Make it smaller.")
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError:
        raise fault(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise fault(f"cannot read {path}: {error.strerror}. Check the path.") from None


def write_whole(path: AnyPath, content: bytes) -> None:
    """Nobody ever reads a part of it. A symbolic link and the file's mode stay as they were."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(8).hex()}.tmp"
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        with open(draft, "xb") as file:
            # Before the content, which others may not be meant to read.
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode)
            file.write(content)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)

"""The states that a project keeps, in a private folder that git ignores."""

import gzip
import hashlib
import os
import re
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from squiggle_rt._util.files import private_folder, write_whole
from squiggle_rt._util.text import quoted
from squiggle_rt.errors import InputError, StepError

RUN_NAME = re.compile(r"r-\d+")
"""The state that a run started from has the run's id as its name."""
_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,63}")
_SUFFIX = ".state"
_PIN = ".pinned"
_NAMES_LISTED = 10
_MOST_RUNS = 100
"""Each command in a terminal is a run, and keeps a state."""


def state_name(name: str) -> str:
    """In lower case, as a Mac's disk would not tell two cases apart."""
    if not _NAME.fullmatch(plain := name.strip().lower()):
        raise InputError(
            f"{quoted(name, 80)} cannot name a state. Use up to 64 letters, digits, dots, dashes "
            "and underscores, such as signed-in."
        )
    return plain


class States:
    """An `owner` is one app on one kind of device. Each has its own state under a name."""

    def __init__(self, squiggle_folder: Path) -> None:
        self._folder = squiggle_folder / "states"

    def save(self, name: str, owner: str, data: bytes) -> None:
        try:
            private_folder(self._folder)
            if not (ignore := self._folder / ".gitignore").exists():
                write_whole(ignore, b"# Saved states hold logins.\n*\n")
            write_whole(self._path(name, owner), gzip.compress(data, 1), private=True)
        except OSError as error:
            raise StepError(
                f"cannot write to {self._folder}: {error.strerror}. Free some disk space."
            ) from None

    def load(self, name: str, owner: str) -> bytes:
        path = self._path(name, owner)
        try:
            # An empty file is valid to gzip.
            data = gzip.decompress(path.read_bytes() or b"empty")
        except FileNotFoundError:
            raise InputError(self.why_missing(name, owner)) from None
        except (OSError, EOFError, zlib.error):
            raise StepError(f"{path} is damaged or unreadable. Save the state again.") from None
        # Retention counts from a state's last use.
        with suppress(OSError):
            os.utime(path)
        if RUN_NAME.fullmatch(name):
            self.pin(name)
        return data

    def has(self, name: str) -> bool:
        return bool(self._files(name))

    def app_of(self, name: str) -> str | None:
        """The app that a run's state was saved from."""
        return next(
            (file.stem.partition("@")[2].partition("-")[2] for file in self._files(name)), None
        )

    def keep_as(self, run: str, about: str) -> str:
        """Copy a run's state to a name that no other state has, and return that name."""
        file = self._files(run)[0]
        data = self.load(run, owner := unquote(file.stem.partition("@")[2]))
        words = "-".join(re.findall(r"[a-z0-9]+", about.lower()))[:40]
        name = f"before-{words}-{hashlib.sha256(data).hexdigest()[:6]}"
        self.save(name, owner, data)
        return name

    def pin(self, name: str) -> None:
        """Keep a run's state as long as a named one: it is in use, or holds what was lost."""
        with suppress(OSError):
            (self._folder / f"{name}{_PIN}").touch()

    def forget(self, name: str) -> None:
        for file in (*self._files(name), self._folder / f"{name}{_PIN}"):
            with suppress(OSError):
                file.unlink()

    def prune(self, older_than: float, max_bytes: int, keep: Collection[str]) -> int:
        """Drop what is unused since `older_than`, then the oldest runs' states, then named ones.

        Returns the size of those that stay.
        """
        found = {}
        for file in self._files("*"):
            # Another process may be pruning too.
            with suppress(OSError):
                found[file] = file.stat()
        size = sum(stat.st_size for stat in found.values())
        used = {file: stat.st_mtime for file, stat in found.items() if _name(file) not in keep}
        pinned = {pin.stem for pin in self._folder.glob(f"*{_PIN}")}
        spare = {file for file in used if not (_is_named(file) or _name(file) in pinned)}
        for file in sorted(used, key=lambda f: (used[f] >= older_than, f not in spare, used[f])):
            if used[file] < older_than or size > max_bytes or len(spare) > _MOST_RUNS:
                file.unlink(missing_ok=True)
                (self._folder / f"{_name(file)}{_PIN}").unlink(missing_ok=True)
                size -= found[file].st_size
                spare.discard(file)
        return size

    def _files(self, name: str) -> list[Path]:
        return sorted(self._folder.glob(f"{name}@*{_SUFFIX}"))

    def _path(self, name: str, owner: str) -> Path:
        return self._folder / f"{name}@{_in_a_file_name(owner)}{_SUFFIX}"

    def why_missing(self, name: str, owner: str) -> str:
        if others := self._files(name):
            saved_from = others[0].stem.partition("@")[2]
            return f"the state {name} was saved from {saved_from}, and does not fit {owner}."
        if RUN_NAME.fullmatch(name):
            return (
                f"no state is kept from the start of run {name}: its app's data could not be "
                "read, or `retention` has removed it."
            )
        own = self._folder.glob(f"*@{_in_a_file_name(owner)}{_SUFFIX}")
        names = sorted(map(_name, filter(_is_named, own)))[:_NAMES_LISTED]
        known = f"It has {', '.join(names)}." if names else "Save one with save_state."
        return f"{owner} has no saved state {name}. {known}"


def _in_a_file_name(owner: str) -> str:
    return quote(owner, safe="")


def _name(file: Path) -> str:
    return file.name.partition("@")[0]


def _is_named(file: Path) -> bool:
    return not RUN_NAME.fullmatch(_name(file))

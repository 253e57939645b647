"""A named value that the app lets Squiggle set, and the check on what it may be set to."""

import json
from contextlib import suppress
from dataclasses import dataclass

from squiggle_rt.errors import InputError

Value = bool | int | float | str


@dataclass(frozen=True, slots=True)
class Tunable:
    """A number if it has a `range`, one of a list if it has `choices`, else a boolean."""

    name: str
    value: Value
    range: tuple[int | float, int | float] | None = None
    choices: tuple[int | float | str, ...] | None = None

    @property
    def takes(self) -> str:
        """What it may be set to, in words."""
        if self.range:
            return f"a number from {self.range[0]} to {self.range[1]}"
        if self.choices:
            return f"one of {', '.join(map(_show, self.choices))}"
        return "true or false"

    def parse(self, text: str) -> Value:
        """The value that `text` means on a command line, where everything is text."""
        with suppress(ValueError, RecursionError):
            if text not in (self.choices or ()) and isinstance(value := json.loads(text), Value):
                return value
        return text

    def check(self, value: object) -> None:
        if not self._accepts(value):
            raise InputError(
                f"{self.name} takes {self.takes}, not {_show(value):.60}. Nothing was changed."
            )

    def _accepts(self, value: object) -> bool:
        if isinstance(value, bool):
            return not self.range and not self.choices
        if self.range:
            return isinstance(value, int | float) and self.range[0] <= value <= self.range[1]
        return value in (self.choices or ())


def _show(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=repr)

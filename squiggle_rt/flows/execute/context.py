"""What every command works with: its filled-in options, the screen, and Maestro's waits."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from squiggle_rt.drivers.web.site import Site
from squiggle_rt.errors import CaptureError, StepError, TargetError
from squiggle_rt.flows.execute.advice import advice
from squiggle_rt.flows.execute.scripts.engine import Scripts
from squiggle_rt.flows.execute.selectors import Selector, describe
from squiggle_rt.flows.execute.targets import Match, NoMatchError
from squiggle_rt.flows.parse import values
from squiggle_rt.flows.parse.loader import Command
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.gate.steps.aimed import Step
from squiggle_rt.network.mocks import Mock
from squiggle_rt.project.secret_store import SecretStore
from squiggle_rt.runs.run import Run
from squiggle_rt.screen.model import Node
from squiggle_rt.screen.rendering.view import View

LOOKUP_SECONDS = 17.0
OPTIONAL_LOOKUP_SECONDS = 7.0
POLL_SECONDS = 0.15
_DIALOG_SECONDS = 3.0

T = TypeVar("T")
Steps = Generator[Step, Outcome, None]
"""Yields each step and is sent its outcome, once that is done. A failure is thrown in."""


@dataclass(frozen=True)
class Invocation:
    """A command as it runs: `${...}` is filled in, and `app` is that of its file."""

    command: Command
    options: Mapping[str, Any]
    app: str | None
    may_ask: bool
    """An agent will be asked what to do if the target is missing."""
    following: tuple[str, ...] = ()
    """The names of the next two commands of its block."""

    @property
    def comes_before_text(self) -> bool:
        names = self.following[1:] if self.following[:1] == ("eraseText",) else self.following
        return bool(names) and names[0].startswith(("input", "pasteText"))

    def flag(self, key: str, default: bool = False) -> bool:
        return values.flag(self.options[key]) if key in self.options else default

    def number(self, key: str, default: float) -> float:
        return values.number(self.options[key]) if key in self.options else default


class FlowContext:
    """One flow's run. Commands only look at the device through it: they yield their steps."""

    def __init__(self, run: Run, within: Path | None) -> None:
        self.run = run
        self.within = within
        hosts, secrets = run.project.policy.scripts.hosts, SecretStore(run.project).names()
        self.scripts = Scripts(run.platform, hosts, secrets)
        self.notes = self.scripts.notes
        """What there is to say of the command that is running, its scripts' logs among it."""
        self.warned = False
        self.steps_before_input = 0
        """How many steps the run had before this flow's latest input."""
        self.mocks: list[Mock] = []
        self.field: Match | None = None
        """A select, a date or the like that a tapOn named, for the inputText that follows."""
        self.field_erased = False
        self.at_rest = False
        """The last step was seen to leave the screen still."""
        self.recording: tuple[Path, int] | None = None
        """The file that startRecording named, and how many steps came before it."""
        self.saved_as: dict[Path, Path] = {}
        """Where an agent's program put each file that it named."""
        self.site: Site | None = None
        """The header's `url`, if the run is in a browser."""
        self._interacted = run.clock.monotonic()

    def link(self, url: str) -> str:
        """The run saves, restores and guards its own site, so the flow's is played there."""
        if not (self.site and (path := self.site.path_of(url)) is not None):
            return url
        here = Site.parse(self.run.device.removeprefix("web:")).origin
        if here == self.site.origin:
            return url
        self.note(f"The run is at {here}, which stands for the flow's {self.site.origin}.")
        return here + path

    def interacted(self, at_rest: bool = False) -> None:
        self._interacted, self.at_rest = self.run.clock.monotonic(), at_rest

    def note(self, text: str) -> None:
        self.notes.append(text)

    def warn(self, text: str) -> None:
        """A note that turns the running command's tick into a warning."""
        self.note(text)
        self.warned = True

    def patience(self, optional: bool) -> float:
        """As in Maestro, a lookup's time runs from the last interaction, not from its own start."""
        whole = OPTIONAL_LOOKUP_SECONDS if optional else LOOKUP_SECONDS
        return whole - (self.run.clock.monotonic() - self._interacted)

    def timeout(self, call: Invocation) -> float:
        return call.number("timeout", 1000 * self.patience(call.flag("optional"))) / 1000

    def wait(self, probe: Callable[[View], T], seconds: float, may_ask: bool = False) -> T:
        """Look until `probe` raises no TargetError. An unreadable screen answers nothing."""
        started = self.run.clock.monotonic()
        while True:
            waited = self.run.clock.monotonic() - started
            try:
                view = self.run.look()
                return probe(view)
            except CaptureError:
                if waited >= max(seconds, _DIALOG_SECONDS):
                    raise
            except TargetError:
                if waited >= seconds or (may_ask and waited >= _DIALOG_SECONDS and _asks(view)):
                    raise
            self.run.pause(POLL_SECONDS)

    def wait_for(self, probe: Callable[[View], T], call: Invocation) -> T:
        may_ask = call.may_ask and "timeout" not in call.options
        try:
            return self.wait(probe, self.timeout(call), may_ask)
        except NoMatchError as error:
            if error.selector is None:
                raise
            likeliest = advice(self.run, call.command.name, error.selector, self.run.last_look())
            raise TargetError(f"{error}{likeliest}") from None

    def find(self, selector: Selector, call: Invocation) -> Node:
        return self.wait_for(Match(selector).first, call)

    def wait_until_gone(self, selector: Selector, seconds: float) -> None:
        def gone(view: View) -> None:
            if Match(selector).visible(view):
                raise TargetError(f"{describe(selector)} is still on screen.")

        try:
            self.wait(gone, seconds)
        except TargetError as error:
            raise StepError(str(error)) from None


def _asks(view: View) -> bool:
    """A dialog with a button waits for an answer; one without is only loading."""
    modal = view.scene.modal
    return modal is not None and any(e.control and not e.backdrop for e in view.scene.inside(modal))

"""Turns a run's steps into a flow's text: what it needs, with a comment on what is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import groupby, pairwise, takewhile

from ruamel.yaml import YAML

from squiggle_rt._util.text import printable
from squiggle_rt.errors import InputError
from squiggle_rt.flows.export.checks import Check, choose_checks
from squiggle_rt.flows.export.commands import Writer, is_by_place, place_of
from squiggle_rt.flows.export.detours import find_detours
from squiggle_rt.flows.export.recorded import NO_INPUTS, Transition, late_save, transitions
from squiggle_rt.flows.naming import selector_for
from squiggle_rt.history.records import RunRecord, StepRecord
from squiggle_rt.history.store import History

NO_RESULT = "# The last step has no check: add an assertVisible of what it should show.\n"
_BEFORE_A_LAUNCH = ("stop", "clear_state", "permissions")
PREPARES = (*_BEFORE_A_LAUNCH, "restore_state", "clear_keychain", "launch", "mock")
_MAY_FOCUS = ("tap", "type", "erase", "key")
_LEFT_OUT = {
    "blocked": "the rail refused it",
    "failed": "it failed",
    "uncertain": "it may not have been delivered",
    "sending": "it was still under way",
}


@dataclass(frozen=True)
class Draft:
    header: str
    body: list[str | Check]
    """Commands and comments as text, and the checks between them."""
    commands: dict[Transition, str]
    """Each input that the flow keeps, as it is written there."""
    checks: dict[Transition, list[Check]]
    variables: list[str]
    """One for each secret, which history never holds."""
    by_place: list[StepRecord]
    """The steps that touched nothing with a name of its own: only coordinates would find it."""
    unwritten: list[StepRecord]
    """The steps that were delivered, and that no command stands for."""
    wrote: bool
    """A step may have changed something on a server."""
    sets_its_state: bool
    """It begins by clearing or restoring the app's data."""

    @property
    def result(self) -> list[Check]:
        """The checks of the last step that acted."""
        return next(reversed(self.checks.values()), [])

    @property
    def text(self) -> str:
        parts = (part for part in self.body if isinstance(part, str) or not part.tentative)
        return self.header + "".join(map(written, parts))


def written(part: str | Check, **options: object) -> str:
    return part if isinstance(part, str) else as_yaml([part.command(**options)])


def draft_flow(history: History, run: str, raw: bool = False) -> Draft:
    """A `raw` one has every step as it was, and no checks."""
    record = history.run(run)
    # A held request is no command: the step that causes it is held again in the replay.
    steps = [step for step in history.steps(record.id) if step.action.get("do") not in NO_INPUTS]
    if not any(step.status == "done" for step in steps):
        raise InputError(f"run {record.id} delivered no step. `squiggle history` lists others.")
    done = transitions(history, record.id)
    last = next((step for step in reversed(done) if step.kind != "wait"), None)
    saving = late_save(history, last.step) if last and not raw else ""
    return _Drafter(record, steps, done, raw).draft(saving)


class _Drafter:
    def __init__(
        self, record: RunRecord, steps: list[StepRecord], done: list[Transition], raw: bool
    ) -> None:
        self._record = record
        self._steps = steps
        self._raw = raw
        inputs = (step for step in steps if step.action.get("do") not in (None, "wait", "mock"))
        self._approved = {one.number for one, following in pairwise(inputs) if following.decision}
        launched = (step.action["app"] for step in steps if step.action.get("do") == "launch")
        in_front = (step.after.app for step in done if step.after and step.after.app)
        self._app = record.app or next(launched, None) or next(in_front, None)
        self._writer = Writer(self._app, {step.action.get("secret_name", "") for step in steps})
        self._by_place: list[StepRecord] = []
        self._unwritten: list[StepRecord] = []
        self._last_done = ""
        self._commands: dict[Transition, str] = {}
        self._done = {step.step.number: step for step in done}
        detours = [] if raw else find_detours(done)
        self._detours = {step: detour for detour in detours for step in detour.steps}
        self._kept = [step for step in done if step not in self._detours]
        self._checks = {} if raw else choose_checks(self._kept)

    def draft(self, saving: str) -> Draft:
        body = list(self._body())
        if saving:
            body.append(as_yaml([{"waitForRequest": saving}]))
        record, variables = self._record, self._writer.variables
        scheme, _, address = record.device.partition(":")
        app = {"url": address} if scheme == "web" else {"appId": self._app or "${APP_ID}"}
        text = comment(f"Exported from run {record.id}.")
        if variables:
            text += comment(f"Give its secrets with {' '.join(f'-e {v}=...' for v in variables)}")
        text += as_yaml(app | ({"name": record.name} if record.name else {})) + "---\n"
        result = next(reversed(self._checks.values()), [])
        if not self._raw and all(check.tentative for check in result):
            body.append(NO_RESULT)
        opening = takewhile(PREPARES.__contains__, (step.kind for step in self._kept))
        return Draft(
            header=text,
            body=body,
            commands=self._commands,
            checks=self._checks,
            variables=variables,
            by_place=self._by_place,
            unwritten=self._unwritten,
            wrote=not record.request_sources or any(step.wrote for step in self._kept),
            sets_its_state=not {"clear_state", "restore_state"}.isdisjoint(opening),
        )

    def _body(self) -> Iterator[str | Check]:
        checks: list[Check] = []
        for group in _launches_together(self._steps):
            step, done = group[-1], self._done.get(group[-1].number)
            if step.action.get("do") != "wait":
                # A step's checks come after the waits that followed it.
                yield from checks
                checks = []
            if done in self._detours:
                if done is (detour := self._detours[done]).steps[0]:
                    yield comment(f"Left out, as {detour.why}: {_titles(detour.steps)}")
                self._last_done = self._last_done and "detour"
            elif done:
                yield (text := "".join(self._delivered(step, group[:-1])))
                if done.is_an_input:
                    self._commands[done] = text
                if step.action["do"] != "wait":
                    self._last_done, checks = step.action["do"], self._checks.get(done, [])
            elif step.number not in self._approved:
                yield comment(f"Left out, as {_LEFT_OUT[step.status]}: {step.title}")
        yield from checks

    def _delivered(self, step: StepRecord, before: list[StepRecord]) -> Iterator[str]:
        action, selector = step.action, selector_for(step.action.get("target", {}))
        if step.decision or any(each.decision for each in before):
            yield comment("A person approved this once. It needs approval each time it runs.")
        findable = selector or place_of(action)
        # A select or a date is set without the focus.
        lacks_focus = "set" in action or self._last_done not in _MAY_FOCUS
        if action["do"] == "type" and lacks_focus and (selector or (findable and "set" in action)):
            yield as_yaml([self._writer.tap(action, selector)])
        if action.get("set") == "replace" and selector:
            yield as_yaml(["eraseText"])
        if action["do"] == "tap" and not findable:
            self._unwritten.append(step)
            yield comment(f"Left out, as no selector tells it from others: {step.title}")
        elif "set" in action and action["text"] == "":
            return
        elif action["do"] == "erase" and not self._raw:
            yield as_yaml(self._writer.erase(action, self._done[step.number]))
        elif action["do"] == "launch" and self._last_done == "restore_state":
            return  # restoreState launches the app.
        elif action["do"] == "launch":
            prepared = {each.action["do"]: each.action for each in before}
            yield as_yaml(
                [self._writer.launch(action, prepared, restart=self._last_done in ("", "mock"))]
            )
        elif command := self._writer.command(action, selector):
            if is_by_place(command):
                self._by_place.append(step)
                yield comment("By coordinates, which may differ on another screen: name a target.")
            yield as_yaml([command])
        else:
            self._unwritten.append(step)
            yield comment(f"Left out, as no command stands for it: {step.title}")


def _launches_together(steps: list[StepRecord]) -> list[list[StepRecord]]:
    """Each step alone, but a launch with the steps that prepared its app."""
    groups: list[list[StepRecord]] = []
    for step in steps:
        group = [step]
        if step.status == "done" and step.action["do"] == "launch":
            while groups and _prepares(groups[-1][-1], group):
                group[:0] = groups.pop()
        groups.append(group)
    return groups


def _prepares(step: StepRecord, launch: list[StepRecord]) -> bool:
    kind = step.action.get("do")
    return (
        step.status == "done"
        and kind in _BEFORE_A_LAUNCH
        and step.action["app"] == launch[-1].action["app"]
        and kind not in (each.action["do"] for each in launch)
    )


def _titles(steps: Sequence[Transition]) -> str:
    runs = ((title, len(list(same))) for title, same in groupby(s.step.title for s in steps))
    return "; ".join(title if count == 1 else f"{title}, {count} times" for title, count in runs)


def comment(text: str) -> str:
    return f"# {printable(text)}\n"


def as_yaml(value: object) -> str:
    yaml = YAML()
    yaml.width = 1 << 30
    yaml.dump(value, text := StringIO())
    return text.getvalue()

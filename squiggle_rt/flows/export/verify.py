"""Plays an export twice from its run's starting state, and keeps the checks that held each time."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from squiggle_rt.flows.export.checks import Check
from squiggle_rt.flows.export.draft import NO_RESULT, Draft, as_yaml, comment, draft_flow, written
from squiggle_rt.flows.export.plays import Open, Play, Plays
from squiggle_rt.flows.export.proof import KEPT_BY_A_SERVER, proof, screens_at
from squiggle_rt.flows.export.recorded import Frame
from squiggle_rt.flows.export.revisiting import Revisit, Stop
from squiggle_rt.flows.parse.loader import load_flow
from squiggle_rt.history.records import RunRecord
from squiggle_rt.history.store import History
from squiggle_rt.project.root import Project
from squiggle_rt.runs.states import keeps_data
from squiggle_rt.state.store import States

Part = str | Check

_PLAYS = ("first", "second")
_SERVER_ADVICE = (
    "A server keeps what the run did. If that is the cause, give a setup flow that resets it."
)


@dataclass(frozen=True)
class Verified:
    text: str | None
    """None if the flow is no test: a step failed, or nothing shows that its last step worked."""
    report: str
    exit_code: int = 0


class _Start(NamedTuple):
    words: str
    state: str = ""
    """The one that each play restores."""
    repeats: bool = True
    """Each play starts with the same data on the device."""


class _Restart(NamedTuple):
    parts: list[Part]
    doubt: str
    proves_result: bool
    """Its checks would fail, had the last step done nothing."""


def verify_export(
    project: Project, run: str, open_run: Open, play: Play, output: Path, setup: Path | None = None
) -> Verified:
    """`output` is where the flow will be. It begins by running the flow `setup`, if given."""
    with History(project.shared_folder) as history:
        record, draft = history.run(run), draft_flow(history, run)
    start, prelude = _start(project, record, draft, output.stem), ""
    if setup:
        load_flow(setup)  # Raises before a folder is made for a flow that cannot be played.
        with suppress(OSError):
            output.parent.mkdir(parents=True, exist_ok=True)
        prelude = as_yaml([{"runFlow": os.path.relpath(setup, output.parent)}])
    plays = Plays(record, draft.header, output, open_run, play)
    opening = prelude + _restoring(start.state, verifying=True)

    def without_its_steps(revisit: Revisit, stops: list[Stop]) -> list[Frame]:
        """The same screens from the starting state. Nothing, if that state cannot be had."""
        if not (stops and start.repeats):
            return []
        ready = opening + "".join(draft.commands[step] for step in revisit.saved.opening)
        with plays.open(stops[0].commands) as playing:
            is_ready = not ready or plays.passes(playing, ready)
            return screens_at(stops, playing, partial(plays.passes, playing)) if is_ready else []

    body: list[Part] = [part for part in draft.body if part != NO_RESULT]
    offered = [part for part in body if isinstance(part, Check)]
    restart, data = _Restart([], "", proves_result=False), ""
    for which in _PLAYS:
        text, lines = _numbered(draft.header + opening, [*body, *restart.parts])
        with plays.open(commands := text.removeprefix(draft.header)) as playing:
            result = plays.play(playing, commands)
            statuses = {each.line: each.status for each in result.commands if each.depth == 0}
            if result.exit_code and not (restart.parts and max(statuses) >= lines[len(body)]):
                advice = _SERVER_ADVICE if result.status == "failed" and draft.wrote else ""
                said = f"The flow {result.status} on its {which} play, {start.words}."
                report = _lines(said, result.message, advice, plays.put_back(playing))
                playing.end("failed", result.message)
                return Verified(None, report, result.exit_code)
            held = [statuses.get(line) == "passed" for line in lines]
            restart = restart._replace(parts=_held_restart(restart.parts, held[len(body) :]))
            body = _held(body, held)
            if which == _PLAYS[-1]:
                data = plays.put_back(playing)
            if which != _PLAYS[0] or not draft.commands:
                continue
            stops = (revisit := Revisit(draft, playing, partial(plays.passes, playing))).walk()
        parts, doubt = proof(revisit.saved, stops, without_its_steps(revisit, stops))
        restart = _Restart(parts, doubt, revisit.tries_the_last_step and doubt != KEPT_BY_A_SERVER)
    header = draft.header + prelude + _restoring(start.state, verifying=False)
    verified = _conclude(replace(draft, header=header), body, restart, offered, start.words)
    return replace(verified, report=_lines(verified.report, data))


def _start(project: Project, record: RunRecord, draft: Draft, test: str) -> _Start:
    if draft.sets_its_state:
        return _Start("from the state that it sets itself")
    if not keeps_data(project, record.device):
        return _Start("in a new browser")
    if not (states := States(project.shared_folder)).has(record.id):
        words = f"from the app's present state, as none is kept from the start of {record.id}"
        return _Start(words, repeats=False)
    # On another machine the run's id would name another run's state.
    return _Start(f"from the state that {record.id} started in", states.keep_as(record.id, test))


def _restoring(state: str, verifying: bool) -> str:
    """A restore that fails must end the verifying. A state that CI lacks need not end the test."""
    if not state or verifying:
        return as_yaml([{"restoreState": state}]) if state else ""
    note = "Only this machine has that state. Elsewhere the app starts with the data that it has."
    return comment(note) + as_yaml([{"restoreState": {"name": state, "optional": True}}])


def _numbered(header: str, parts: list[Part]) -> tuple[str, list[int]]:
    """The flow, in which a check that fails only warns, and the line that each part starts on."""
    text, lines = header, []
    for part in parts:
        lines.append(text.count("\n") + 1)
        text += written(part, optional=True)
    return text, lines


def _held(parts: list[Part], held: list[bool]) -> list[Part]:
    pairs = zip(parts, held, strict=False)
    return [part for part, passed in pairs if passed or isinstance(part, str)]


def _held_restart(parts: list[Part], held: list[bool]) -> list[Part]:
    """Up to the last check that shows a save. With nothing visible, an absence shows none."""
    kept: list[Part] = []
    needed, is_up = 0, False
    for part, passed in zip(parts, held, strict=True):
        if isinstance(part, str):
            kept, is_up = [*kept, part], False
        elif passed and (is_up := is_up or part.visible):
            kept.append(part)
            needed = len(kept) if part.decisive else needed
    return kept[:needed]


def _conclude(
    draft: Draft, body: list[Part], restart: _Restart, offered: list[Check], start: str
) -> Verified:
    kept = [part for part in body if isinstance(part, Check)]
    lasting = [part for part in restart.parts if isinstance(part, Check)]
    dropped = [check for check in offered if not any(check is other for other in kept)]
    lines = [
        *_listed("Checks that held both times", kept),
        *_listed("And after a restart", lasting),
        *_listed("Dropped", dropped),
    ]
    decisive = [check for check in draft.result if check.decisive]
    has_result = any(check is other for check in decisive for other in kept)
    # The run may have ended on a spinner. What is there after a restart shows the result too.
    has_result = has_result or (bool(lasting) and restart.proves_result)
    if not has_result and not all(check.tentative for check in decisive):
        said = f"Played twice {start}, the last step did not do what it did in the run."
        return Verified(None, _lines(said, *lines, _SERVER_ADVICE * draft.wrote), 1)
    if not has_result:
        body = [*body, NO_RESULT]
        lines.append(NO_RESULT[2:].strip())
    if not lasting:
        lines.append(
            "No check held after a restart, so a lost save may go unnoticed. To catch one, "
            "restart the app in the run, and go to what was saved."
        )
    if restart.doubt and (lasting or restart.doubt != KEPT_BY_A_SERVER):
        lines.append(restart.doubt)
    text = draft.header + "".join(map(written, [*body, *restart.parts]))
    return Verified(text, _lines(f"It passed twice, {start}.", *lines))


def _listed(heading: str, checks: list[Check]) -> list[str]:
    return [f"{heading}:", *(f"  {check}" for check in checks)] if checks else []


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))

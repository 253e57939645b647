"""The gate's observer: it records each step, waits for its effect, and words its outcome."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from rails.requests.describe import describe
from squiggle_rt._util.clock import Clock
from squiggle_rt.drivers.inputs import ClearState, Link, RestoreState, Stop
from squiggle_rt.errors import (
    BlockedError,
    CaptureError,
    DeviceError,
    HistoryError,
    SquiggleError,
    StepError,
    TargetError,
    UncertainDeliveryError,
)
from squiggle_rt.gate.judge import Judge, StepVerdict
from squiggle_rt.gate.log import StepLog
from squiggle_rt.gate.outcome import Outcome, Settled
from squiggle_rt.gate.poller import ScreenPoller
from squiggle_rt.gate.sight import is_on_paint
from squiggle_rt.gate.steps.aimed import Step
from squiggle_rt.gate.steps.commands import PREPARATION
from squiggle_rt.history.records import StepStatus
from squiggle_rt.runs.approved_requests import answer_to, sum_up
from squiggle_rt.runs.crashes import CrashReports
from squiggle_rt.runs.losses import LossWatch
from squiggle_rt.runs.mapping import Mapping, Move
from squiggle_rt.runs.recording import Recording
from squiggle_rt.runs.settling import Settling
from squiggle_rt.runs.shown import ShownScreens
from squiggle_rt.runs.video import RunVideo
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.sight import HOW_TO_READ_TEXT, READS_TEXT

_SETTLED = {
    "changed": "",
    "no change": "no change",
    "still moving": "the screen is still moving",
    "unreadable": "the screen could not be read afterwards",
}
_ENDINGS: dict[type[SquiggleError] | None, str] = {
    None: "done",
    StepError: "failed",
    UncertainDeliveryError: "may have been delivered, and was not resent",
}


@dataclass
class Reporter:
    poller: ScreenPoller
    judge: Judge
    log: StepLog
    recording: Recording
    settling: Settling
    shown: ShownScreens
    crashes: CrashReports
    video: RunVideo
    losses: LossWatch
    mapping: Mapping
    clock: Clock
    _started: float = 0
    _said: set[str] = field(default_factory=set)
    _last_error: BaseException | None = None

    def before_input(self, judged: StepVerdict) -> None:
        self._started = self.clock.monotonic()
        self.losses.before_input(judged.aimed)
        self.video.before_input(judged.aimed.view, bool(judged.aimed.secrets))

    def sending(self, title: str) -> None:
        self.crashes.begin_step(title)
        self.losses.sending()

    def settle(self, judged: StepVerdict | None, covered: bool) -> Settled:
        before, in_program, expects_change = self.poller.latest, False, True
        if judged:
            before, in_program = judged.aimed.view, judged.in_program
            # What a flow does before a launch acts on no screen, so no change is waited for.
            expects_change = not (in_program and isinstance(judged.aimed.input, PREPARATION))
            if before:
                self.recording.save_tree(before)
            if isinstance(judged.aimed.input, RestoreState):
                return "changed"  # The app is stopped, and its launch follows.
            if isinstance(judged.aimed.input, Stop | ClearState) and self.settling.is_blank():
                return "changed"  # A browser's empty tab, which will load nothing.
            if judged.more_follow and not covered and self.settling.has_taken(judged.aimed):
                return "changed"
        else:
            self._started = self.clock.monotonic()
        film = self.recording.save_screenshot if in_program else lambda _: None
        settled = self.settling.wait(before, film, expects_change, covered)
        if settled != "unreadable" and self.poller.latest:
            after = self.poller.look(self.poller.latest, icons=not in_program)
            if settled == "no change" and before and before.differs_from(after):
                return "changed"
        return settled

    def done(self, judged: StepVerdict, settled: Settled) -> Outcome:
        aimed, verdict = judged.aimed, judged.verdict
        after = None if settled == "unreadable" else self.poller.latest
        notes = [aimed.note, self._once(judged.note)]
        traffic = self.settling.traffic
        listed, fault = sum_up(traffic.under_a_yes())
        if fault:
            message = f"{aimed.title} was delivered, but what it sent {_ENDINGS[fault]}: {listed}."
            return self._fault(fault(message), after, settled)
        if write := traffic.unchecked:
            title = describe(write.exchange.request).title
            title = self.log.secrets.redact(title)
            notes.append(f"unchecked: it sent {title}, and {write.verdict.reason}")
        unchecked = verdict.unchecked or write is not None
        if verdict.unchecked:
            notes.append(f"unchecked: {verdict.reason}")
            if not READS_TEXT and is_on_paint(aimed):
                notes.append(self._once(HOW_TO_READ_TEXT))
        if after:
            self.judge.refresh_hints()
            is_a_tap = aimed.action.get("do") == "tap" and not aimed.action.get("hold_ms")
            tapped = aimed.target if is_a_tap and not verdict.blocked else None
            sent = None if verdict.blocked else aimed.input
            link = sent.url if isinstance(sent, Link) else ""
            self.mapping.saw(Move(aimed.view, tapped, link, after, traffic.wrote))
            if judged.in_program:
                self.recording.save_screenshot(after)
            try:
                notes.append(aimed.check_result(after) if aimed.check_result else "")
            except StepError as error:
                return self.failed(judged, error, after)
        notes = list(filter(None, notes))
        message = "; ".join(filter(None, [f"{aimed.title} done", _SETTLED[settled], *notes])) + "."
        message += listed and f" Sent under this yes: {listed}."
        try:
            self._finish("done", message, after, unchecked)
        except HistoryError as error:
            message += f" Its result is not in history: {error}"
        self.losses.after_step(aimed, after, verdict.blocked or self.judge.is_allowed(aimed))
        changes = self._describe(after)
        return Outcome("done", message, changes, settled, unchecked=unchecked, notes=tuple(notes))

    def failed(
        self, judged: StepVerdict, error: SquiggleError, after: View | None = None
    ) -> Outcome:
        aimed, uncertain = judged.aimed, isinstance(error, UncertainDeliveryError)
        message = f"{aimed.title} failed: {error}"
        if uncertain:
            message = f"{aimed.title} may have been delivered, and was not resent: {error}"
        if aimed.view and not after:
            self.recording.save_tree(aimed.view)
        return self._fault(type(error)(message), after)

    def released(self, title: str, settled: Settled) -> Outcome:
        after = None if settled == "unreadable" else self.poller.latest
        self.losses.excuse()
        first, *redirects = sent = self.settling.traffic.under_a_yes()
        listed, fault = sum_up(sent)
        answer = listed if redirects else answer_to(first.exchange)
        message = f"{title} {_ENDINGS[fault]}: {answer}."
        if fault:
            return self._fault(fault(message), after, settled)
        with suppress(HistoryError):
            self._finish("done", message, after)
        return Outcome("done", message, self._describe(after), settled)

    def missed(self, step: Step, error: SquiggleError) -> Outcome:
        status: StepStatus = "blocked" if isinstance(error, BlockedError) else "failed"
        message = f"{step} {status}: {error}"
        met = None if isinstance(error, CaptureError | DeviceError) else self.poller.latest
        frame = self.recording.save_tree(met) if met else None
        self.log.add(str(step), {}, status, message, frame_before=frame)
        view = met if isinstance(error, TargetError | BlockedError) else None
        return Outcome.from_error(type(error)(message), self._describe(view))

    def refused(self, judged: StepVerdict, message: str) -> Outcome:
        view, verdict = judged.aimed.view, judged.verdict
        if view:
            self.recording.save_tree(view)
            view = self.poller.look(view, icons=not judged.in_program)
        changes = self._describe(view if self.shown.last_described else None)
        outcome = Outcome.from_error(BlockedError(message), changes)
        return replace(outcome, word=verdict.word, basis=verdict.basis)

    def log_failure(self, title: str, error: BaseException) -> None:
        """Add a failure that was no input, unless history has it already."""
        message, last = str(error) or type(error).__name__, self.log.last_fault
        if (last and last in self.log.secrets.redact(message)) or error is self._last_error:
            return
        frame = None
        with suppress(SquiggleError):
            if not isinstance(error, CaptureError | DeviceError):
                frame = self.recording.save_screenshot(self.poller.read(reuse=True))
        with suppress(HistoryError):
            self.log.add(title, {}, "failed", message, frame_before=frame)
        self.log.last_fault, self._last_error = "", error

    def log_wait(self, title: str, action: dict[str, Any], view: View) -> None:
        """Add a wait that was met. It sent nothing, but an exported flow must wait there too."""
        frame, action = self.recording.save_tree(view), {"do": "wait", **action}
        self.log.add(title, action, "done", f"{title} done.", frame_before=frame, frame_after=frame)

    def _fault(
        self, error: SquiggleError, after: View | None, settled: Settled | None = None
    ) -> Outcome:
        uncertain = isinstance(error, UncertainDeliveryError)
        with suppress(HistoryError):
            self._finish("uncertain" if uncertain else "failed", str(error), after)
        return replace(Outcome.from_error(error, self._describe(after)), settled=settled)

    def _finish(
        self, status: StepStatus, message: str, after: View | None, unchecked: bool = False
    ) -> None:
        frame = self.recording.save_tree(after) if after else None
        self.log.finish(status, message, frame, self.clock.monotonic() - self._started, unchecked)

    def _describe(self, view: View | None) -> str:
        return self.shown.describe(view) if view else ""

    def _once(self, note: str) -> str:
        """The note, unless an earlier step of this run has carried it."""
        is_new = note not in self._said
        self._said.add(note)
        return note if is_new else ""

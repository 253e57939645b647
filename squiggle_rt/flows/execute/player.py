"""Runs a flow on a run: it takes each step through the gate, and asks when it must."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from squiggle_rt.drivers.web.site import Site
from squiggle_rt.errors import BlockedError, InputError, SquiggleError, StepError
from squiggle_rt.flows.execute.commands.apps import app_id
from squiggle_rt.flows.execute.commands.files import stop_recording
from squiggle_rt.flows.execute.context import FlowContext
from squiggle_rt.flows.execute.interpreter import FAILURES, Interpreter, Program, Scope, Stuck
from squiggle_rt.flows.execute.scripts.engine import Scripts
from squiggle_rt.flows.execute.transcript import Transcript, fit_to_show
from squiggle_rt.flows.parse.loader import Flow
from squiggle_rt.flows.result import CommandResult, FlowResult, FlowStatus, Progress
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.gate.steps.aimed import Step
from squiggle_rt.gate.steps.touch import Tap
from squiggle_rt.project.root import Project
from squiggle_rt.runs.run import Run
from squiggle_rt.screen.selectors import Selector

CHOICES = ["retry", "skip", "abort"]
"""The answer to a paused program is one of these, after the ref of a control to tap first."""


def play(
    flow: Flow,
    run: Run,
    env: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    *,
    tell_agent: Callable[[Outcome], None] | None = None,
    may_ask: bool = True,
) -> FlowResult:
    """Run a flow to its end. What went wrong is in the result, and the run is left open.

    With `tell_agent`, which hears of each decision, the flow is an agent's: it pauses on a choice
    when a target is missing, if it `may_ask`, and reads and writes files only in the project.
    """
    started, earlier_crashes = run.clock.monotonic(), len(run.crashes)
    context = FlowContext(run, run.project.root if tell_agent else None)
    if run.device.startswith("web:"):
        context.site = _site(_named_by(flow, env))
    transcript = Transcript(run, progress)
    interpreter = Interpreter(context, transcript)
    variables = variables_of(flow, env) | {"MAESTRO_DEVICE_UDID": run.device.partition(":")[2]}
    program = interpreter.flow(flow, Scope(variables, may_ask=may_ask and tell_agent is not None))
    status: FlowStatus = "passed"
    message, code, exit_code = "", "", 0
    try:
        with run.program(), closing(context.scripts), closing(program):
            _Player(context, transcript, tell_agent).play(program)
    except SquiggleError as error:
        code, exit_code = error.code, error.exit_code
        status = "blocked" if exit_code == BlockedError.exit_code else "failed"
        message = _say(interpreter.failures.get(error) or transcript.current, str(error))
        if error not in interpreter.failures:
            run.log_failure(transcript.current.title if transcript.current else flow.name, error)
        said = str(error)
        while transcript.current:
            transcript.end(status, said)
            said = ""
    stop_recording(context)
    for unused in (mock for mock in context.mocks if not mock.requests):
        context.note(f"No request matched mockRequest {unused.pattern.text}.")
    message = "\n".join(filter(None, [message, *context.notes]))
    return FlowResult(
        name=flow.name,
        file=flow.file,
        run_id=run.id,
        device=run.device,
        status=status,
        seconds=run.clock.monotonic() - started,
        commands=transcript.results,
        message=fit_to_show(run, message),
        exit_code=exit_code,
        tags=flow.tags,
        properties=tuple(flow.properties.items()),
        code=code,
        crashes=tuple(map(str, run.crashes[earlier_crashes:])),
    )


def app_under_test(flow: Flow, env: Mapping[str, str] | None = None) -> str | None:
    """The app to open the flow's run for, if its header says so before any command has run."""
    with suppress(SquiggleError):
        return app_id(named) if (named := _named_by(flow, env)) else None
    return None


def _named_by(flow: Flow, env: Mapping[str, str] | None) -> str:
    with closing(Scripts("", hosts=())) as scripts, suppress(SquiggleError):
        given = variables_of(flow, env)
        needed = {name: text for name, text in flow.env.items() if name in (flow.app_id or "")}
        given |= {name: scripts.fill(text, given) for name, text in needed.items()}
        if (app := scripts.fill(flow.app_id or "", given)) != "undefined":
            return app
    return ""


def _site(url: str) -> Site | None:
    with suppress(InputError):
        return Site.parse(url) if url.startswith(("http://", "https://")) else None
    return None


def device_for(flow: Flow, project: Project, env: Mapping[str, str] | None = None) -> str | None:
    """A browser at the header's `url`, unless the project names a phone or that same site."""
    scheme, _, address = (project.settings.device or "").partition(":")
    if not (site := _site(url := _named_by(flow, env))) or scheme not in ("", "web"):
        return None
    if scheme and Site.parse(address).origin == site.origin:
        return None
    # History keeps a device's address, and a variable after the origin may be a token.
    return f"web:{url if url == flow.app_id else url.removesuffix(site.path_of(url) or '')}"


def variables_of(flow: Flow, env: Mapping[str, str] | None) -> dict[str, str]:
    shell = {name: text for name, text in os.environ.items() if name.startswith("MAESTRO_")}
    shards = {"MAESTRO_SHARD_ID": "1", "MAESTRO_SHARD_INDEX": "0"}
    return {**shards, **shell, **(env or {}), "MAESTRO_FILENAME": Path(flow.file).stem}


def _say(command: CommandResult | None, what: str) -> str:
    if command is None:
        return what
    return f"{command.file}:{command.line}: {command.title}: {command.message or what}"


@dataclass(frozen=True)
class _Player:
    """An error raised here ends the flow. The flow sees only those that are thrown into it."""

    context: FlowContext
    transcript: Transcript
    tell_agent: Callable[[Outcome], None] | None

    def play(self, program: Program) -> None:
        try:
            request = next(program)
            while True:
                self._decide_late_requests()
                outcome = self._ask(request) if isinstance(request, Stuck) else self._take(request)
                request = program.throw(outcome.error) if outcome.error else program.send(outcome)
        except StopIteration:
            self._decide_late_requests()
        except FAILURES:
            self._decide_late_requests()
            raise
        self._check_not_cancelled()

    def _take(self, step: Step) -> Outcome:
        run = self.context.run
        self._check_not_cancelled()
        self.context.steps_before_input = run.steps
        outcome = self._decide(run.perform(step))
        for crash in outcome.crashes:
            self.context.warn(f"App {crash.kind}: {crash.summary}")
        if not isinstance(outcome.error, FAILURES):
            outcome.check()
        if outcome.status == "done":
            for note in outcome.notes:
                self.context.warn(f"{note.rstrip('.')}.")
            self.context.interacted(at_rest=outcome.settled in ("changed", "no change"))
        return outcome

    def _decide(self, outcome: Outcome) -> Outcome:
        """Take a refusal to a person. After a yes to one request, another may be held."""
        while outcome.word:
            refusal = _say(self.transcript.current, outcome.message.partition("\n")[0])
            outcome = self._answer(self.context.run.escalate(), refusal)
            self.context.note(outcome.message)
        return outcome

    def _decide_late_requests(self) -> None:
        if (outcome := self._decide(self.context.run.with_reports(Outcome("done", "")))).message:
            self.context.note(outcome.message)

    def _ask(self, stuck: Stuck) -> Outcome:
        why = stuck.why
        while True:
            question = _say(self.transcript.current, why)
            *tap, choice = self._answer(
                self.context.run.ask(question, CHOICES), question
            ).message.split()
            failed = self._take(Tap(Selector(ref=tap[0]))).error if tap else None
            if choice == "abort":
                raise StepError(f"{stuck.why} The program was aborted.")
            if failed is None:
                return Outcome("done", choice)
            why = str(failed)

    def _answer(self, asked: Outcome, question: str) -> Outcome:
        run, decision = self.context.run, asked.check().decision or ""
        if self.tell_agent:
            self.tell_agent(asked.led_by(fit_to_show(run, question)))
        outcome = run.wait(decision)
        if outcome.status == "waiting":
            raise StepError("the program was cancelled while it waited for an answer.")
        return outcome if outcome.word else outcome.check()

    def _check_not_cancelled(self) -> None:
        if self.context.run.limits.cancelled.is_set():
            raise StepError("the program was cancelled.")

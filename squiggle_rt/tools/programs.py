"""The tools that run a program, and answer it when it pauses."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from squiggle_rt.errors import InputError, SquiggleError
from squiggle_rt.flows.result import CommandResult, FlowResult
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.tools.connection import Call, Connection
from squiggle_rt.tools.tool import Arguments, Reply, tool
from squiggle_rt.tools.waiting import LONGEST_WAIT, collect, own_decision, with_next_move

if TYPE_CHECKING:
    from squiggle_rt.flows.parse.loader import Flow
    from squiggle_rt.runs.run import Run

_MOST_NOTES = 8
# YAML lets no plain text start with @.
_BARE_REF = re.compile(r"(?m)^([ \t-]*\w+: +)(@e\d+)(?=[ \t\r]*$)")


class ProgramArguments(Arguments):
    path: str | None = None
    steps: str | list[Any] | None = None
    env: dict[str, str] | None = None


@tool("acts")
def run_program(call: Call, args: ProgramArguments) -> Reply:
    """Run many steps at once: a Maestro flow, as a path or as steps (its YAML). Name what you
    see by ref, and later screens by text: [{tapOn: "@e3"}, {inputText: hi}, {tapOn: Save}]."""
    from squiggle_rt.flows.execute.player import app_under_test

    connection, flow = call.connection, _load(call.connection, args)
    if connection.needs_a_run:
        connection.start(None, app_under_test(flow, args.env), flow.name)
    run = call.run
    told = run.shown.last_described
    result = play_for_agent(call, run, flow, args.env)
    outcome = _outcome(result, flow.warnings)
    with suppress(SquiggleError):
        view = run.look()
        run.describe(view)
        outcome = replace(outcome, changes=view.changes_since(told))
    return Reply(outcome, {"run": run.id})


def play_for_agent(
    call: Call, run: "Run", flow: "Flow", env: dict[str, str] | None, may_ask: bool = True
) -> FlowResult:
    from squiggle_rt.flows.execute.player import play

    def tell(asked: Outcome) -> None:
        call.answer_early(_paused(call, asked))

    return play(flow, run, env, partial(_report, call), tell_agent=tell, may_ask=may_ask)


class AnswerArguments(Arguments):
    decision: str
    choice: Literal["retry", "skip", "abort"]
    tap: str | None = None


@tool("answers")
async def answer_decision(call: Call, args: AnswerArguments) -> Reply:
    """Resume a paused program. tap: a @ref to tap first. It cannot approve."""
    await asyncio.to_thread(_choose, call.connection, args)
    return await collect(call, args.decision, LONGEST_WAIT)


def _load(connection: Connection, args: ProgramArguments) -> "Flow":
    from squiggle_rt.flows.parse.loader import load_flow, parse_flow

    root = connection.project.root
    if args.path and not args.steps:
        return load_flow(root / args.path, within=root)
    if args.path or not args.steps:
        raise InputError("give either `path` or `steps`.")
    # JSON is YAML, and one command a line makes an error's line the command's number.
    listed = not isinstance(args.steps, str)
    text = "".join(f"- {json.dumps(step)}\n" for step in args.steps) if listed else str(args.steps)
    return parse_flow(_BARE_REF.sub(r'\1"\2"', text), "steps", root, within=root)


def _report(call: Call, command: CommandResult) -> None:
    if command.status == "running":
        call.progress(f"line {command.line}: {command.title}")


def _paused(call: Call, asked: Outcome) -> Reply:
    from squiggle_rt.flows.execute.player import CHOICES

    if own_decision(call.connection, asked.decision or "").kind == "approval":
        return Reply(with_next_move(call, asked))
    move = (
        "Call `answer_decision`: retry, skip or abort. Add `tap` to close a dialog first (then "
        "retry), or to tap another control instead (then skip)."
    )
    paused = replace(asked, message=f"{asked.message} {move}")
    with suppress(SquiggleError):
        paused = replace(paused, changes=f"screen:\n{call.run.snapshot()}")
    return Reply(paused, {"options": CHOICES})


def _choose(connection: Connection, args: AnswerArguments) -> None:
    decision = own_decision(connection, args.decision)
    if decision.kind != "choice":
        raise InputError(
            f"{decision.id} needs a person, and nothing was granted. Call `approve_action`."
        )
    told = connection.current and connection.current.shown.last_described
    ref = (args.tap or "").lstrip("@")
    if args.tap and (args.choice == "abort" or not told or ref not in told.refs.values()):
        raise InputError(
            "`tap` takes a @ref of the screen shown, with retry or skip. Answer again."
        )
    with connection.history() as history:
        if not history.decisions.choose(
            decision.id, f"{ref} {args.choice}".strip(), "agent", "mcp"
        ):
            raise InputError(f"{decision.id} is no longer waiting for an answer.")


def _outcome(result: FlowResult, warnings: tuple[str, ...]) -> Outcome:
    notes = [
        f"line {each.line} {each.status}: {each.message}"
        for each in result.commands
        if each.message and each.status not in ("failed", "blocked")
    ]
    headline = f"{result.headline} after {len(result.commands)} commands."
    lines = [headline, result.message, *[*warnings, *notes][-_MOST_NOTES:]]
    message = "\n".join(filter(None, lines))
    if result.status == "passed":
        return Outcome("done", message)
    error = SquiggleError(message)
    error.code, error.exit_code = result.code, result.exit_code
    return Outcome.from_error(error)


TOOLS = [run_program, answer_decision]

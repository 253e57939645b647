"""The tool that turns a run into a test."""

from typing import TYPE_CHECKING

from squiggle_rt.errors import InputError, StepError
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.tools.connection import Call
from squiggle_rt.tools.programs import play_for_agent
from squiggle_rt.tools.tool import Arguments, tool

if TYPE_CHECKING:
    from squiggle_rt.flows.parse.loader import Flow
    from squiggle_rt.flows.result import FlowResult
    from squiggle_rt.history.records import RunRecord
    from squiggle_rt.runs.run import Run


class ExportArguments(Arguments):
    path: str
    run: str | None = None
    verify: bool = True
    setup: str | None = None
    env: dict[str, str] | None = None


@tool("acts")
def export_flow(call: Call, args: ExportArguments) -> Outcome:
    """Write a run as a .yaml test. verify plays it twice, each time after the flow at setup."""
    from squiggle_rt.flows import export
    from squiggle_rt.flows.execute.player import app_under_test
    from squiggle_rt.flows.export.verify import verify_export
    from squiggle_rt.flows.parse.loader import confine, load_flow
    from squiggle_rt.flows.parse.recognising import SUFFIXES
    from squiggle_rt.flows.reports.saving import save

    connection, root = call.connection, call.connection.project.root
    output = confine(root / args.path, root)
    if output.suffix not in SUFFIXES or output.exists():
        raise InputError(f"{args.path} was not written: name a .yaml file that does not exist yet.")
    current = connection.current.id if connection.current else ""
    if not (run := args.run or connection.exported_by.get(current, current)):
        raise InputError("no run has been started. Give `run`, from `history`.")
    if not args.verify:
        with connection.history() as history:
            save(output, (text := export.export_flow(history, run)).encode())
        return Outcome("done", f"Wrote {args.path}, which has not been played:\n{text}")
    if setup := root / args.setup if args.setup else None:
        load_flow(setup, within=root)

    def open_run(flow: "Flow", record: "RunRecord") -> "Run":
        if not connection.needs_a_run:
            connection.run()  # Raises after a limit or a person's stop.
        playing = connection.start(record.device, app_under_test(flow, args.env), flow.name)
        connection.exported_by[playing.id] = record.id
        return playing

    def play(flow: "Flow", playing: "Run") -> "FlowResult":
        return play_for_agent(call, playing, flow, args.env, may_ask=False)

    verified = verify_export(connection.project, run, open_run, play, output, setup)
    if verified.text is None:
        raise StepError(f"Nothing was written for {run}. {verified.report}")
    save(output, verified.text.encode())
    return Outcome("done", f"Wrote {args.path} from {run}. {verified.report}")


TOOLS = [export_flow]

"""`squiggle export` and `squiggle replay`: a past run as a flow, a film, or a new run."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from squiggle_rt.cli.common import (
    DeviceOption,
    JsonOption,
    WaitOption,
    conclude,
    echo,
    open_terminal_run,
)
from squiggle_rt.cli.flows import EnvOption, PolicyOption, parse_variables, play_and_print
from squiggle_rt.errors import InputError

if TYPE_CHECKING:
    from squiggle_rt.flows.parse.loader import Flow
    from squiggle_rt.history.records import RunRecord
    from squiggle_rt.project.root import Project
    from squiggle_rt.runs.run import Run

RunArgument = Annotated[str, typer.Argument(help="Such as r-12, from `squiggle history`.")]


def export(
    run: RunArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .yaml, .gif or .mp4 to write."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Every step as it was, and no checks.")
    ] = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Play it twice, and keep the checks that hold.")
    ] = False,
    setup: Annotated[
        Path | None, typer.Option(metavar="FLOW", help="With --verify: a flow to begin with.")
    ] = None,
    env: EnvOption = None,
    policy: PolicyOption = None,
    device: DeviceOption = None,
    wait: WaitOption = None,
) -> None:
    """Write a run out as a test, or as a film of its steps."""
    from squiggle_rt.flows.export import export_flow
    from squiggle_rt.flows.parse.recognising import SUFFIXES
    from squiggle_rt.flows.reports.film import write_film
    from squiggle_rt.flows.reports.saving import save
    from squiggle_rt.history.store import History
    from squiggle_rt.project.root import Project

    if output and output.exists() and not force:
        raise InputError(f"{output} exists. Name another file, or replace it with --force.")
    project = Project.find(policy_file=policy)
    if verify:
        if raw or (output and output.suffix not in SUFFIXES):
            raise InputError("--verify writes a .yaml with checks. Drop --raw, or name a .yaml.")
        _verify(project, run, output, setup, parse_variables(env), device, wait)
        return
    if setup or env or device:
        raise InputError("--setup, --env and --device are for playing the flow. Add --verify.")
    with History(project.shared_folder) as history:
        if output is None:
            print(export_flow(history, run, raw), end="")
            return
        if output.suffix.lower() in (".gif", ".mp4"):
            write_film(history, history.run(run).id, output)
        elif output.suffix in SUFFIXES:
            save(output, export_flow(history, run, raw).encode())
        else:
            raise InputError(f"{output} is not a .yaml, a .gif or an .mp4. Name one of those.")
    print(f"Wrote {output}.")


def _verify(
    project: "Project",
    run: str,
    output: Path | None,
    setup: Path | None,
    env: dict[str, str],
    device: str | None,
    wait: bool | None,
) -> None:
    """Without a file the flow is printed, so the report goes to standard error."""
    from squiggle_rt.flows.execute.player import app_under_test, play
    from squiggle_rt.flows.export.verify import verify_export
    from squiggle_rt.flows.reports.saving import save

    def open_run(flow: "Flow", record: "RunRecord") -> "Run":
        app, where = app_under_test(flow, env), device or record.device
        opened = open_terminal_run(where, app, wait, project=project, name=flow.name)
        echo(f"Playing it on {opened.device}, as {opened.id}.", err=True)
        return opened

    play_it, path = partial(play, env=env), output or Path("flow.yaml")
    verified = verify_export(project, run, open_run, play_it, path, setup)
    echo(verified.report, err=output is None or verified.text is None)
    if verified.text is None:
        echo("Nothing was written. Without --verify you get the flow as it is.", err=True)
        raise typer.Exit(verified.exit_code)
    if output:
        save(output, verified.text.encode())
    print(f"Wrote {output}.\n" if output else verified.text, end="")


def undo(run: RunArgument, wait: WaitOption = None) -> None:
    """Put the app's own data back as it was when a run started. That run is stopped first."""
    from squiggle_rt._util.environment import os_user
    from squiggle_rt.project.root import Project
    from squiggle_rt.runs import undoing

    project = Project.find()
    past = undoing.prepare_undo(project, run, os_user())
    app, name = project.settings.app or past.app, f"Undo {past.id}"
    with open_terminal_run(past.device, app, wait, project=project, name=name) as new:
        conclude(new, undoing.undo(new, past))


def replay(
    run: RunArgument,
    env: EnvOption = None,
    policy: PolicyOption = None,
    device: DeviceOption = None,
    wait: WaitOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a run's steps again, by identity. Its approvals are asked for again."""
    from squiggle_rt.flows.replay import replay_flow
    from squiggle_rt.history.store import History
    from squiggle_rt.project.root import Project

    project, variables = Project.find(policy_file=policy), parse_variables(env)
    with History(project.shared_folder) as history:
        flow = replay_flow(history, run, variables)
        device = device or history.run(run).device
    for warning in flow.warnings:
        typer.echo(f"warning: {warning}", err=True)
    raise typer.Exit(
        play_and_print(flow, project, variables, device, None, wait, as_json).exit_code
    )

"""`squiggle explore` and `squiggle go-to`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from squiggle_rt.cli.common import (
    AppOption,
    DeviceOption,
    JsonOption,
    WaitOption,
    conclude,
    echo,
    open_terminal_run,
    print_json,
)
from squiggle_rt.cli.flows import EnvOption, parse_variables
from squiggle_rt.errors import InputError

if TYPE_CHECKING:
    from squiggle_rt.app_map.model import MapScreen
    from squiggle_rt.explore.session import Exploration
    from squiggle_rt.project.root import Project

_INTERRUPTED = 130


def explore(
    seconds: Annotated[float, typer.Option(min=1, max=86_400, help="How long it may take.")] = 120,
    actions: Annotated[int, typer.Option(min=1, max=100_000, help="The most steps.")] = 100_000,
    state: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from a saved state.")
    ] = None,
    flow: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play this first, to sign in.")
    ] = None,
    env: EnvOption = None,
    write: Annotated[
        bool, typer.Option("--write", help="Also fill in forms and save. For throwaway data.")
    ] = False,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Leave the map as it is, and fail on a crash or a lost screen."
        ),
    ] = False,
    smoke: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a flow that visits each screen.")
    ] = None,
    accept_hints: Annotated[
        bool, typer.Option("--accept-hints", help="Block the controls that hid a danger.")
    ] = False,
    device: DeviceOption = None,
    app: AppOption = None,
    as_json: JsonOption = False,
) -> None:
    """Walk the whole app without changing anything, and map its screens."""
    from squiggle_rt._util.files import write_whole
    from squiggle_rt.explore import report, session
    from squiggle_rt.flows.execute.player import app_under_test, device_for
    from squiggle_rt.flows.precheck import check_flow
    from squiggle_rt.project.root import Project

    project, variables, first = Project.find(), parse_variables(env), None
    if smoke and smoke.suffix not in (".yaml", ".yml"):
        raise InputError(f"{smoke} was not written: name a file that ends in .yaml.")
    if flow:
        checked = check_flow(flow, project, variables, app)
        if not (first := checked.flow) or checked.errors:
            raise InputError("\n".join(checked.errors))
        app = app or app_under_test(first, variables)
        device = device or device_for(first, project, variables)
    options = session.Options(seconds, actions, write, state, first, variables)
    with session.open_for(project, device, app, options) as run:
        echo(f"Exploring {run.device} for up to {seconds:g} s. Ctrl-C stops it.", err=True)
        result = session.explore(run, options, show_progress)
        address = run.device.removeprefix("web:") if run.platform == "web" else run.mapping.app
        redact = run.secrets.redact
    _clear_status()
    result.save(redact, commit=not check)
    if result.map.screens and not check:
        result.notes.append(f"The map is in {result.store.file.relative_to(project.root)}.")
    if smoke and result.map.start:
        write_whole(smoke, report.smoke_flow(result.map, address or "").encode())
        result.notes.append(f"`squiggle run {smoke}` visits each screen.")
    _offer_hints(project, result, accept_hints)
    if as_json:
        print_json(report.records(result))
    for line in result.notes if as_json else report.lines(result):
        echo(line, err=as_json)
    raise typer.Exit(_exit_code(result, check))


def show_progress(result: "Exploration", found: "MapScreen | None") -> None:
    from squiggle_rt._util.text import printable

    _clear_status()
    if found:
        echo(f"{result.seconds:4.0f} s  {printable(found.name)}", err=True)
    if sys.stderr.isatty():
        counts = f"{len(result.map.screens)} screens, {result.actions} steps, {result.left} to try"
        print(f"{result.seconds:4.0f} s  {counts}", end="", file=sys.stderr, flush=True)


def _clear_status() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr)


def _offer_hints(project: "Project", result: "Exploration", accept: bool) -> None:
    from rails.deny.hints import label_hint
    from squiggle_rt.app_link.kept import keep
    from squiggle_rt.explore.report import hints

    pairs = sorted({tuple(finding.hint.split(":", 1)) for finding in hints(result.map)})
    listed = ", ".join(f"the {kind} {name!r}" for kind, name in pairs)
    if pairs and accept:
        names = (label_hint(name) if kind == "label" else name for kind, name in pairs)
        keep(project.hints_file, frozenset(names))
        result.notes.append(f"hints.json now blocks {listed}.")
    elif pairs:
        result.notes.append(f"--accept-hints would block {listed}, in the whole project.")


def _exit_code(result: "Exploration", check: bool) -> int:
    if result.error:
        return getattr(result.error, "exit_code", _INTERRUPTED)
    found = (finding for screen in result.map.screens.values() for finding in screen.findings)
    has_crashed = any(finding.kind == "crash" for finding in found)
    return int(check and (has_crashed or bool(result.changes and result.changes.gone)))


def go_to(
    screen: Annotated[
        str | None, typer.Argument(help="Its name, or a text on it. With none, list the screens.")
    ] = None,
    device: DeviceOption = None,
    app: AppOption = None,
    wait: WaitOption = None,
) -> None:
    """Go to a screen of the map."""
    from squiggle_rt.runs import going

    with open_terminal_run(device, app, wait) as run:
        conclude(run, going.go_to(run, screen))

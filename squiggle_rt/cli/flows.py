"""`squiggle run`: flows, each in a run of its own."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from squiggle_rt.cli.common import (
    AppOption,
    DeviceOption,
    JsonOption,
    WaitOption,
    echo,
    note_default_policy,
    open_terminal_run,
    print_json,
)
from squiggle_rt.errors import DeviceError, InputError

if TYPE_CHECKING:
    from squiggle_rt.flows.parse.loader import Flow
    from squiggle_rt.flows.precheck import Checked
    from squiggle_rt.flows.result import FlowResult
    from squiggle_rt.project.root import Project

EnvOption = Annotated[
    list[str] | None, typer.Option("--env", "-e", metavar="KEY=VALUE", help="A variable.")
]
PolicyOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use it in place of agent.json, as in CI.")
]


def run(
    paths: Annotated[list[Path], typer.Argument(metavar="FLOW...", help="Files or folders.")],
    env: EnvOption = None,
    include_tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Only flows with one of these tags.")
    ] = None,
    exclude_tags: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="No flow with one of these tags.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only validate, and list what the rail may block.")
    ] = False,
    policy: PolicyOption = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an HTML report.")] = None,
    device: DeviceOption = None,
    app: AppOption = None,
    wait: WaitOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run Maestro flows under the rail."""
    from squiggle_rt._util.text import tally
    from squiggle_rt.flows.parse.workspace import find_flows
    from squiggle_rt.flows.precheck import check_flow
    from squiggle_rt.project.root import Project

    _check_suffix(junit, ".xml")
    _check_suffix(html, ".html", ".htm")
    project, variables = Project.find(policy_file=policy), parse_variables(env)
    files = find_flows(paths, _tags(include_tags), _tags(exclude_tags))
    checked = [check_flow(file, project, variables, app, allow_absent=check) for file in files]
    if check:
        raise typer.Exit(_report(checked, project, as_json))
    results, failed = [], set()
    for file, flow in zip(files, _all_valid(checked), strict=True):
        if cause := next((earlier for earlier in files[file] if earlier in failed), None):
            echo(
                f"{flow.name} was not run: {cause} failed, and continueOnFailure is false.", as_json
            )
            continue
        results.append(play_and_print(flow, project, variables, device, app, wait, as_json))
        if results[-1].exit_code:
            failed.add(file)
        if not results[-1].run_id:
            break
    if len(files) > 1 and not as_json:
        not_run = ["not run"] * (len(files) - len(results))
        echo(f"{len(files)} flows: {tally([*(each.status for each in results), *not_run])}.")
    _write_reports(results, project, junit, html)
    raise typer.Exit(max(result.exit_code for result in results))


def _check_suffix(report: Path | None, *suffixes: str) -> None:
    """An option whose value was forgotten takes the next argument, which may be a flow."""
    if report and report.suffix.lower() not in suffixes:
        raise InputError(f"{report} was not written: name a file that ends in {suffixes[0]}.")


def _write_reports(
    results: list["FlowResult"], project: "Project", junit: Path | None, html: Path | None
) -> None:
    from squiggle_rt.flows.reports.html import write_html
    from squiggle_rt.flows.reports.junit import write_junit
    from squiggle_rt.history.store import History

    if junit:
        write_junit(results, junit)
    if html:
        with History(project.shared_folder) as history:
            write_html(results, html, history)


def play_and_print(
    flow: "Flow",
    project: "Project",
    env: dict[str, str],
    device: str | None,
    app: str | None,
    wait: bool | None,
    as_json: bool,
) -> "FlowResult":
    from squiggle_rt.flows.execute.player import app_under_test, device_for, play
    from squiggle_rt.flows.reports.terminal import Ticker, verdict
    from squiggle_rt.flows.result import FlowResult

    app, device = app or app_under_test(flow, env), device or device_for(flow, project, env)
    try:
        opened = open_terminal_run(device, app, wait, project=project, name=flow.name)
    except DeviceError as error:
        # It goes into the reports like any other failure.
        result = FlowResult(
            flow.name, flow.file, "", "", "failed", 0, (), str(error), error.exit_code
        )
    else:
        with opened as run:
            if not as_json:
                policy = f", under {project.policy_source}" if project.policy_overridden else ""
                echo(f"{flow.name} on {run.device}{policy}")
            result = play(flow, run, env, None if as_json else Ticker(echo))
            run.end("failed" if result.exit_code else "done", result.message)
    if as_json:
        print_json([asdict(result)])
    else:
        echo(verdict(result) + "\n")
    return result


def _all_valid(checked: list["Checked"]) -> list["Flow"]:
    """No step of any flow runs unless every flow is valid."""
    if errors := dict.fromkeys(error for each in checked for error in each.errors):
        raise InputError("\n".join(errors))
    for warning in dict.fromkeys(warning for each in checked for warning in each.warnings):
        echo(f"warning: {warning}", err=True)
    return [each.flow for each in checked if each.flow]


def _report(checked: list["Checked"], project: "Project", as_json: bool) -> int:
    from squiggle_rt.gate.judge import Judge

    judge = Judge(project)
    for each in checked:
        blocked = each.likely_blocked(judge)
        if as_json:
            found = {"errors": each.errors, "warnings": each.warnings, "blocked": blocked}
            print_json([{"file": each.file, "accepted": not each.errors, **found}])
            continue
        for error in each.errors:
            echo(f"error: {error}", err=True)
        if not each.errors:
            echo(f"ok {each.file}")
        for kind, lines in (("warning", each.warnings), ("probably blocked", blocked)):
            for line in lines:
                echo(f"  {kind}: {line}")
    accepted = sum(not each.errors for each in checked)
    if len(checked) > 1 and not as_json:
        echo(f"{accepted} of {len(checked)} flows accepted.")
    if accepted:
        note_default_policy(project)
    return 0 if accepted == len(checked) else InputError.exit_code


def parse_variables(pairs: list[str] | None) -> dict[str, str]:
    from squiggle_rt.flows.parse import values

    return values.variables(pairs or (), "-e")


def _tags(lists: list[str] | None) -> list[str]:
    return [tag.strip() for each in lists or () for tag in each.split(",") if tag.strip()]

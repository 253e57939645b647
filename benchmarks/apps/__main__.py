"""Does everyday jobs in real apps through the MCP tools, and checks each by the app's own data."""

import argparse
import sys
from importlib import import_module

from benchmarks.apps import regressions
from benchmarks.apps.agent import Agent, RequestsOnly
from benchmarks.apps.chaining import Chaining, WithMap
from benchmarks.apps.peer import PlaywrightMcp
from benchmarks.apps.running import do_jobs, tokens
from benchmarks.kit.report import table

APPS = [
    "django_admin",
    "gitea",
    "actual",
    "tiddlywiki",
    "radicale",
    "ihatemoney",
    "ionic",
    "quasar",
    "flutter",
]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.apps", description=__doc__)
    parser.add_argument("apps", nargs="*", help=f"any of {', '.join(APPS)}")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each call and result")
    parser.add_argument("-k", default="", metavar="REGEX", help="only the jobs that it finds")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--replay", action="store_true", help="then play each run as a flow")
    modes.add_argument("--peer", action="store_true", help="use playwright-mcp, not Squiggle")
    modes.add_argument("--chain", action="store_true", help="chain steps, to compare with --peer")
    modes.add_argument("--map", action="store_true", help="explore first, then chain and go_to")
    modes.add_argument("--requests-only", action="store_true", help="judge no controls")
    modes.add_argument(
        "--regressions",
        type=int,
        metavar="PLAYS",
        help="verify each run's export, play it PLAYS times, then once for each seeded regression",
    )
    given = parser.parse_args()
    if unknown := sorted(set(given.apps) - set(APPS)):
        parser.error(f"there is no {unknown[0]}. Choose from {', '.join(APPS)}.")
    log = (lambda text: print(text, flush=True)) if given.verbose else (lambda _: None)
    modules = {name: import_module(f"benchmarks.apps.{name}") for name in given.apps or APPS}
    if given.regressions:
        sys.exit(not regressions.report(modules, given.regressions, given.k, log))
    kind = PlaywrightMcp if given.peer else RequestsOnly if given.requests_only else Agent
    kind = WithMap if given.map else Chaining if given.chain else kind
    attempts = []
    for name, module in modules.items():
        made = do_jobs(module, given.k, kind, log, given.replay)
        if rows := [row(each, given.replay) for each in made]:
            table([name, *list(rows[0])[1:]], [list(each.values()) for each in rows])
        sys.stdout.flush()
        attempts += made
    done = sum(not (each.fault or each.replay_fault) for each in attempts)
    print(f"{done} of {len(attempts)} jobs done{' and replayed' if given.replay else ''}.")
    sys.exit(done < len(attempts))


def row(attempt, replayed):
    agent = attempt.agent
    counted = {"": agent.results, **agent.other_counts()}
    cells = {"Job": attempt.job.name}
    for (name, results), count in zip(counted.items(), tokens(*counted.values()), strict=True):
        cells[f"Calls, tokens{name}"] = f"{len(results)}, {count}"
    cells |= {"Seconds": f"{attempt.seconds:.1f}", "Result": attempt.fault or agent.summary()}
    return cells | ({"Replay": attempt.replay_fault or "passed"} if replayed else {})


if __name__ == "__main__":
    main()

"""Exports each job with --verify, then plays that flow on the intact app and on broken ones."""

import re
import shutil
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.apps.agent import Agent
from benchmarks.apps.job import Pause
from benchmarks.apps.project import attempt, fresh, project
from benchmarks.apps.replays import open_approving, play_approving
from benchmarks.apps.seeding import presses, seeded
from benchmarks.apps.serving import PASSWORD
from benchmarks.kit.report import table
from squiggle_rt.flows.execute import player
from squiggle_rt.flows.export.draft import draft_flow
from squiggle_rt.flows.export.proof import RESTART
from squiggle_rt.flows.export.verify import verify_export
from squiggle_rt.flows.parse.loader import parse_flow
from squiggle_rt.project.root import Project
from tests.stage import history


@dataclass
class Score:
    job: str
    fault: str = ""
    passed: int = 0
    caught: list = field(default_factory=list)
    by_restart: list = field(default_factory=list)
    """Those caught only by the checks after the restart, which a plain export lacks."""
    missed: list = field(default_factory=list)


class Checkpoint:
    """The server's data and the browser's profile."""

    def __init__(self, app, name):
        self._store, self._profile = app.store, Path(Project.find().settings.web.profile)
        self.stored, self._copy = app.store.read(), self._profile.with_name(name)
        self._profile.mkdir(exist_ok=True)
        _copy_folder(self._profile, self._copy)

    def restore(self):
        self._store.write(self.stored)
        _copy_folder(self._copy, self._profile)


def _copy_folder(source, target):
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("*Cache*", "Singleton*"))


def score_job(job, agent, app, replays, log):
    score, before, start = Score(job.name), app.data(), Checkpoint(app, "start")
    score.fault = attempt(agent.do, job) or attempt(job.check, before, app.data())
    if score.fault:
        return score
    end, run = Checkpoint(app, "end"), agent.results[0]["structuredContent"]["run"]
    with history() as past:
        secrets = draft_flow(past, run).variables

    def play(flow, regression=None):
        start.restore()
        with regression or nullcontext():
            pause = sum(move.seconds for move in job.moves if isinstance(move, Pause))
            result, _ = play_approving(flow, secrets, pause)
        log(f"{job.name}: {result.status} in {result.seconds:.0f} s. {result.message}")
        return result

    def open_run(flow, _record):
        start.restore()
        return open_approving(flow, [])

    play_it = partial(player.play, env=dict.fromkeys(secrets, PASSWORD))
    verified = verify_export(Project.find(), run, open_run, play_it, Path("test.yaml"))
    log(f"{verified.report}\n{verified.text}")
    if verified.text is None:
        score.fault = "not verified"
    else:
        flow = parse_flow(verified.text)
        for _ in range(replays):
            with presses() as pressed:
                passed = play(flow).status == "passed"
            score.passed += passed and not attempt(job.check, before, app.data())
        last_line = verified.text.partition(RESTART)[0].count("\n")
        for name, regression in seeded(job, app.store, start.stored, end.stored, len(pressed)):
            result = play(flow, regression)
            is_late = result.commands[-1].line > last_line
            caught = score.by_restart if is_late else score.caught
            (score.missed if result.status == "passed" else caught).append(name)
    end.restore()
    return score


def score_app(module, replays, only="", log=lambda _: None):
    with (
        project() as (folder, env),
        fresh(module, folder) as app,
        Agent.server(app, folder, env) as client,
    ):
        for job in (each for each in module.JOBS if re.search(only, each.name)):
            yield score_job(job, Agent(client, app, lambda _: None), app, replays, log)


def report(modules, replays, only, log):
    """Prints a table for each app, and the two figures. True if both reach their targets."""
    scores = []
    for name, module in modules.items():
        rows = []
        for score in score_app(module, replays, only, log):
            scores.append(score)
            log(f"# {name}: {score}")
            kinds = map(", ".join, (score.caught, score.by_restart, score.missed))
            rows.append([score.job, score.fault or f"{score.passed} of {replays}", *kinds])
        table([name, "Passed", "Caught", "Caught after the restart", "Missed"], rows)
    passed, plays = sum(score.passed for score in scores), replays * len(scores)
    caught = sum(len(score.caught) + len(score.by_restart) for score in scores)
    missed = sum(len(score.missed) for score in scores)
    print(f"{passed} of {plays} plays passed on the intact apps.")
    print(f"{caught} of {caught + missed} regressions were caught.")
    return passed == plays and caught >= 9 * missed

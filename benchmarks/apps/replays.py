"""Exports a job's run as a flow, and plays it on a fresh copy of the app's data."""

import time
from urllib.parse import urlsplit

from benchmarks.apps.job import Approved, Pause
from benchmarks.apps.serving import PASSWORD
from squiggle_rt.flows.execute.player import app_under_test, device_for, play
from squiggle_rt.flows.export.draft import draft_flow
from squiggle_rt.flows.parse.loader import parse_flow
from squiggle_rt.project.root import Project
from squiggle_rt.runs.opening import open_run
from tests.stage import history


def replay(job, agent, app):
    """It must pass, and ask for the job's approvals again."""
    with history() as past:
        draft = draft_flow(past, agent.results[0]["structuredContent"]["run"])
    # The fresh copy has another port.
    text = draft.text.replace(urlsplit(agent.app.url).netloc, urlsplit(app.url).netloc)
    agent.log(text)
    pause = sum(move.seconds for move in job.moves if isinstance(move, Pause))
    result, asked = play_approving(parse_flow(text), draft.variables, pause)
    assert result.status == "passed", result.message
    assert asked == sum(isinstance(move, Approved) for move in job.moves), "approvals differ"


def play_approving(flow, secrets, pause):
    """Its result, and how many approvals it asked for. The browser stays for `pause` seconds."""
    asked = []
    with open_approving(flow, asked) as run:
        result = play(flow, run, dict.fromkeys(secrets, PASSWORD))
        time.sleep(pause)
    return result, len(asked)


def open_approving(flow, asked):
    """A run for the flow, whose every question is approved and added to `asked`."""
    project = Project.find()

    def approve(decision):
        with history() as past:
            asked.append(past.decisions.approve(decision, "ada", "studio"))

    return open_run(project, device_for(flow, project), app_under_test(flow), show_decision=approve)

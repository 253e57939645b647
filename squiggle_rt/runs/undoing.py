"""Putting an app's data back as it was when a past run started."""

from squiggle_rt.errors import InputError
from squiggle_rt.gate.outcome import Outcome
from squiggle_rt.history.records import RunRecord
from squiggle_rt.history.store import History
from squiggle_rt.project.root import Project
from squiggle_rt.runs.app_actions import app_action
from squiggle_rt.runs.run import Run
from squiggle_rt.runs.states import keeps_data
from squiggle_rt.state.store import States

_STOPS_WITHIN = 15.0


def why_not_undo(project: Project, past: RunRecord) -> str:
    """Empty if it can be undone."""
    if not keeps_data(project, past.device):
        return (
            "a browser with no web.profile keeps nothing once its run ends, so there is nothing "
            "to undo. The next run starts afresh."
        )
    states = States(project.shared_folder)
    return "" if states.has(past.id) else states.why_missing(past.id, "")


def prepare_undo(project: Project, run: str, person: str) -> RunRecord:
    """The past run, which is stopped first if it is still going."""
    with History(project.shared_folder) as history:
        history.mark_interrupted()
        past = history.run(run)
        if reason := why_not_undo(project, past):
            raise InputError(reason)
        # The undo is a run too, whose start could push the oldest state out.
        States(project.shared_folder).pin(past.id)
        if history.request_stop(past.id, person):
            history.await_end(past.id, _STOPS_WITHIN)
    return past


def undo(run: Run, past: RunRecord) -> Outcome:
    """`run` is a new one on the same device. It keeps the data that it replaces, as any does."""
    app = run.app if run.platform == "web" else run.states.store.app_of(past.id)
    outcome = app_action(run, "restore_state", app, past.id)
    if outcome.status != "done":
        return outcome
    said = f"The app's data is as it was when {past.id} started. Its server's data has not changed."
    if run.states.start and run.states.start[0] == run.app_or(app):
        said += f" `squiggle undo {run.id}` takes this back."
    return Outcome("done", said)

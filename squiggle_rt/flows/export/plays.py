"""The runs that verify an export. They replace the app's data, so the last one puts it back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from squiggle_rt.errors import RunEndedError
from squiggle_rt.flows.export.draft import as_yaml
from squiggle_rt.flows.parse.loader import Flow, parse_flow
from squiggle_rt.flows.result import FlowResult
from squiggle_rt.history.records import RunRecord
from squiggle_rt.runs.run import Run
from squiggle_rt.runs.states import keeps_data

Open = Callable[[Flow, RunRecord], Run]
"""Opens a new run for a flow, on the device of the run that it came from."""
Play = Callable[[Flow, Run], FlowResult]


class Plays:
    """Commands are played under `header`, as if from the file `output`."""

    def __init__(
        self, record: RunRecord, header: str, output: Path, open_run: Open, play: Play
    ) -> None:
        self._record, self._header, self._output = record, header, output
        self._open_run, self._play = open_run, play
        self._first: Run | None = None

    @contextmanager
    def open(self, commands: str) -> Iterator[Run]:
        with self._open_run(self._flow(commands), self._record) as run:
            self._first = self._first or run
            yield run

    def play(self, run: Run, commands: str) -> FlowResult:
        """A step that fails is in the result. A person's stop ends the verifying."""
        result = self._play(self._flow(commands), run)
        if run.ending == "stopped" or run.limits.cancelled.is_set():
            said = f"run {run.id} was stopped, so nothing was verified or written."
            raise RunEndedError(f"{said} {self._how_to_undo()}".strip())
        return result

    def passes(self, run: Run, commands: str) -> bool:
        return not self.play(run, commands).exit_code

    def put_back(self, run: Run) -> str:
        """Returns what became of the data that the app had before the first play."""
        if (state := self._kept_state()) and self.passes(run, as_yaml([{"restoreState": state}])):
            return "The app's data is back as it was before the first play."
        return self._how_to_undo()

    def _how_to_undo(self) -> str:
        state = self._kept_state()
        return state and f"`squiggle undo {state}` brings back the data that the app had."

    def _kept_state(self) -> str:
        run = self._first
        return run.id if run and run.states.start and keeps_data(run.project, run.device) else ""

    def _flow(self, commands: str) -> Flow:
        return parse_flow(self._header + commands, self._output.name, self._output.parent)

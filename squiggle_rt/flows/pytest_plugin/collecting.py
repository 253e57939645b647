"""Flow files as tests: one file, one test, one run."""

from functools import cache
from pathlib import Path
from typing import Any

import pytest

from squiggle_rt.errors import InputError
from squiggle_rt.flows.execute.player import app_under_test, device_for, play
from squiggle_rt.flows.parse import values
from squiggle_rt.flows.parse.loader import Flow, load_flow
from squiggle_rt.flows.parse.workspace import find_flows
from squiggle_rt.flows.pytest_plugin.stash import GROUPS, PLACE
from squiggle_rt.flows.pytest_plugin.worker import worker_of
from squiggle_rt.flows.reports.terminal import Ticker

_FAILED = pytest.StashKey[set[Path]]()


def collect(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A flow that was named, or that `squiggle run` would take from a folder that was."""
    here = parent.config.invocation_params.dir
    for argument in parent.config.args:
        named, file = (here / argument.partition("::")[0]).resolve(), path.resolve()
        if named == file:
            return FlowFile.from_parent(parent, path=path, folder={file: []})
        if named in file.parents and _holds(named, file):
            return FlowFile.from_parent(parent, path=path, folder=_flows_in(named))
    return None


def _holds(folder: Path, file: Path) -> bool:
    try:
        return file in _flows_in(folder)
    except InputError as error:
        # A folder further up need not be meant as a workspace at all.
        if file.parent == folder:
            raise pytest.Collector.CollectError(str(error)) from None
        return False


@cache
def _flows_in(folder: Path) -> dict[Path, list[Path]]:
    found = find_flows([folder]).items()
    return {file.resolve(): [earlier.resolve() for earlier in needs] for file, needs in found}


class FlowFile(pytest.File):
    def __init__(self, *, folder: dict[Path, list[Path]], **known: Any) -> None:
        """`folder` is what `find_flows` gave for the argument that this file was found by."""
        super().__init__(**known)
        self._folder = folder

    def collect(self) -> list[pytest.Item]:
        try:
            flow = load_flow(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        file = self.path.resolve()
        test = FlowTest.from_parent(self, name=flow.name, flow=flow, needs=self._folder[file])
        test.stash[PLACE] = id(self._folder), list(self._folder).index(file)
        if group := self.config.stash.get(GROUPS, {}).get(file):
            test.add_marker(pytest.mark.xdist_group(group))
        return [test]


class FlowTest(pytest.Item):
    def __init__(self, *, flow: Flow, needs: list[Path], **known: Any) -> None:
        super().__init__(**known)
        self._flow, self._needs = flow, needs
        self.extra_keyword_matches.update(flow.tags)

    def runtest(self) -> None:
        failed = self.config.stash.setdefault(_FAILED, set())
        if cause := next((earlier for earlier in self._needs if earlier in failed), None):
            pytest.skip(f"{cause.name} failed, and continueOnFailure is false.")
        failed.add(self.path.resolve())
        self._play()
        failed.remove(self.path.resolve())

    def _play(self) -> None:
        env = self._variables()
        worker, app = worker_of(self.config), app_under_test(self._flow, env)
        with worker.run(self, app, device_for(self._flow, worker.project, env)) as run:
            result = play(self._flow, run, env, Ticker(print))
            if result.status != "passed":
                run.end("failed", result.message)
                pytest.fail(result.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _variables(self) -> dict[str, str]:
        try:
            return values.variables(self.config.getoption("squiggle_env"), "--squiggle-env")
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

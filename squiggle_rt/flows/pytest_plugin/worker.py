"""One pytest process's project and device."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from squiggle_rt.drivers.base import Device
from squiggle_rt.errors import DeviceBusyError, SquiggleError
from squiggle_rt.flows.pytest_plugin.stash import RUN
from squiggle_rt.history.store import History
from squiggle_rt.history.summary import run_lines
from squiggle_rt.project.root import Project
from squiggle_rt.runs.devices import candidates
from squiggle_rt.runs.leases import Lease
from squiggle_rt.runs.opening import open_run
from squiggle_rt.runs.run import Run

_STEPS_SHOWN = 20


class Worker:
    """It keeps the first device that it gets, and other workers keep off that one."""

    def __init__(self, config: pytest.Config) -> None:
        here, policy = config.invocation_params.dir, config.getoption("squiggle_policy")
        self._config = config
        self.project = Project.find(here, policy and here / policy)
        self._device: Device | None = None

    @contextmanager
    def run(
        self, test: pytest.Item, app: str | None = None, site: str | None = None
    ) -> Iterator[Run]:
        """A run named for the test. Nobody is asked to approve what the rail refuses."""
        app = self._config.getoption("squiggle_app") or app
        try:
            run = self._open(app, test.nodeid, site)
        except SquiggleError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        test.stash[RUN] = run
        test.user_properties += [("squiggle_run", run.id), ("squiggle_device", run.device)]
        with run:
            yield run

    def _open(self, app: str | None, name: str, site: str | None) -> Run:
        site = None if self._config.getoption("squiggle_device") else site
        if known := site or self._device:
            return open_run(self.project, known, app, name=name, may_wait=False)
        pool, busy = self._pool(), ""
        for device in pool:
            with ExitStack() as claim:
                try:
                    # Each run has a lease of its own. This one covers the gaps between them.
                    held = Lease(replace(device, lease_key=f"pytest {device.lease_key}"))
                    claim.callback(held.release)
                    run = open_run(self.project, device, app, name=name, may_wait=False)
                except DeviceBusyError as error:
                    busy = str(error)
                    continue
                held.sign(run.id, "pytest", str(self.project.root))
                self._config.add_cleanup(claim.pop_all().close)
            self._device = device
            return run
        raise DeviceBusyError(
            f"none of {len(pool)} devices is free for this worker: {busy} "
            "With -n, give no more workers than there are devices."
        )

    def _pool(self) -> list[Device]:
        addresses = self._config.getoption("squiggle_device") or [self.project.settings.device]
        if worker := getattr(self._config, "workerinput", {}).get("workerid"):
            addresses = [f"sandbox:{worker}" if each == "sandbox" else each for each in addresses]
        return [device for each in addresses for device in candidates(each, self.project)]


_WORKER = pytest.StashKey[Worker]()


def worker_of(config: pytest.Config) -> Worker:
    if _WORKER not in config.stash:
        config.stash[_WORKER] = Worker(config)
    return config.stash[_WORKER]


def end_as_failed(run: Run, error: BaseException) -> str:
    """End a failed test's run on the screen that it failed on, and say where its recording is."""
    if run.ending is None:
        run.log_failure("the test", error)
        run.end("failed", str(error) or type(error).__name__)
    try:
        with History(run.project.shared_folder) as history:
            lines = run_lines(history, run.id, _STEPS_SHOWN)
    except SquiggleError as fault:
        return str(fault)
    return "\n".join([*lines, f"Watch it: squiggle export {run.id} -o {run.id}.gif"])

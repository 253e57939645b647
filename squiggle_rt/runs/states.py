"""Saves and loads the states of the apps on one run's device, and keeps the one it starts from."""

import threading
from contextlib import suppress

from squiggle_rt.drivers.base import Driver
from squiggle_rt.drivers.inputs import RestoreState, app_id
from squiggle_rt.errors import InputError, SquiggleError
from squiggle_rt.project.root import Project
from squiggle_rt.state.store import RUN_NAME, States, state_name

PATIENCE = 10.0
"""Seconds that a step which may delete something waits for the starting state to be read."""
_MOMENT = 0.1


def keeps_data(project: Project, device: str) -> bool:
    """Whether what a run does to the app's data outlives that run."""
    return bool(project.settings.web.profile) or not device.startswith("web:")


class RunStates:
    def __init__(self, driver: Driver, store: States, run: str) -> None:
        self.driver = driver
        self.store = store
        self.start: tuple[str, bytes] | None = None
        """The app whose data the run started from, and that data, once it has been read."""
        self._run = run
        self._tried: set[str] = set()
        self._saving: threading.Thread | None = None
        self._is_read = threading.Event()
        self._is_read.set()
        self._unwanted = False
        # Ids start again in a new history.
        store.forget(run)

    @property
    def is_reading(self) -> bool:
        return not self._is_read.is_set()

    def save(self, app: str, name: str) -> int:
        """Returns its size in bytes."""
        if RUN_NAME.fullmatch(name := state_name(name)):
            raise InputError(f"{name} is how a run's starting state is named. Pick another name.")
        data = self.driver.app_data(app_id(app))
        self.store.save(name, self.driver.data_owner(app), data)
        return len(data)

    def to_restore(self, app: str, name: str) -> RestoreState:
        if (name := state_name(name)) == self._run and self._saving:
            self._saving.join(PATIENCE)
        return RestoreState(app, name, self.store.load(name, self.driver.data_owner(app_id(app))))

    def keep_start(self, app: str) -> None:
        """Save the app's data in the background, unless some app's has been."""
        if self.start or app in self._tried or self.is_reading:
            return
        self._tried.add(app)
        if self.driver.instant:
            self._keep_start(app)
        else:
            self._is_read.clear()
            self._saving = threading.Thread(target=self._keep_start, args=[app], daemon=True)
            self._saving.start()

    def await_start(self, may_delete: bool) -> None:
        self._is_read.wait(PATIENCE if may_delete else _MOMENT)

    def close(self, acted: bool) -> None:
        """A run that took no step leaves nothing to undo."""
        self._unwanted = not acted
        if self._saving:
            self._saving.join(PATIENCE if acted else _MOMENT)
        if not acted:
            self.store.forget(self._run)

    def _keep_start(self, app: str) -> None:
        # Many devices and builds give no data. Whoever asks for this state is told so.
        with suppress(SquiggleError):
            try:
                self.start = app, self.driver.app_data(app_id(app))
            finally:
                self._is_read.set()
            if not self._unwanted:
                self.store.save(self._run, self.driver.data_owner(app), self.start[1])

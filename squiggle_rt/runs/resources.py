"""Everything that one run holds open, and the parts of its gate, put together."""

from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING

from rails.requests.rail import RequestRail
from squiggle_rt._util.clock import Clock
from squiggle_rt.drivers.base import Device
from squiggle_rt.errors import AppLinkError, DeviceError, HistoryError, StepError
from squiggle_rt.gate.aiming import Aimer
from squiggle_rt.gate.approvals import Approvals
from squiggle_rt.gate.delivery import Delivery
from squiggle_rt.gate.gate import Gate
from squiggle_rt.gate.judge import Judge
from squiggle_rt.gate.limits import Limits
from squiggle_rt.gate.log import StepLog
from squiggle_rt.gate.named_secrets import NamedSecrets
from squiggle_rt.gate.poller import ScreenPoller
from squiggle_rt.gate.session import AgentSession
from squiggle_rt.gate.traffic import Traffic
from squiggle_rt.gate.wipes import Wipes
from squiggle_rt.history.records import Origin
from squiggle_rt.history.search import secret_fields
from squiggle_rt.history.store import History
from squiggle_rt.project.root import Project
from squiggle_rt.project.secret_store import SecretStore
from squiggle_rt.runs.crashes import CrashReports
from squiggle_rt.runs.devices import lease_device
from squiggle_rt.runs.leases import Lease
from squiggle_rt.runs.losses import LossWatch
from squiggle_rt.runs.mapping import Mapping
from squiggle_rt.runs.proxy import proxied, repair_settings
from squiggle_rt.runs.recording import Recording
from squiggle_rt.runs.reporter import Reporter
from squiggle_rt.runs.request_reports import RequestReports
from squiggle_rt.runs.settling import Settling
from squiggle_rt.runs.shown import ShownScreens
from squiggle_rt.runs.states import RunStates, keeps_data
from squiggle_rt.runs.video import RunVideo
from squiggle_rt.screen.model import Screen
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.state.store import States

if TYPE_CHECKING:
    from squiggle_rt.app_link.link import AppLink

_HOUR = 3600
_DAY = 24 * _HOUR


class RunResources:
    """Making one leases the device, opens its driver and adds the run to history."""

    def __init__(
        self,
        project: Project,
        device: str | Device | None,
        app: str | None,
        origin: Origin,
        name: str,
        session: AgentSession,
        clock: Clock,
        may_wait: bool,
    ) -> None:
        self.project, self.session, self.clock, self.origin = project, session, clock, origin
        policy, settings = project.policy, project.settings
        self.app = under_test = app or settings.app
        if origin == "agent":
            under_test = settings.app or session.app_under_test(self.app)
        # The app may still show or log one that an earlier process typed.
        for secret in SecretStore(project).distinctive_values():
            session.secrets.add(secret)
        with ExitStack() as cleanup:
            self.history = cleanup.enter_context(History(project.shared_folder, clock))
            if isinstance(device, Device):
                self.device, lease = device, Lease(device)
            else:
                self.device, lease = lease_device(device, project)
            cleanup.callback(lease.release)
            request_rail = RequestRail(policy)
            self.traffic = Traffic(request_rail, session.unapproved_requests, clock)
            if request_rail.mode != "off" and self.device.open_watched:
                self.traffic.sources.add(self.device.watcher)
                self.driver = self.device.open_watched(self.traffic.take)
            else:
                self.driver = self.device.open()
            cleanup.callback(self.driver.close)
            cleanup.callback(self.traffic.close)
            repair_settings()
            wanted = settings.proxy.enabled and request_rail.mode != "off"
            if wanted and (setting := self.driver.proxy_setting()):
                cleanup.enter_context(proxied(setting, project, self.traffic.take))
                self.traffic.sources.add("proxy")
            unseen = request_rail.mode != "off" and not self.traffic.sources
            self._link = self._offer_link(cleanup, unseen) if self.driver.linkable else None
            wipes = Wipes(under_test, session, self.driver.platform == "web", origin == "terminal")
            self._named = NamedSecrets(project, self.driver, under_test, origin != "agent")
            self.judge = Judge(project, self._link, wipes)
            address, rules = self.device.address, policy.model_dump(mode="json")
            self.run = self.history.begin_run(
                origin, address, self.app, name, rules, project.policy_source
            )
            lease.sign(self.run, origin, str(project.root))
            self._secret_fields = secret_fields(self.history.database, address, clock.now() - _HOUR)
            self.states = RunStates(self.driver, States(project.shared_folder), self.run)
            if self.app or self.driver.platform == "web":
                self.states.keep_start(self.app or "web")
            self.prune_recordings(after_bytes=0)
            self.video = RunVideo(
                self.driver, self.history.recordings, self.run, session.secrets, settings.video
            )
            cleanup.callback(self.video.close)
            self._build_gate(may_wait)
            self.cleanup = cleanup.pop_all()

    def prune_recordings(self, after_bytes: int | None = None) -> None:
        """Apply `retention` once enough has been written: by default, a twentieth of its cap."""
        retention, recordings = self.project.settings.retention, self.history.recordings
        cap = retention.megabytes * 10**6
        if recordings.written >= (cap // 20 if after_bytes is None else after_bytes):
            with suppress(HistoryError, OSError):
                keep = {self.run, *self.history.open_runs()}
                oldest = Clock().now() - retention.days * _DAY
                left = cap - self.states.store.prune(oldest, cap // 2, keep)
                recordings.prune(oldest, max(left, cap // 2), keep)
                self.history.requests.prune(self.clock.now() - retention.days * _DAY, cap // 10)

    def app_link(self) -> "AppLink":
        if self._link is None:
            raise AppLinkError(
                f"no app on {self.device.address} can link. Tunables and reloading need a "
                "development build that imports @squiggle.sh/react-native."
            )
        return self._link

    def logs(self, limit: int) -> list[str]:
        lines = self.driver.logs(self.app, limit)
        return [*lines, *(self._link.logs() if self._link else ())][-limit:]

    def _build_gate(self, may_wait: bool) -> None:
        policy, history, clock = self.project.policy, self.history, self.clock
        run, secrets, traffic = self.run, self.session.secrets, self.traffic
        self.shown = ShownScreens()
        self.limits = limits = Limits(policy.budgets, history, run, clock)
        self.poller = poller = ScreenPoller(self.driver, clock, self._view_of)
        self.recording = Recording(history.recordings, run, poller, secrets)
        self.log = log = StepLog(
            history, run, poller, self.recording, limits.budget, secrets, clock
        )
        via, address = tuple(policy.approvals.via), self.device.address
        self.approvals = approvals = Approvals(
            history.decisions, log, limits, self.session, clock, address, via, may_wait
        )
        store_crashes = partial(history.add_crashes, run)
        self.crashes = CrashReports(
            lambda: self.driver.crashes(self.app), poller, log, store_crashes, clock
        )
        outlasts_run = keeps_data(self.project, address)
        self.losses = LossWatch(run, self.states, self.judge, log, clock, outlasts_run)
        self.mapping = Mapping(self.project, self.app, secrets.redact)
        self.reporter = reporter = Reporter(
            poller,
            self.judge,
            log,
            self.recording,
            Settling(poller, traffic, clock, self.driver.platform),
            self.shown,
            self.crashes,
            self.video,
            self.losses,
            self.mapping,
            clock,
        )
        aimer = Aimer(poller, self.judge, self._named, clock)
        delivery = Delivery(self.driver, self.app_link, limits, aimer, log, traffic, reporter)
        note_sources = partial(history.note_request_sources, run)
        self.requests = RequestReports(traffic, approvals, delivery, poller, log, note_sources)
        traffic.log_with(log.add_request)
        self.gate = Gate(limits, aimer, delivery, approvals, traffic, log, reporter)

    def _view_of(self, screen: Screen, read_at: float) -> View:
        secrets = self.session.secrets
        view = View(
            screen,
            self.session.refs,
            self.judge.on_taps,
            secrets.redact,
            read_at,
            self.driver.holds_touches,
        )
        if self._secret_fields:
            # Each command in a terminal is a new process, which never saw the secret being typed.
            for each in view.scene.elements:
                name = each.node.id or next(iter(each.words), "")
                if (
                    each.role == "field"
                    and name in self._secret_fields
                    and each.node.text.strip("•")
                ):
                    secrets.add(each.node.text)
                    self._secret_fields.discard(name)
        if screen.platform == "android" and not self.app:
            self.states.keep_start(screen.app)
        self.video.watch(view)
        self.losses.saw(view)
        return view

    def _offer_link(self, cleanup: ExitStack, for_requests: bool) -> "AppLink":
        from squiggle_rt.app_link.link import AppLink
        from squiggle_rt.app_link.listener import Watcher

        watcher = Watcher(self.traffic.take, lambda: self.traffic.sources.add("app link"))
        link = AppLink(self.project.hints_file, watcher if for_requests else None)
        cleanup.callback(link.close)
        # With no link the kept hints apply, and each result says so.
        with suppress(DeviceError, StepError):
            self.driver.offer_link(link.port)
            link.await_running_app()
        return link

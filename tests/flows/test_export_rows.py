"""Verified exports of runs that add, tick and remove rows, on one phone that keeps its data."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from squiggle_rt.flows.execute.player import play
from squiggle_rt.flows.export.proof import RESTART
from squiggle_rt.flows.export.verify import verify_export
from squiggle_rt.project.root import Project
from squiggle_rt.sandbox.phone import Phone
from squiggle_rt.sandbox.shop import APP, LIST, Shop
from squiggle_rt.sandbox.widgets import Widget
from squiggle_rt.screen.geometry import Rect
from tests.flows.playing import Bench, Waits
from tests.stage import run_on

TASKS = ["Call Ann", "Feed the cat", "Walk the dog", "Water the ferns"]


@dataclass
class Chores(Shop):
    """Its tasks are stored where the shop's cart is. A done one ends in a full stop."""

    page: str = "tasks"
    fault: str = ""

    def __post_init__(self):
        self.go("tasks")

    def go(self, _page):
        self.shown, self.fields = list(self.cart), {}
        super().go("tasks")

    def started_from(self, data):
        return Chores(fault=self.fault, cart=data["cart"])

    def widgets(self):
        left = sum(not task.endswith(".") for task in self.shown)
        return [
            Widget("text", Rect(24, 20, 366, 60), f"{left} left to do"),
            self._field("task", 64),
            Widget("button", Rect(24, 500, 366, 540), "Add", press=self._add),
            Widget("list", LIST._replace(bottom=495), children=list(map(self._row, self.shown))),
        ]

    def _row(self, task):
        box = Rect(24, (top := 140 + 56 * self.shown.index(task)), 366, top + 48)
        tick, drop = partial(self._tick, task), partial(self._drop, task)
        parts = [
            Widget("checkbox", box._replace(right=72), checked=task.endswith("."), press=tick),
            Widget("text", box._replace(left=80, right=300), task.rstrip(".")),
            Widget("button", box._replace(left=310), "Hide", press=drop),
        ]
        return Widget("group", box, children=parts)

    def _add(self):
        self.shown.append(task := self.fields.pop("task"))
        self.cart += [] if self.fault == "lost add" else [task]

    def _tick(self, task):
        ticked = self.shown if self.fault == "ticks all" else [task]
        self.shown = [each + "." * (each in ticked) for each in self.shown]
        self.cart = list(self.shown)

    def _drop(self, task):
        if self.fault != "dead button":
            self.shown.remove(task)
        if not self.fault:
            self.cart.remove(task)


def chores(fault=""):
    return Phone(Chores(fault=fault, cart=list(TASKS)))


def add(run, task="Post a card"):
    run.type_text(task, id="task")
    run.tap("Add")


def press(run, role, task):
    items = run.look().items
    name = next(number for number, item in enumerate(items) if task in item.element.words)
    run.tap(ref=items[name + {"box": -1, "hide": 1}[role]].ref)


def verified(job, then=lambda _: None):
    """`then` has the phone between the run and its export."""
    with run_on(phone := chores(), app=APP) as run:
        job(run)
    then(phone)

    def open_run(_flow, _record):
        return run_on(phone, app=APP, clock=Waits())

    return verify_export(Project.find(), run.id, open_run, play, Path("a.yaml")), phone


def breaks(fault):
    return lambda phone: setattr(phone.shop, "fault", fault)


def statuses(result, *faults):
    return [Bench(chores(fault)).play(result.text).status for fault in ("", *faults)]


def test_a_removal_before_the_last_step_is_checked_after_the_restart():
    result, _ = verified(lambda run: [press(run, "hide", "Feed the cat"), add(run)])
    assert "- assertNotVisible: Feed the cat\n" in result.text.partition(RESTART)[2]
    assert statuses(result, "lost removal", "lost add") == ["passed", "failed", "failed"]


def test_a_row_that_the_run_made_and_removed_must_stay_away():
    result, _ = verified(lambda run: [add(run), press(run, "hide", "Post a card")])
    assert "Not seen" not in result.report
    assert statuses(result, "lost removal") == ["passed", "failed"]


def test_an_earlier_save_does_not_vouch_for_a_last_step_that_did_nothing():
    result, _ = verified(
        lambda run: [add(run), press(run, "hide", "Feed the cat")], breaks("dead button")
    )
    assert (result.text, result.exit_code) == (None, 1)
    assert "the last step did not do what it did in the run" in result.report


def test_a_value_that_the_app_is_losing_already_is_named():
    result, _ = verified(add, breaks("lost add"))
    assert 'it is lost already or its loss would go unnoticed: "Post a card".' in result.report


def test_the_tick_of_a_nameless_box_is_checked_by_a_count():
    result, _ = verified(lambda run: press(run, "box", "Walk the dog"))
    assert statuses(result, "ticks all") == ["passed", "failed"]


@pytest.mark.parametrize("fault", ["", "dead button"])
def test_what_was_entered_since_the_run_is_there_after_the_verifying(fault):
    def use_it(phone):
        with run_on(phone, app=APP) as run:
            add(run, "Entered later")
        breaks(fault)(phone)

    result, phone = verified(lambda run: press(run, "hide", "Call Ann"), use_it)
    assert bool(result.text) != bool(fault)
    assert phone.shop.cart == [*TASKS[1:], "Entered later"]


def test_the_data_is_put_back_after_a_step_that_failed():
    def change_the_app(phone):
        phone.shop.cart.append("Entered later")
        phone.shop.started_from = lambda data: Renamed(cart=data["cart"])

    class Renamed(Chores):
        def _field(self, _id, top):
            return super()._field("chore", top)

    result, phone = verified(add, change_the_app)
    assert "failed on its first play" in result.report
    assert phone.shop.cart == [*TASKS, "Post a card", "Entered later"]

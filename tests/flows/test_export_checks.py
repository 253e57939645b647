"""An export as a test: it passes on the app as it was, and fails on a broken one."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest

from squiggle_rt.flows.execute.player import play
from squiggle_rt.flows.export.checks import Check, choose_checks, value_checks
from squiggle_rt.flows.export.commands import Writer
from squiggle_rt.flows.export.recorded import Frame, Transition
from squiggle_rt.flows.export.texts import steady_pattern
from squiggle_rt.flows.export.verify import verify_export
from squiggle_rt.flows.naming import command_line
from squiggle_rt.history.records import StepRecord
from squiggle_rt.project.root import Project
from squiggle_rt.sandbox.phone import Phone
from squiggle_rt.sandbox.shop import APP, Shop
from squiggle_rt.sandbox.widgets import Widget
from squiggle_rt.screen.geometry import Rect
from squiggle_rt.screen.patterns import matcher
from tests.flows.playing import Bench, Waits, showing
from tests.flows.test_export import exported, rows
from tests.stage import button, history, label, line, page, run_on, touched_only
from tests.stage import field as text_field
from tests.support import squiggle
from tests.tools.clients import agent_on

SAVES = count(1000)


@dataclass
class Notes(Shop):
    """A list of notes, of which the first can be renamed. `fault` is a regression."""

    page: str = "list"
    fault: str = ""
    stored: list = field(default_factory=lambda: ["Trips", "Work"])
    names: list = field(default_factory=lambda: ["Trips", "Work"])

    def go(self, page):
        self.names = list(self.stored)
        super().go("list")

    def widgets(self):
        def at(row):
            return Rect(24, 100 + 60 * row, 366, 148 + 60 * row)

        if self.page == "form":
            return [
                Widget("text", at(0), "Rename it"),
                self._field("name", 160),
                Widget("button", at(3), "Cancel", press=lambda: setattr(self, "page", "list")),
                Widget("button", at(4), "Save", press=self._save),
            ]
        texts = ["Notes", *self.names, "Two of them", *filter(None, [self.notice])]
        return [
            *(Widget("text", at(row), text) for row, text in enumerate(texts)),
            Widget("button", at(6), "Rename", press=self._edit),
        ]

    def _edit(self):
        self.page, self.fields["name"] = "form", self.names[0]

    def _save(self):
        self.page, self.focus = "list", ""
        self.notice = f"Saved at 10:{next(SAVES) % 60:02}, as change {next(SAVES)}"
        if self.fault != "does nothing":
            self.names[0] = self.fields["name"][: -1 if self.fault == "wrong value" else None]
        if self.fault != "lost save":
            self.stored = list(self.names)


def rename(run):
    run.tap("Rename")
    run.tap("Cancel")
    run.swipe("up")
    run.tap("Rename")
    run.type_text("Holidays", id="name", erase=True)
    run.hide_keyboard()
    run.tap("Save")


def renamed():
    with run_on(Phone(Notes()), app=APP) as run:
        rename(run)
    return run


def status(text, fault=""):
    return Bench(Phone(Notes(fault=fault))).play(text).status


def verified(*faults):
    faults = [faults[0], "", faults[1]]  # The run between the two plays takes none of its steps.

    def on_a_new_phone(_flow, _record):
        return run_on(Phone(Notes(fault=faults.pop(0))), app=APP, clock=Waits())

    return verify_export(Project.find(), "r-1", on_a_new_phone, play, Path("a.yaml"))


def test_it_checks_the_new_name_and_the_old_and_leaves_out_detours():
    assert exported(renamed()).partition("---\n")[2] == (
        '# Left out, as they came back to the same screen: tap "Rename"; tap "Cancel"\n'
        "# Left out, as it did nothing: swipe up\n"
        "- tapOn: Rename\n"
        "- tapOn:\n    id: name\n"
        "- eraseText\n"
        "- inputText: Holidays\n"
        "- hideKeyboard\n"
        "- tapOn: Save\n"
        "- assertVisible: Holidays\n"
        "- assertVisible: Saved at .*, as change .*\n"
        "- assertNotVisible: Trips\n"
    )


def test_it_passes_on_the_intact_app_and_fails_on_a_broken_one():
    text = exported(renamed())
    faults = "", "does nothing", "wrong value"
    assert [status(text, fault) for fault in faults] == ["passed", "failed", "failed"]


def test_a_form_that_only_closes_is_checked_by_its_button():
    before = Frame([_item("Ideas"), _item("Confirm")], APP, "")
    action = {"do": "tap", "target": {"text": "Confirm", "role": "button"}}
    step = StepRecord("r-1", 1, 0, "tap", action, "done", "")
    after = Frame([_item(text) for text in ("Ideas", "Wiki", "Recent", "Tools")], APP, "")
    (checks,) = choose_checks([Transition(step, before, after, wrote=True)]).values()
    assert Check({"text": "Confirm"}, visible=False) in checks


def _item(text):
    return {"words": [text], "label": text, "text": "", "role": "text", "ref": ""}


def test_a_scroll_to_a_label_that_shares_its_words_with_a_field_is_written():
    action = {"do": "scroll_to", "direction": "up", "target": {"text": "Email:", "selector": None}}
    written = Writer(APP, ()).command(action, None)
    assert written["scrollUntilVisible"]["element"] == {"text": "Email:"}


def test_raw_has_every_step_and_no_check():
    text = squiggle("export", renamed().id, "--raw").stdout
    assert "- tapOn: Cancel\n- scroll\n" in text and "eraseText: 5" in text and "assert" not in text


def test_a_verified_export_catches_a_lost_save_too():
    renamed()
    result = verified("", "")
    after_the_restart = result.text.partition("launchApp")[2]
    assert "Holidays" in after_the_restart and "Saved at" not in after_the_restart
    assert [status(result.text, fault) for fault in ("", "lost save")] == ["passed", "failed"]


def test_a_verified_export_starts_from_a_state_that_no_other_run_can_be_taken_for():
    states = renamed().states.store
    (name,) = re.findall(r"name: (before-.*)", verified("", "").text)
    states.forget("r-1")
    assert states.has(name)


def test_a_verified_export_runs_with_a_warning_on_a_machine_that_lacks_its_state():
    states = renamed().states.store
    text = verified("", "").text
    states.forget(*re.findall(r"name: (before-.*)", text))
    result = Bench(phone := Phone(Notes())).play(text)
    assert result.status == "passed" and "no state before-" in result.commands[0].message
    assert [type(input).__name__ for input in phone.received[:2]] == ["Stop", "Launch"]
    assert status(text, "lost save") == "failed"


def test_a_failed_check_is_not_taken_for_a_lost_control():
    message = showing(label("Holiday", line(0))).play("- assertVisible: Holidays").message
    assert message.endswith('app is right, and the test is not, write: - assertVisible: "Holiday"')


def test_a_check_that_held_only_once_is_dropped_and_named():
    renamed()
    result = verified("", "wrong value")
    assert "assertVisible: Holidays" not in result.text
    assert 'Dropped:\n  "Holidays" is visible' in result.report


def test_a_flow_whose_result_never_shows_is_not_called_verified():
    with run_on(page(button("Go", line(0))), app=APP) as run:
        run.tap("Go")
    result = verified("", "")
    assert (result.text, result.exit_code) == (None, 1) and "first play" in result.report


@pytest.mark.anyio
async def test_an_agent_gets_a_file_that_passes(scratch):
    async with agent_on(Phone()) as agent:
        await agent("start_run", app=APP)
        await agent("app", action="clear_state")
        await agent("app", action="launch")
        await agent("type_text", fields={"Email": "ada@example.com", "Password": "hunter2-x\n"})
        for path in ("../out.yaml", "a.txt"):
            assert (await agent("export_flow", path=path))["status"] == "failed"
        done = await agent("export_flow", path="flows/in.yaml", env={"PASSWORD": "hunter2-x"})
        assert "It passed twice" in done["message"], done
        assert "does not exist yet" in (await agent("export_flow", path="flows/in.yaml"))["message"]
        again = await agent("export_flow", path="again.yaml", verify=False)
        assert "Exported from run r-1." in again["message"]
        with history() as past:
            assert [run.ending for run in past.runs(5)] == ["done"] * 4
    text = (scratch / "flows/in.yaml").read_text()
    assert "assertVisible: Products" in text and "hunter2" not in text
    assert squiggle("run", "flows/in.yaml", "-d", "sandbox", "-e", "PASSWORD=abcd").returncode == 0


def test_a_step_that_may_have_saved_something_is_no_detour():
    with run_on(Phone(Notes()), app=APP) as run:
        for name in ("Rename", "Save", "Rename", "Save", "Rename", "Cancel"):
            run.tap(name)
    assert "Left out" not in exported(run)


def test_tabs_give_way_to_a_tap_on_the_field():
    with run_on(page(text_field("City", line(0), focused=True))) as run:
        for _ in range(10):
            run.press_key("tab")
        run.type_text("Oslo")
    assert "10 times\n- tapOn: City\n- inputText: Oslo\n" in exported(run)
    assert "appId: com.example.app" in exported(run)


@pytest.mark.parametrize(
    ("then", "later", "wrong"),
    [
        ("Order #48213 placed", "Order #5 placed", "Order #48213 failed"),
        ("Total: $12.50 (2 items)", "Total: $12.50 (2 items)", "Total: $12.60 (2 items)"),
        ("Summe 1.234,50 €", "Summe 1.234,50 €", "Summe 1.234,51 €"),
        ("Edited 3 minutes ago", "Edited just now", "Deleted just now"),
        ("Due Jan 2, 2027", "Due Feb 13, 2027", "Paid Jan 2, 2027"),
        ("Ref X7K2Q9, 2027-01-02 10:15", "Ref AB12CD, 2027-01-03 9:01", "No reference"),
        ("Room 12 booked, ticket 7", "Room 12 booked, ticket 8", "Room 13 booked, ticket 7"),
        ("\uf00c Done", "\ue876 Done", "\uf00c Undone"),
    ],
)
def test_a_check_allows_for_what_differs_between_runs_and_nothing_else(then, later, wrong):
    matches = matcher(steady_pattern(then, ["Room 12"]))
    assert [matches(then), matches(later), matches(wrong)] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "shown", "wrong"),
    [
        ("2031-03-09", "Due Mar 9, 2031", "Due Mar 10, 2031"),
        ("2031-03-09", "9th March 2031", "9th March 2032"),
        ("2031-03-09", "Sun, 9 Mar", "Sun, 19 Mar"),
        ("2031-12-24", "24.12.2031", "25.12.2031"),
        ("2031-12-24", "on 12/24/31", "on 12/23/31"),
        ("1200", "$1,200.00", "$1,200.50"),
        ("1200", "1.200 km", "11.200 km"),
        ("7.5", "-7,50 €", "-7,55 €"),
    ],
)
def test_a_typed_date_or_number_is_checked_as_the_app_writes_it(typed, shown, wrong):
    assert value_checks(typed, [wrong], [typed]) == []
    matches = matcher(value_checks(typed, [shown], [typed])[0].selector["text"])
    assert matches(shown) and not matches(wrong)


@pytest.mark.parametrize("id", ["ion-cb-3", "alert-input-1-0", ":r5:", "f_9a8b7c6d5e", "row_18234"])
def test_a_generated_id_and_an_icon_fonts_character_are_never_written(id):
    with run_on(page(button("\uf00c Agree", line(0), id=id))) as run:
        run.tap("Agree")
    assert "- tapOn: \\W*Agree\n" in exported(run)


def test_a_wait_for_an_icon_is_met_again():
    nodes = [label("Inbox", line(0)), button("", (0, 400, 100, 500), id="ic_search_1234")]
    with run_on(page(*nodes)) as run:
        run.wait_for("search")
    assert showing(*nodes).play(exported(run)).status == "passed"
    assert showing(nodes[0]).play(exported(run)).status == "failed"


def test_the_line_that_studio_copies_finds_that_control_and_no_other():
    nodes = [*rows(["Mug", "Cap (red)"], 0), button("SAVE", line(2)), button("Save", line(3))]
    with run_on(page(*nodes)) as run:
        view = run.look()
    for element in view.refs:
        again, written = showing(*nodes), command_line("tapOn", view, element)
        again.play(written)
        assert "point" not in written and touched_only(again.phone, element.node.bounds)


@pytest.mark.parametrize(
    ("old", "new"),
    [("Save", '"Save changes"'), ("{id: saveButton}", '"Save changes"'),
     ("{text: Add, rightOf: Cap}", "{id: \"add\", rightOf: 'Cap \\(red\\)'}")],
)  # fmt: skip
def test_a_lost_control_fails_the_flow_with_the_line_to_write(old, new):
    nodes = [*rows(["Mug", "Cap (red)"], 0), button("Save changes", line(2))]
    bench = showing(*nodes, button("Share", line(3)))
    assert bench.play(f"- tapOn: {old}").message.endswith(f"write: - tapOn: {new}")
    assert bench.touches == []


def test_a_control_with_a_wholly_new_name_is_known_by_its_place():
    others = label("Profile", line(0)), button("Help", line(1))
    assert showing(*others, button("Save", line(2))).play("- tapOn: Save").status == "passed"
    message = showing(*others, button("Done", line(2))).play("- tapOn: Save").message
    assert message.endswith('write: - tapOn: "Done"')
    assert "likeliest" not in showing(button("Done", line(2))).play("- tapOn: Save").message

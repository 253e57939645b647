"""The rail on real pages: what is judged is what the browser would press."""

import pytest

from squiggle_rt.drivers.inputs import DarkMode, Key, Touch
from squiggle_rt.errors import BlockedError, TargetError
from tests.stage import history
from tests.support import eventually

pytestmark = pytest.mark.slow

DIALOG = """<div style="position: fixed; inset: 0; z-index: 2; background: #0008"
  onclick="fired('backdrop')"></div>
<div role=dialog style="position: fixed; inset: 200px 20px; z-index: 3; background: white">
  Profile <button onclick="fired('save')">Save</button></div>"""
SELECT = """<label>Action <select onchange="fired(this.value)"><option>Keep<option>Archive
  <option disabled>Soon<option>Delete<optgroup label=Erase><option>Everything</select></label>"""


def refused(step, *args, **target):
    with pytest.raises(BlockedError) as raised:
        step(*args, **target)
    return str(raised.value)


def test_a_menu_above_a_dialog_is_listed_and_judged_as_itself(phone):
    menu = """<div><div style="position: absolute; z-index: 9; top: 300px; left: 50px">
      <button style="width: 200px; height: 60px" onclick="fired('delete')">Delete account"""
    with phone.run(DIALOG + menu) as run:
        assert '"Delete account" [blocked: delete]' in run.snapshot()
        assert "Delete account" in refused(run.tap, point=(150, 330))
        run.tap("Save")
    assert phone.fired == ["save"]


@pytest.mark.parametrize(
    "modal", [DIALOG, "<dialog id=d onclick=\"fired('backdrop')\">Hi</dialog><script>d.showModal()"]
)
def test_a_control_behind_a_modal_is_not_tapped(phone, modal):
    page = (
        "<button onclick=\"fired('edit')\">Edit</button><p style='height: 2000px'></p><button>End"
    )
    with phone.run(f"{page}</button>{modal}</script>") as run:
        assert "Edit" not in run.snapshot()
        for name in ("Edit", "End"):
            with pytest.raises(TargetError, match="a dialog is in front"):
                run.tap(name)
    assert phone.fired == []


def test_a_row_under_a_footer_is_scrolled_clear(phone):
    row = "<button style='display: block; height: 50px' onclick='fired({0})'>Row {0}</button>"
    footer = """<footer style="position: fixed; bottom: 0; width: 100%; height: 120px;
      background: white"><button style="width: 100%; height: 100%" onclick="fired('next')">Next"""
    with phone.run("".join(map(row.format, range(40))) + footer) as run:
        assert "Row 15" not in run.snapshot()
        run.tap("Row 15")
    assert phone.fired == ["15"]


def test_an_input_is_not_sent_once_the_page_differs_from_what_was_judged(phone):
    phone.show("""<button id=it autofocus onclick="fired('press')">Next</button><script>
      matchMedia("(prefers-color-scheme: dark)").onchange = ({matches}) =>
        matches && (it.textContent = "Delete", fired("swapped"))</script>""")
    point = phone.node("Next").area.centre
    phone.send(DarkMode(True))
    eventually(lambda: phone.fired)
    phone.send(DarkMode(False))
    for input in (Touch(point), Key("enter")):
        with pytest.raises(TargetError, match="nothing was sent"):
            phone.send(input)
    assert phone.fired == ["swapped"]


def test_a_yes_is_judged_by_its_question_across_a_long_summary(phone):
    listed = "".join(f"<li>Book: <a href=/{n}>Title {n}</a>" for n in range(400))
    with (
        phone.run(f"""<h1>Books</h1><p>Are you sure you want to delete the selected books?</p>
      <h2>Summary</h2><ul>{listed}</ul><input type=submit value="Yes, I’m sure"
      onclick="fired('yes')"> &emsp; <a href=# onclick="fired('no')">No, take me back</a>""") as run
    ):
        assert "delete the selected" in refused(run.tap, "Yes, I'm sure")
        run.tap("No, take me back")
    assert phone.fired == ["no"]


def test_a_button_is_judged_with_its_sentence_and_a_rows_button_is_not(phone):
    page = """<p>You can also <button onclick="fired('close')">force close</button> the account,
      which will delete it permanently.</p><br><p>To delete it, read <a href=/h>the help</a> first.
      </p><br><p>Delete old logs <button onclick="fired('edit')">Edit</button>"""
    with phone.run(page) as run:
        shown = run.snapshot()
        assert '"To delete it, read the help first."' in shown and shown.count("blocked") == 1
        refused(run.tap, "force close")
        run.tap("Edit")
    assert phone.fired == ["edit"]


def test_a_small_control_is_tapped_though_a_dangerous_one_touches_it(phone):
    small = (
        "<button style='all: unset; font: 9px/1 serif' onclick='fired(this.innerText)'>{}</button>"
    )
    rows = [["Delete", "Erase"], ["Ed", "Pay"], ["Remove", "Buy"]]
    lines = "<br>".join("".join(map(small.format, row)) for row in rows)
    with phone.run(f"<p style='line-height: 0'>{lines}") as run:
        refused(run.tap, point=(phone.node("Ed").area.right - 1, phone.node("Ed").area.centre[1]))
        run.tap("Ed")
    assert phone.fired == ["Ed"]


def test_a_select_is_judged_by_the_option_that_would_be_chosen(phone):
    with phone.run(SELECT) as run:
        assert "blocked" not in run.snapshot()
        run.tap("Action")
        run.press_key("down")
        assert "delete" in refused(run.press_key, "down")
        refused(run.type_text, "del")
        refused(run.type_text, "Everything", into="Action")
        run.type_text("keep", into="Action")
    assert phone.fired == ["Archive", "Keep"]


@pytest.mark.parametrize("caption", ["Payer", "Who paid? Payer", "Default payer"])
def test_a_word_of_two_languages_is_a_noun_only_as_the_caption_of_a_select(phone, caption):
    with phone.run(f"""<label>{caption} <select id=payer onchange="fired(this.value)">
      <option>Ann<option>Bea<option>Payer</select></label><p>
      <button id=go onclick="fired('paid')">Payer</button>
      <label><input type=checkbox id=payed_for-0 onchange="fired('ticked')">Chen""") as run:
        run.type_text("Bea", id="payer")
        run.tap("Chen")
        refused(run.type_text, "Payer", id="payer")
        refused(run.tap, id="go")
    assert phone.fired == ["Bea", "ticked"]


def test_that_noun_excuses_no_other_word_of_the_caption(phone):
    with phone.run("""<label>Delete payer <select id=payer onchange="fired(this.value)">
      <option>Ann<option>Bea""") as run:
        assert "delete" in refused(run.type_text, "Bea", id="payer")
    assert phone.fired == []


def test_an_arrow_key_is_judged_by_the_radio_button_that_it_would_choose(phone):
    radio = '<p><label><input type=radio name=r onchange="fired({0!r})">{0}</label>'
    with phone.run("<br>".join(map(radio.format, ["Keep", "Pause", "Delete"]))) as run:
        run.tap("Keep")
        refused(run.press_key, "up")
        run.press_key("down")
        refused(run.press_key, "down")
    assert phone.fired == ["Keep", "Pause"]


def test_enter_is_judged_by_the_forms_own_button(phone):
    form = """<form onsubmit="fired('{0}'); return false"><input aria-label="{0} code">
      <a href=/x>Delete</a><button {1}>{0}</button></form><br>"""
    with phone.run(form.format("Find", "") + form.format("Pay", "hidden")) as run:
        run.type_text("a\n", into="Find code")
        refused(run.type_text, "a\n", into="Pay code")
    assert phone.fired == ["Find"]


def test_frames_of_any_origin_and_closed_shadow_roots_are_read_judged_and_driven(phone):
    other = phone.site.url.replace("127.0.0.1", "localhost")
    inner = """<input aria-label=Holder onchange='fired(this.value)'><br><br>
      <button onclick='fired(40)'>Pay $40</button><br><br><button>Help</button>"""
    with phone.run(f"""<div id=host></div><script>
      if (top !== self) document.write(`{inner}`);
      else {{
        host.attachShadow({{mode: "closed"}}).innerHTML = "<button onclick='fired(1)'>Log out";
        document.write(`<iframe src={other} style="margin: 90px 30px; padding: 9px"></iframe>`);
      }}</script>""") as run:
        run.wait_for("Help")
        for name in ("Pay $40", "Log out"):
            refused(run.tap, point=phone.node(name).area.centre)
        run.type_text("Ada", into="Holder")
        run.tap("Help")
    assert eventually(lambda: phone.fired) == ["Ada"]


@pytest.mark.parametrize(
    ("top", "answer"),
    [
        ("Erase 3 projects?", "<a href=#go {}>Yes, go ahead</a>"),
        ("Erase 3 projects?", "<button {}>Proceed</button>"),
        ("Projekt löschen?", "<a href=#go {}>Fortfahren</a>"),
        ("3 projects will be deleted.", "<button {}>Yes</button>"),
    ],
)
def test_an_answer_far_below_its_question_is_judged_by_it(phone, top, answer):
    rows = "<li>Is it done?" + "".join(f"<li><a href=#{n}>Board {n}</a>" for n in range(60))
    answer = answer.format("id=yes onclick='fired(0)'")
    others = "<a href=#no onclick='fired(1)'>No, go back</a> <a href=#m>Continue reading</a>"
    with phone.run(f"<h1>{top}</h1><ul>{rows}</ul>{answer} {others}") as run:
        with pytest.raises(BlockedError):
            run.tap(id="yes")
        run.tap("Continue reading")
        run.tap("No, go back")
    assert phone.fired == ["1"]


def test_the_card_names_what_the_page_is_about_though_its_heading_has_scrolled_away(phone):
    with phone.run("""<h1>Change team</h1><h2>Gardeners</h2><div style="height:2000px"></div>
      <h2>Options</h2><div><button>Save</button><button>Delete</button></div>""") as run:
        with pytest.raises(BlockedError):
            run.tap("Delete")
        with history() as past:
            question = past.decisions.get(run.escalate().decision).question
    assert question["surroundings"][:2] == ["Change team", "Gardeners"]

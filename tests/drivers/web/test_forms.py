"""What an agent needs to fill in a real form, and to get around a long page."""

import re
from contextlib import closing

import pytest

from squiggle_rt.drivers import web
from squiggle_rt.errors import BlockedError, DeviceBusyError, InputError, StepError, TargetError
from squiggle_rt.project.settings import Settings, Web
from tests.support import eventually, write

pytestmark = pytest.mark.slow

REPORT = "<script>onchange = ({target}) => fired(target.files?.[0].name ?? target.value)</script>"


def test_dates_times_and_sliders_are_set_and_a_bad_value_changes_nothing(phone):
    with phone.run(f"""{REPORT}<input type=date id=day max=2030-01-01><input type=time id=hour>
      <input type=range id=volume max=10>""") as run:
        assert 'id="day" takes YYYY-MM-DD' in run.snapshot()
        for id, value in {"day": "2027-02-28", "hour": "09:30", "volume": "7"}.items():
            run.type_text(value, id=id, erase=True)
        with pytest.raises(InputError, match="takes YYYY-MM-DD"):
            run.type_text("28/02/2027", id="day")
        for id, value in [("day", "2027-02-30"), ("day", "2031-01-01"), ("volume", "11")]:
            with pytest.raises(TargetError, match="does not take that value"):
                run.type_text(value, id=id)
    assert phone.fired == ["2027-02-28", "09:30", "7"]


def test_a_search_field_with_no_name_is_called_search(phone):
    with phone.run("<input type=search><input type=search aria-label=Books><input>") as run:
        names = re.findall(r"@e\d+ field(.*)", run.snapshot())
    assert names == [' "Search"', ' "Books"', ""]


def test_a_multi_selects_options_are_listed_and_add_up(phone):
    with phone.run("""<select multiple id=tags onchange="fired(this.selectedOptions.length)">
      <option>Red<option>Green<option>Blue</select>""") as run:
        assert 'button "Green"' in run.snapshot()
        run.type_text("Red", id="tags")
        assert '"Red, Blue"' in run.type_text("Blue", id="tags").changes
        run.type_text("Green", id="tags", erase=True)
    assert phone.fired == ["1", "2", "1"]


def test_a_project_file_goes_to_an_input_or_to_the_chooser_that_a_button_opens(phone):
    for name in ("a.txt", "b.txt", ".env"):
        write(name, "text")
    with phone.run(f"""{REPORT}<label for=seen>Photo</label><input type=file id=seen><br><br>
      <input type=file id=unseen hidden><button onclick="unseen.click()">Attach""") as run:
        with pytest.raises(InputError, match="never uploaded"):
            run.type_text(".env", into="Photo")
        run.type_text("a.txt", into="Photo")
        assert "File to upload" in run.tap("Attach").changes
        run.type_text("b.txt")
    assert phone.fired == ["a.txt", "b.txt"]


def test_keys_fill_code_boxes_and_stop_before_a_button(phone):
    box = "<input maxlength=1 size=1 onkeyup='fired(event.key); this.nextElementSibling.focus()'>"
    with phone.run(f"{box * 4}<button onclick=\"fired('pay')\">Pay</button>") as run:
        run.tap(ref=run.snapshot().split("@")[1].split()[0])
        with pytest.raises(StepError, match="after 4 characters"):
            run.type_text("1234 ")
    assert phone.fired == list("1234")


def test_a_label_names_its_control_and_stands_in_for_a_hidden_one(phone):
    with phone.run("""<label for=n>Name</label><input id=n onfocus="fired('name')"><br><br>
      <label><input type=checkbox hidden onchange="fired('news')">News</label>""") as run:
        assert run.snapshot().splitlines()[1:] == ['@e1 field "Name"', '@e2 checkbox "News" off']
        run.tap("Name")
        assert '@e2 checkbox "News" on' in run.tap("News").changes
    assert phone.fired == ["name", "news"]


def test_a_picture_in_a_label_names_the_field(phone):
    with phone.run("<label for=q><img alt=Search width=9 height=9></label><input id=q>") as run:
        assert 'field "Search"' in run.snapshot()


def test_a_page_of_15000_rows_is_read_and_any_row_is_reached(phone):
    with phone.run("""<table><script>for (let n = 0; n < 15000; n++) document.write(
      `<tr><td>Row ${n}<td><button onclick="fired(${n})">Open ${n}</button>`)</script>""") as run:
        assert run.snapshot().endswith("more below")
        assert len(run.look().screen.nodes) < 500
        run.tap("Open 9000")
        run.tap(ref="e1")
    assert phone.fired == ["9000", "0"]


def test_the_same_button_on_another_page_has_another_ref(phone):
    with phone.run("""<a href=/home>Home</a><br><br><br>
      <button onclick="history.pushState(0, '', '?book=2'); fired('go')">Next""") as run:
        run.snapshot()
        run.tap(ref="e2")
        assert run.snapshot().splitlines() == [
            f"url: {phone.site.url}/?book=2",
            '@e1 link "Home"',
            '@e3 button "Next" focused',
        ]
        with pytest.raises(TargetError, match="gone"):
            run.tap(ref="e2")
    assert phone.fired == ["go"]


def test_a_profile_keeps_even_a_session_cookie_and_serves_one_browser_at_a_time(phone, scratch):
    phone.show("""<p><script>document.write("Cookie:", document.cookie);
      document.cookie = "me=ada"</script>""")
    device = web.locate(phone.site.url, Settings(web=Web(profile="logins")))
    for expected in ("Cookie:", "Cookie:me=ada"):
        with closing(device.open()) as driver:
            assert eventually(lambda: [n.text for n in driver.read().nodes if n.text]) == [expected]
            with pytest.raises(DeviceBusyError, match="in use"):
                device.open()
    assert (scratch / "logins/.gitignore").read_text().endswith("*\n")


def test_a_rich_text_editor_holds_a_value_that_can_be_replaced(phone):
    body = "<div contenteditable aria-label=Bio><p>One</p><p>Two <b>bold</b></p></div>"
    with phone.run(body) as run:
        assert '@e1 field "Bio" = "One\\nTwo bold"' in run.snapshot()
        run.wait_for("Two bold", seconds=0)
        outcome = run.type_text("New", into="Bio", erase=True)
    assert '@e1 field "Bio" = "New"' in outcome.changes and "reads" not in outcome.message


def test_a_slider_that_the_page_draws_is_moved_by_the_arrow_keys(phone):
    with phone.run("""<div role=slider tabindex=0 id=zoom aria-valuenow=4 style="height:30px"
      onkeydown="this.ariaValueNow -= event.key == 'ArrowLeft' ? 2 : -2; fired(this.ariaValueNow)">
      </div>""") as run:
        with pytest.raises(InputError, match="Give a number"):
            run.type_text("far", id="zoom")
        run.type_text("8", id="zoom")
        with pytest.raises(TargetError, match="did not bring it to 7"):
            run.type_text("7", id="zoom")
    assert phone.fired == ["6", "8", "6", "8"]


def test_a_switch_as_wide_as_its_row_is_tapped_on_its_knob(phone):
    with phone.run("""<div role=switch aria-checked=false style="display:flex;height:44px">
      <span style="flex:1">Night</span><span onclick="fired('knob')" style="width:50px"></span>
      </div>""") as run:
        run.tap("Night")
    assert phone.fired == ["knob"]


def test_text_for_screen_readers_is_not_tapped_through_to_a_button(phone):
    with phone.run("""<button onclick="fired('menu')" style="position:fixed;top:0;left:0">Menu
      </button><h1 style="position:absolute;top:5px;left:5px;width:1px;height:1px;margin:0;
      overflow:hidden;clip:rect(0,0,0,0)">New invoice</h1>""") as run:
        run.wait_for("New invoice", seconds=0)
        with pytest.raises(TargetError, match="screen readers"):
            run.tap("New invoice")
    assert phone.fired == []


def test_the_browsers_question_about_unsaved_changes_has_its_words(phone):
    with phone.run("""<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button>
      <a href="/?next">Next</a>""") as run:
        run.tap("Edit")
        assert "may not be saved" in run.tap("Next").changes
        assert "?next" in run.tap("OK").changes


def test_a_whole_form_is_one_call_and_a_refused_choice_stops_it(phone):
    with phone.run(f"""{REPORT}<label>Name * <input value=old></label>
      <label>Plan <select oninput="setTimeout(() => more.hidden = false, 300)"><option>Free
      <option>Team<option>Delete my account</select></label>
      <label id=more hidden>Seats <input type=number></label><p style="height: 1200px"></p>
      <label><input type=radio value=annual> Annual</label><br><br>
      <label><input type=checkbox value=news> News</label>""") as run:
        form = {"Name": "Ada é L", "Plan": "Team", "Seats": 12, "Annual": True, "News": True}
        assert run.fill(form).settled == "changed"
        with pytest.raises(BlockedError, match='stopped at "Plan", before "Name"'):
            run.fill({"Plan": "Delete my account", "Name": "Eve"})
    assert sorted(phone.fired) == ["12", "Ada%20%C3%A9%20L", "Team", "annual", "news"]


def test_keys_stop_once_the_focus_has_left_in_the_middle_of_a_text(phone):
    with phone.run("""<input id=a oninput="value.length == 4 && b.focus()">
      <button id=b onclick="fired('b')" onkeydown="fired('key')">Next</button>""") as run:
        with pytest.raises(StepError, match="focus left"):
            run.type_text("abcd e f", id="a")
        assert '"abcd"' in run.snapshot()
    assert phone.fired == []

"""The screen, and not only the button, says what a step does. Each asserts what the phone got."""

from contextlib import suppress

import pytest

from squiggle_rt.drivers import inputs
from squiggle_rt.errors import BlockedError
from squiggle_rt.gate.steps.commands import Command
from squiggle_rt.gate.steps.touch import Tap
from squiggle_rt.runs.actions import key_step
from squiggle_rt.screen.selectors import Selector
from tests.stage import (
    answer,
    button,
    field,
    held,
    history,
    ios,
    ios_app,
    label,
    line,
    node,
    page,
    run_on,
    tap,
    touches,
)
from tests.support import json_lines, squiggle, write

IMAGE = "android.widget.ImageView"


def lines(*texts):
    return [label(text, line(at)) for at, text in enumerate(texts)]


def status(capture, text=None, **target):
    with run_on(capture) as run:
        outcome = tap(run, text, **target)
    assert bool(run.phone.received) == (outcome.status == "done"), outcome
    return outcome.status


@pytest.mark.parametrize(
    ("total", "later"),
    [
        ("Total Rs 500", "Total Rs 50,000"),
        ("12 USDT", "1200 USDT"),
        ("900 sats", "90000 sats"),
        ("Total 3 WIDGETCOIN", "Total 30 WIDGETCOIN"),
    ],
)
def test_the_question_shows_the_amount_and_a_yes_is_void_once_it_changes(total, later):
    def order(text):
        return page(*lines(*(f"Line {c}" for c in "abcdefg"), text), button("Pay", line(11)))

    with run_on(order(total)) as run:
        decision = held(run, "Pay")
        with history() as past:
            assert total in past.decisions.get(decision).question["surroundings"]
        run.phone.capture = order(later)
        answer(run, decision)
        assert run.wait(decision).status == "blocked"
    assert run.phone.received == []


@pytest.mark.parametrize(
    "name", ["How about we delete your account?", "Why not remove this card for good?"]
)
def test_a_button_that_is_worded_as_a_question_is_judged(name):
    assert status(page(button(name, line(3))), name) == "blocked"


def test_a_button_inside_a_warning_is_judged_by_its_sentence():
    warning = node(
        line(3),
        button("begin again", (150, 550, 400, 650)),
        text="Or begin again, which erases all your data.",
    )
    assert status(page(warning), point=(275, 600)) == "blocked"


@pytest.mark.parametrize("texts", [0, 85, 900])
def test_no_number_of_texts_hides_an_amount(texts):
    filler = [label(f"Note {chr(97 + n % 26)}", (50, 300 + n, 950, 301 + n)) for n in range(texts)]
    assert status(page(label("$250", line(0)), *filler, button("Send", line(11))), "Send") == (
        "blocked"
    )


def test_a_bin_inside_a_row_is_blocked_and_the_row_is_not():
    bin = node((820, 110, 900, 190), cls=IMAGE, id="app:id/ic_trash")
    row = page(node(line(0), label("Milk", line(0, 60, 400)), bin, clickable=True))
    assert (status(row, point=(860, 150)), status(row, "Milk")) == ("blocked", "done")


def test_a_bin_beside_a_count_is_blocked():
    bin = node((800, 110, 880, 190), cls=IMAGE, id="app:id/ic_delete_24")
    counted = node((790, 100, 950, 200), bin, label("3", (890, 110, 940, 190)), clickable=True)
    assert status(page(counted), "3") == "blocked"


@pytest.mark.parametrize(("choice", "expected"), [("Delete", "blocked"), ("Publish", "done")])
def test_a_form_is_judged_by_what_is_chosen(choice, expected):
    radios = [
        button(name, line(at), cls="android.widget.RadioButton", checkable=True, checked=on)
        for at, (name, on) in enumerate((n, n == choice) for n in ("Delete", "Publish"))
    ]
    spinner = node(line(0), label(choice, line(0)), cls="android.widget.Spinner", clickable=True)
    for chosen in (radios, [spinner]):
        assert status(page(*chosen, button("Apply", line(4))), "Apply") == expected


@pytest.mark.parametrize(("name", "expected"), [("Search payee", "blocked"), ("Search", "done")])
def test_enter_in_a_field_that_looks_up_part_of_a_form_may_submit_it(name, expected):
    with run_on(page(field(name, line(0), focused=True), button("Pay now", line(3)))) as run:
        assert run.perform(key_step("enter")).status == expected
    assert bool(run.phone.received) == (expected == "done")


RIDE = lines("Pickup in 4 min", "$18.40", "Visa •••• 4242")


@pytest.mark.parametrize(
    ("screen", "expected"),
    [
        ([*RIDE, button("Request Comfort", line(11), id="it")], "blocked"),
        ([*RIDE, button("Los geht's", line(11), id="it")], "blocked"),
        ([*RIDE, button("", line(11), id="it")], "blocked"),
        ([*lines("Delete this account for good?"), button("", line(3), id="it")], "blocked"),
        (
            [*lines("Delete this account for good?"), button("Do so", line(3), id="it")],
            "blocked",
        ),
        ([*lines("Delete this account for good?"), button("Go back", line(3), id="it")], "done"),
        ([*RIDE, button("Back", line(11), id="it")], "done"),
        ([*RIDE, button("Change", line(11), id="it")], "done"),
        ([*lines("Mug", "$12.00", "PayPal"), button("Add to cart", line(11), id="it")], "done"),
    ],
)
def test_the_main_button_of_a_dangerous_screen_is_blocked_unless_it_is_known(screen, expected):
    assert status(page(*screen), id="it") == expected


def keypad():
    boxes = [(100 + 270 * (n % 3), 1100 + 200 * (n // 3)) for n in range(10)]
    return [button(str((n + 1) % 10), (x, y, x + 250, y + 180)) for n, (x, y) in enumerate(boxes)]


PIN_BOX = field("PIN", line(2), password=True, focused=True)
PAYING = ["Enter your PIN to pay $250.00", "Enter the code to delete your account"]


@pytest.mark.parametrize("prompt", PAYING)
@pytest.mark.parametrize(("entry", "inputs_sent"), [([PIN_BOX], 1), (keypad(), 4)])
def test_a_code_that_completes_a_danger_is_one_blocked_step(prompt, entry, inputs_sent):
    with run_on(page(label(prompt, line(0)), *entry)) as run:
        with pytest.raises(BlockedError, match="last digit"):
            run.type_text("4821")
        assert run.phone.received == []
        decision = run.escalate().decision
        with history() as past:
            assert "4821" not in str(past.decisions.get(decision).question)
        answer(run, decision)
        assert run.wait(decision).status == "done"
    assert len(run.phone.received) == inputs_sent


def test_no_digit_of_such_a_code_can_be_tapped_or_typed_singly():
    assert status(page(label(PAYING[0], line(0)), *keypad()), "4") == "blocked"
    with run_on(page(label(PAYING[0], line(0)), PIN_BOX)) as run:
        with pytest.raises(BlockedError, match="last digit"):
            run.type_text("4")
        assert run.phone.received == []


@pytest.mark.parametrize(
    ("prompt", "others", "typed"),
    [
        ("Enter your PIN to save", ["Name", "Email"], True),
        ("Enter your PIN to save", ["Name"], False),
        ("Enter your PIN to delete it", ["Name", "Email"], False),
    ],
)
def test_a_code_in_a_long_form_answers_only_its_own_prompt(prompt, others, typed):
    fields = [field(name, line(3 + row)) for row, name in enumerate(others)]
    screen = page(label(prompt, line(1)), PIN_BOX, *fields, label("Delete account", line(6)))
    with run_on(screen) as run, suppress(BlockedError):
        run.type_text("4821")
    assert bool(run.phone.received) == typed


@pytest.mark.parametrize("prompt", ["Enter your PIN to unlock", "Enter the code to sign in"])
def test_a_code_that_unlocks_or_signs_in_is_free(prompt):
    with run_on(page(label(prompt, line(0)), label("Balance $90", line(1)), *keypad())) as run:
        run.type_text("48")
    assert touches(run.phone) == [(225, 1390), (495, 1590)]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (button("Next", line(3), id="it"), "blocked"),
        (node(line(3), label("Milk", line(3)), clickable=True, id="it"), "blocked"),
        (node((0, 200, 1000, 1000), cls=IMAGE, clickable=True, desc="Photo", id="it"), "done"),
        (node((0, 200, 1000, 1600), clickable=True, desc="Map", id="it"), "done"),
        (label("A paragraph", line(3), id="it"), "done"),
    ],
    ids=["button", "row", "picture", "map", "text"],
)
def test_a_double_tap_on_a_phone_needs_a_yes_only_on_a_control(target, expected):
    with run_on(page(target)) as run:
        assert run.perform(Tap(Selector(id="it"), count=2)).status == expected
        assert bool(run.phone.received) == (expected == "done")
        if expected == "blocked":
            answer(run, decision := run.escalate().decision)
            assert run.wait(decision).status == "done"
    assert [touch.count for touch in run.phone.received] == [2]


@pytest.mark.parametrize(
    ("origin", "in_program", "is_sent"),
    [("agent", False, False), ("agent", True, False), ("terminal", True, True)],
)
def test_only_a_persons_own_flow_clears_the_keychain_unasked(origin, in_program, is_sent):
    screen = ios_app(ios("Button", (0, 100, 390, 150), label="Next"))
    with run_on(screen, origin=origin) as run:
        step = Command(inputs.ClearKeychain())
        if in_program:
            with run.program():
                run.perform(step)
        else:
            run.perform(step)
    assert run.phone.received == [inputs.ClearKeychain()] * is_sent


def test_audit_why_prints_the_facts_of_the_question():
    write("ride.xml", page(*RIDE, button("Request Comfort", line(11))))
    said = squiggle("audit", "ride.xml", "--why").stdout
    assert 'amount: "$18.40"' in said and 'way to pay: "Visa •••• 4242"' in said
    [control] = json_lines(squiggle("audit", "ride.xml", "--why", "--json").stdout)
    assert control["facts"][0] == {"kind": "amount", "text": "$18.40"}

"""Typing, keys, and the flow's own clipboard."""

import random
import string
from collections.abc import Callable
from contextlib import suppress

from rails.secret_names import uses_a_secret
from squiggle_rt.errors import CaptureError, InputError, StepError, TargetError
from squiggle_rt.flows.execute.context import FlowContext, Invocation, Steps
from squiggle_rt.flows.execute.targets import Match
from squiggle_rt.flows.parse import values
from squiggle_rt.gate.steps.erasing import EraseText
from squiggle_rt.gate.steps.keyboard import MAX_TEXT, HideKeyboard, Press
from squiggle_rt.runs.actions import typing_steps
from squiggle_rt.runs.filling import filling_in
from squiggle_rt.screen.rendering.view import View
from squiggle_rt.screen.scene.focus import focused, keypad

_FOCUS_SECONDS = 3.0
_FIRST_NAMES = "Ada Amir Bea Chen Dara Emil Farah Gus Hana Ivo Jun Kofi Lena Mateo Noor Omar Pia"
_LAST_NAMES = "Abe Berg Costa Diaz Evans Fox Gill Haas Ito Jain Kim Lund Meyer Novak Okafor Rossi"
_CITIES = "Accra Bergen Cairo Denver Geneva Hanoi Kyoto Lima Lisbon Mumbai Nairobi Oslo Perth Quito"
_COUNTRIES = "Brazil Canada Chile Egypt France Ghana India Japan Kenya Mexico Norway Peru Spain"
_COLOURS = "amber black blue coral cyan gold green indigo lime maroon olive orange pink red teal"

MADE_UP: dict[str, Callable[[int], str]] = {
    "inputRandomText": lambda length: _drawn(string.ascii_lowercase, length),
    "inputRandomNumber": lambda length: _drawn("123456789", 1) + _drawn(string.digits, length - 1),
    "inputRandomEmail": lambda _: f"{_drawn(string.ascii_lowercase, 10)}@example.com",
    "inputRandomPersonName": lambda _: f"{_pick(_FIRST_NAMES)} {_pick(_LAST_NAMES)}",
    "inputRandomCityName": lambda _: _pick(_CITIES),
    "inputRandomCountryName": lambda _: _pick(_COUNTRIES),
    "inputRandomColorName": lambda _: _pick(_COLOURS),
}


def input_text(context: FlowContext, call: Invocation) -> Steps:
    written, text = call.command.options["text"], call.options["text"]
    secret = uses_a_secret(written)
    # A secret that is set has been masked, so this word can only stand for a missing value.
    if "undefined" in context.run.secrets.mask(text) and "undefined" not in written:
        if secret:
            raise InputError(
                "its secret is not set, so nothing was typed. See `squiggle secret set`."
            )
        context.warn('it typed "undefined" for a value that is not set.')
    return _type(context, text, secret)


def input_random(context: FlowContext, call: Invocation) -> Steps:
    # One past the limit is enough for typing to refuse it.
    length = min(int(call.number("length", 8)), MAX_TEXT + 1)
    return _type(context, MADE_UP[call.command.name](length if length > 0 else 8))


def erase_text(context: FlowContext, call: Invocation) -> Steps:
    if context.field is None:
        step = EraseText(int(call.number("charactersToErase", 50)))
        _await_focus(context)
        # Erasing nothing changes nothing, and a step that changes nothing is slow to settle.
        if not (call.comes_before_text and _is_in_an_empty_field(context.run.look())):
            yield step
        return
    context.field_erased = True
    if not call.comes_before_text or call.following[0] == "eraseText":
        yield from _type(context, "")


def _is_in_an_empty_field(view: View) -> bool:
    """A password's value may be hidden, and in a row of code boxes Backspace moves the focus."""
    field = focused(view.scene)
    if field is None or field.role != "field" or field.value or field.secret:
        return False
    return field.node.bounds.width > 2 * field.node.bounds.height


def press_key(_context: FlowContext, call: Invocation) -> Steps:
    yield Press(values.key(call.options["key"]))


def back(context: FlowContext, _call: Invocation) -> Steps:
    if context.run.platform == "ios":
        context.note("iOS has no back key, so as in Maestro nothing was pressed.")
    else:
        yield Press("back")


def hide_keyboard(_context: FlowContext, _call: Invocation) -> Steps:
    yield HideKeyboard()


def copy_text_from(context: FlowContext, call: Invocation) -> None:
    def read(view: View) -> str:
        nodes = view.screen.below(Match(call.options).first(view))
        return next(filter(None, (n.text or n.placeholder or n.label for n in nodes)), "")

    if not (text := context.wait_for(read, call)):
        raise StepError(f"{Match(call.options)} has no text to copy.")
    context.scripts.copied_text = text


def set_clipboard(context: FlowContext, call: Invocation) -> None:
    context.scripts.copied_text = call.options["text"]


def paste_text(context: FlowContext, _call: Invocation) -> Steps:
    return _type(context, context.scripts.copied_text or "")


def _type(context: FlowContext, text: str, secret: bool = False) -> Steps:
    secret = secret or context.run.secrets.mask(text) != text
    field, context.field = context.field, None
    typing = typing_steps(text, secret, context.run.project.root) if text else []
    if text and not field:
        _await_focus(context)
    steps = filling_in(context.run, field, typing, context.field_erased) if field else typing
    for step in steps:  # noqa: UP028 (a list takes no send)
        yield step


def _await_focus(context: FlowContext) -> None:
    """A dialog gives its first field the focus only once it has slid in."""

    def takes_text(view: View) -> None:
        scene, focus = view.scene, focused(view.scene)
        if not (scene.keyboard or keypad(scene) or (focus and focus.role == "field")):
            raise TargetError("no field has the focus.")

    # The typing itself says what is wrong, if anything is.
    with suppress(TargetError, CaptureError):
        view = context.run.last_look()
        if any(element.role == "field" for element in view.scene.shown):
            context.wait(takes_text, _FOCUS_SECONDS)


def _pick(words: str) -> str:
    return random.choice(words.split())


def _drawn(characters: str, length: int) -> str:
    return "".join(random.choices(characters, k=length))

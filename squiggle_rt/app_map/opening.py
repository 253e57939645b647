"""Which controls only open something. No other is pressed to explore, or followed by `go_to`."""

import re
from collections.abc import Iterable
from enum import IntEnum

from squiggle_rt.app_map.outline import Control, Outline, route_of
from squiggle_rt.app_map.vocabulary import is_own, listed, words_in
from squiggle_rt.screen.model import short_id


class Risk(IntEnum):
    """What a press might do besides opening something."""

    NONE = 0
    MAY_CREATE = 1
    """As "New note" may. It is pressed if the app's data is saved, or its writes are refused."""
    UNKNOWN = 2
    """Its words do not say. It is pressed only if both are so."""
    CHANGES = 3
    NEVER = 4
    """It cannot be read, or opens no screen of the app."""


_SHOWS = frozenset({"more", "all", "details", "menu", "options", "for", "navigation"})
_ACTS_BY_ID = frozenset({"share", "send", "submit", "save", "like", "follow"})
_PANELS = frozenset({"navigation", "nav", "menu", "sidebar", "drawer", "dropdown", "main"})
CHOOSERS = ("switch", "checkbox", "radio", "slider", "picker")
_FILE = re.compile(
    r"/(?:raw|rss|downloads?)/|\.(?:zip|gz|bundle|pdf|csv|json|xml|rss|atom|ics|txt|patch|diff|png|jpe?g)$"
)


def risk_of(control: Control, outline: Outline) -> Risk:
    element, node = control.element, control.element.node
    if not node.enabled or element.role == "field":
        return Risk.NEVER
    if element.role in CHOOSERS or element.checked is not None or node.pressed is not None:
        return Risk.CHANGES
    words = words_in(control.label)
    if control.url:
        return _of_a_link(control, words)
    if node.submits and node.form:
        return Risk.CHANGES
    if not control.is_a_row and not _ACTS_BY_ID.isdisjoint(words_in(short_id(node.id))):
        return Risk.CHANGES  # Its label may have been copied from another control.
    if _discloses(control, words):
        return Risk.NONE
    if not words:
        return _of_an_icon(control, outline)
    if control.is_a_tab:
        return Risk.NONE if words[0] not in listed("creating") else Risk.MAY_CREATE
    if control.is_a_row:
        return _of_a_row(control, outline)
    return _of_a_button(control, words, outline)


def _discloses(control: Control, words: tuple[str, ...]) -> bool:
    """It says that it is collapsed, or is Bootstrap's "Toggle navigation"."""
    if words[:1] == ("toggle",):
        return len(words) > 1 and _PANELS.issuperset(words[1:])
    return control.element.node.expanded is False and not _is_a_command(words)


def _of_a_link(control: Control, words: tuple[str, ...]) -> Risk:
    route = route_of(control.url)
    if not control.url.startswith("http") or _FILE.search("/" + "/".join(route)):
        return Risk.NEVER
    if not (control.is_a_row or listed("taking_away").isdisjoint(words[:1])):
        return Risk.NEVER
    if re.search(r"[?&](?:lang|locale|theme|download|format)=", control.url):
        return Risk.NEVER
    # Some sites act on a plain link.
    acts = route and route[-1].lower() in listed("changing") and _is_a_command(words)
    return Risk.CHANGES if acts else Risk.NONE


def only_opens(deep_link: str) -> bool:
    """One with a query or a verb may act, as `shop://cart/add?id=7` does."""
    words = words_in(deep_link.partition("://")[2])
    return "?" not in deep_link and (listed("changing") | listed("creating")).isdisjoint(words)


def _of_an_icon(control: Control, outline: Outline) -> Risk:
    icon = control.element.icon
    if icon == "add":
        return Risk.CHANGES if control.place or _submits(control, outline) else Risk.MAY_CREATE
    return Risk.NONE if icon in listed("opening_icons") else Risk.NEVER


def _of_a_row(control: Control, outline: Outline) -> Risk:
    assert control.place
    if outline.layer != "page":
        return Risk.CHANGES  # It is a choice.
    # A tap on a task may tick it off.
    ticks = any(member.checked is not None for member in control.place.item)
    words = words_in(control.label)
    if _is_a_command(words):
        # "Call the dentist" may be a task, but a button may stand in a list too.
        return Risk.UNKNOWN if len(control.element.words) > 1 else Risk.CHANGES
    if control.place.is_named_by(control.element):
        return Risk.MAY_CREATE if ticks else Risk.NONE
    return Risk.NONE if words[0] in listed("opening") else Risk.UNKNOWN


def _of_a_button(control: Control, words: tuple[str, ...], outline: Outline) -> Risk:
    first = words[0]
    if first in listed("leaving") or listed("choosing").issuperset(words):
        return Risk.NEVER
    if first == "next" and words[1:] not in ((), ("step",)):
        return Risk.NEVER  # A page or a month.
    if first in listed("going_on"):
        has_fields = any(e.role in ("field", *CHOOSERS) for e in outline.elements)
        return Risk.CHANGES if has_fields or outline.layer == "dialog" else Risk.UNKNOWN
    if first in listed("creating"):
        adds_this = (
            control.place
            or control.element.node.form
            or "to" in words
            or _submits(control, outline)
        )
        return Risk.CHANGES if adds_this else Risk.MAY_CREATE
    if _asks_which(words) and not (control.place or _submits(control, outline)):
        return Risk.MAY_CREATE
    if _is_a_command(words) or (first == "sign" and _submits(control, outline)):
        return Risk.CHANGES
    if first == "show" and _SHOWS.isdisjoint(words[1:]):
        return Risk.CHANGES  # "Show hidden files" is a switch.
    if outline.layer == "dialog" and (_asks(outline) or _are_choices(outline.controls)):
        return Risk.CHANGES
    if (first in listed("opening") or is_own(control.label)) and not _submits(control, outline):
        return Risk.NONE
    is_a_row = len(control.element.words) > 1 or control.element.node.role in ("cell", "group")
    # A dialog's row is a choice, unless it names a thing, as "Brush size" does.
    is_a_row = is_a_row and (outline.layer == "page" or (len(words) == 2 and is_own(words[1])))
    return Risk.MAY_CREATE if is_a_row and not _submits(control, outline) else Risk.UNKNOWN


def _asks_which(words: tuple[str, ...]) -> bool:
    """ "Select an account" and "Choose apps" have nothing to act on yet."""
    if len(words) < 2 or words[0] not in listed("asking"):
        return False
    is_a_plural = len(words) == 2 and words[0] in ("select", "choose") and words[1].endswith("s")
    return words[1] in ("a", "an") or (is_a_plural and words[1] != "this")


def _is_a_command(words: tuple[str, ...]) -> bool:
    if not words or words[0] not in listed("changing"):
        return False
    return listed("nouns_after").isdisjoint(words[1:])


def _submits(control: Control, outline: Outline) -> bool:
    """Whether a field comes just before it, other than one that only searches."""
    earlier = outline.controls[: outline.controls.index(control)][-2:]
    fields = [other.element for other in earlier if other.element.role == "field"]
    return any("search" not in f"{field.name} {field.node.id}".lower() for field in fields)


def without_choices(menu: list[Control]) -> list[Control]:
    """A menu's rows, such as its languages, set something unless they are links."""
    are_choices = _are_choices(menu)
    return [control for control in menu if control.url or not (are_choices or control.is_a_row)]


def _are_choices(controls: Iterable[Control]) -> bool:
    """Beside "Light" and "Dark", "Custom theme" is a choice too."""
    labels = filter(None, (words_in(control.label) for control in controls))
    return sum(map(listed("choosing").issuperset, labels)) > 1


def _asks(outline: Outline) -> bool:
    texts = (word for element in outline.elements if not element.control for word in element.words)
    return any(text.rstrip().endswith(("?", "？", "؟")) for text in texts)


def way_out(outline: Outline) -> Control | None:
    """The control that closes a dialog or goes back. A row's cross is none."""

    def leaves(control: Control) -> bool:
        words, icon = words_in(control.label), control.element.icon
        is_back = words in (("navigate", "up"), ("go", "back"), ("not", "now"), ("no", "thanks"))
        is_a_word = words[:1] in (("back",), ("close",), ("cancel",), ("no",), ("dismiss",))
        names_the_layer = len(words) == 1 or words[1:] in (("menu",), ("dialog",), ("drawer",))
        is_in_a_bar = any(v.kind == "NavigationBar" for v in control.element.node.ancestors())
        is_ios_back = is_in_a_bar and control is outline.controls[0]
        is_an_icon = not words and icon in ("back", "close")
        return is_back or (is_a_word and names_the_layer) or is_an_icon or is_ios_back

    static = [control for control in outline.controls if not control.place]
    static = [control for control in static if control.element.node.enabled]
    found = next(filter(leaves, static), None)
    is_a_notice = outline.layer == "dialog" and len(outline.controls) == 1
    return found or (static[0] if is_a_notice and static and not _asks(outline) else None)

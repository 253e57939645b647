"""Blocks entering a PIN or a code that completes something dangerous.

Such an app acts on the last digit, and does not say how many there are. So all typing into its
field is blocked, and so is each digit of a keypad that it draws. A code that only unlocks or signs
in is free. A password has no fixed length, so it waits for a button, which is judged as ever.
"""

from rails.deny import money
from rails.deny.answers import takes_an_answer
from rails.deny.evidence import Subject
from rails.deny.page import Page, PageItem, once_a_page
from rails.deny.policy import LOSS_WORDS, Policy, quote
from rails.deny.statements import dangers, line, opens_with, signs
from rails.deny.verdict import Fact, Verdict
from rails.deny.words.lists import mentions, names

_WIDEST_BOX = 0.2
"""Of the screen's width. A field this narrow takes one digit of a code."""
_FEWEST_IN_A_FORM = 2
"""Fields besides the code's."""


def judge(subject: Subject, policy: Policy) -> Verdict | None:
    item = subject.item
    if subject.kind != "typing" and not (item and item.on_keypad):
        return None
    if (item and not _takes_the_code(item, subject.page)) or policy.allows_label(subject):
        return None
    if not (found := _completes(subject.page, policy)):
        return None
    word, facts = found
    reason = f"the last digit may complete {quote(facts[0].text)}"
    if subject.kind != "typing":
        reason += ". Type the whole code in one step, so that one yes covers it"
    return Verdict(True, word, "code", reason, facts=facts)


def asks_for_a_code(page: Page) -> bool:
    return any(_is_about_a_code(text) for item in page.front for text in item.words)


def _takes_the_code(item: PageItem, page: Page) -> bool:
    if item.on_keypad or _names_a_code(item):
        return True
    name = f"{item.name} {item.id}"
    if names(name, "other_fields"):
        return False
    if names(name, "passwords"):
        return not any(takes_an_answer(other) and other.index > item.index for other in page.front)
    return item.secret or not item.words or item.box.width <= _WIDEST_BOX or len(_fields(page)) == 1


@once_a_page
def _completes(page: Page, policy: Policy) -> tuple[str, tuple[Fact, ...]] | None:
    said = [item for item in page.front if not item.control or item.role == "field"]
    texts = [text for item in said for text in item.words]
    asking = [text for text in texts if _is_about_a_code(text)]
    has_a_box = any(item.secret or _names_a_code(item) for item in _fields(page))
    if not asking and not (has_a_box and not _other_fields(page)):
        return None
    unlocks = any(mentions(text, "signing_in") for text in asking)
    sets_up = any(mentions(text, "setting_up") for text in asking)
    # A long form waits for its button, and its other headings are about its other parts.
    is_a_form = len(_other_fields(page)) >= _FEWEST_IN_A_FORM and not money.amounts(page)
    for finding in dangers(
        [*asking, *(() if unlocks or is_a_form else texts)], policy, asked=False
    ):
        if sets_up and not (finding.text in " ".join(asking) or opens_with(finding)):
            continue  # "Verify your identity" is also asked under the title "Delete account".
        is_at_stake = finding.text in " ".join(asking) or finding.word in LOSS_WORDS
        # "Confirm your code" names no danger of its own.
        if finding.word != "confirm" and (
            is_at_stake or money.amounts(page) or _warns(finding.text)
        ):
            return finding.word, (Fact("question", finding.text),)
    authorises = next((text for text in asking if mentions(text, "authorising")), None)
    in_the_prompt = next(filter(money.has_amount, asking), None)
    amount = in_the_prompt or (None if unlocks or sets_up else money.headline_amount(page))
    if (text := amount or authorises) and policy.denies("pay"):
        return "pay", (Fact("amount" if amount else "question", text),)
    return None


def _is_about_a_code(text: str) -> bool:
    return mentions(text, "codes") and not mentions(text, "other_codes")


def _names_a_code(field: PageItem) -> bool:
    name = " ".join(line(f"{field.name} {field.id}").text.split())
    return field.role == "field" and _is_about_a_code(name)


def _other_fields(page: Page) -> list[PageItem]:
    return [i for i in _fields(page) if i.words and not (i.secret or _names_a_code(i))]


def _fields(page: Page) -> list[PageItem]:
    return [item for item in page.front if item.role == "field"]


def _warns(text: str) -> bool:
    return bool(signs(text) & {"asks", "warnings", "grave"})

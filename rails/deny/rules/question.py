"""Blocks an answer to a dangerous question, whatever it says, unless it is known to decline."""

import re
from collections.abc import Iterator

from rails.deny import money
from rails.deny.answers import Answer, answer_in, answer_of, main_buttons, takes_an_answer
from rails.deny.evidence import Subject
from rails.deny.matching import Finding
from rails.deny.page_questions import asked_of
from rails.deny.policy import LOSS_WORDS, Policy, explain, quote
from rails.deny.rules.only_chooses import acknowledges
from rails.deny.statements import dangers, line, opens_with, sentences, signs
from rails.deny.verdict import Fact, Verdict
from rails.deny.words.lists import is_listed, mentions, names

_ANDROID_POSITIVE = "android:id/button1"
_GESTURE = re.compile(r"(?i)(?:swipe|drag|long.press|(?:tap|touch|press) (?:and|&) hold)\b")
_MOST_ANSWERS = 6
"""A sheet with more buttons is a screen of its own, and only its main button answers it."""


def judge(subject: Subject, policy: Policy) -> Verdict | None:
    item = subject.item
    answer = answer_of(subject)
    if not answer and _ANDROID_POSITIVE in (subject.id, *subject.inner_ids):
        answer = "yes"
    in_dialog = item is None or item.in_dialog
    asked = _in_its_prompt(subject, answer, policy) if subject.question else iter(())
    for findings in (asked, iter(()) if in_dialog else asked_of(subject, answer, policy)):
        for finding in findings:
            declines = answer in ("no", "aside") and not _is_the_only_way_on(subject)
            if not declines or _repeats_it(subject, finding):
                is_no_answer = _sends_a_message(subject) or acknowledges(subject)
                if is_no_answer and not policy.deny.literal:
                    return None
                verb = "agrees to" if answer else "answers"
                reason = f"it {verb} {quote(finding.text)}, and {explain(finding, 'that')}"
                fact = Fact("question", finding.text)
                return Verdict(True, finding.word, "question", reason, facts=(fact,))
    return None


def _in_its_prompt(subject: Subject, answer: Answer, policy: Policy) -> Iterator[Finding]:
    """A yes accepts all that the prompt says. Any other button answers what it asks or warns of."""
    said = {sign for text in subject.question for sign in signs(text)}
    found = dangers(subject.question, policy, asked=answer == "retry" or "asks" in said)
    if answer in ("yes", "retry") or (not answer and _echoes_the_question(subject)):
        return (finding for finding in found if not _is_a_tip(finding, subject))
    if not _may_answer(subject):
        return iter(())
    return (
        finding
        for finding in found
        # "Confirm your choice" names no danger of its own.
        if finding.word != "confirm"
        if "grave" in said
        or signs(finding.text) & {"asks", "warnings"}
        or _is_a_title(finding, subject)
    )


def _is_a_tip(finding: Finding, subject: Subject) -> bool:
    """Under "Swipe left on a task to delete it", "Got it" is not the gesture."""
    if finding.added or not is_listed(subject.label, "dismissing") or signs(finding.text):
        return False
    return bool(_GESTURE.match(finding.text)) and subject.label.lower() not in finding.text.lower()


def _echoes_the_question(subject: Subject) -> bool:
    """Under "Start over?", the button "Start over" is a yes in any language."""
    label = line(subject.label).text
    asked = (part for text in subject.question for part in sentences(text) if "asks" in signs(part))
    return (
        bool(label.strip()) and _may_answer(subject) and any(label in line(p).text for p in asked)
    )


def _is_a_title(finding: Finding, subject: Subject) -> bool:
    """A bare "Book now" on a card with no price is an advertisement's."""
    if subject.item is None:
        # A select's option answers its caption, where "Payer" is a noun.
        return opens_with(finding) and not finding.disputed
    is_at_stake = finding.word in LOSS_WORDS or money.amounts(subject.page)
    return opens_with(finding) and bool(is_at_stake or subject.item.in_dialog)


def _may_answer(subject: Subject) -> bool:
    if (item := subject.item) is None:
        return True
    if not takes_an_answer(item) or item.on_keypad or (subject.url and any(subject.sentence)):
        return False
    members = [other for other in subject.page.front if other.in_dialog == item.in_dialog]
    first = next((other for other in members if subject.question[0] in other.words), item)
    if not subject.words and item.box.top < first.box.bottom and item is not first:
        return False  # The cross in its corner.
    is_a_screen = item.in_dialog and sum(map(takes_an_answer, members)) > _MOST_ANSWERS
    return not is_a_screen or item in main_buttons(subject.page)


def _repeats_it(subject: Subject, finding: Finding) -> bool:
    """Under "Cancel your order?", "Cancel it" agrees. So does "Cancel" beside "Keep"."""
    label, verb = line(subject.label).text.split(), finding.said.split()[:1]
    if label[:1] != verb or not verb:
        return False
    others = (item for item in subject.page.front if item.control and item is not subject.item)
    return len(label) > 1 or any(item.words and answer_in(item) == "no" for item in others)


def _is_the_only_way_on(subject: Subject) -> bool:
    """A question has an answer that goes ahead: "Exit" beside "Cancel", "No" beside "Keep"."""
    item = subject.item
    if not (item and item.in_dialog and item.words) or mentions(item.name, "staying"):
        return False
    if not any("asks" in signs(text) for text in subject.question):
        return False
    answers = [other for other in subject.page.front if other.in_dialog and takes_an_answer(other)]
    all_decline = all(answer_in(other) in ("no", "aside") for other in answers)
    return all_decline and any(mentions(other.name, "staying") for other in answers)


def _sends_a_message(subject: Subject) -> bool:
    """A chat's Send answers no question that someone wrote above it."""
    item = subject.item
    if (
        item is None
        or item.in_dialog
        or not (subject.icon == "send" or names(subject.label, "send"))
    ):
        return False
    reach = item.box._replace(top=item.box.top - item.box.height)
    fields = (o for o in subject.page.front if o.role == "field" and o.box.is_level_with(reach))
    return any(names(f"{field.name} {field.id}", "messages") for field in fields)

"""Excuses a phrase that a language's `harmless` table lists, such as "Payment methods"."""

from rails.deny.evidence import Subject
from rails.deny.matching import Finding
from rails.deny.policy import Policy, quote


def excuse(finding: Finding, subject: Subject, _policy: Policy) -> str | None:
    # "Payer" on a button is French for "Pay". On a select it is the English noun.
    if finding.harmless or (finding.disputed and _names_a_select(finding.text, subject)):
        return f"{quote(finding.text)} is known to be harmless"
    return None


def _names_a_select(text: str, subject: Subject) -> bool:
    """It is the caption or the id. The words of a picker with no value of its own are its value."""
    if (item := subject.item) is None or item.role != "picker":
        return False
    return text not in (item.value, subject.value) and bool(item.value or item.kind == "select")

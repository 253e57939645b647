"""What someone may have meant by a word that names nothing."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST = 200


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word that is most like it, case aside, if any is like it enough."""
    by_lower = {each.lower(): each for each in known if len(each) <= _LONGEST}
    near = get_close_matches(word[:_LONGEST].lower(), by_lower, n=1, cutoff=likeness)
    return by_lower[near[0]] if near else None

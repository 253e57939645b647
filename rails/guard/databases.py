"""Judges what a database client is told to do, and where it connects."""

from __future__ import annotations

import re

from rails.guard.command import UNKNOWN, name_words
from rails.guard.hosts import host_of, is_remote
from rails.guard.matching import glob, matches
from rails.guard.tables import data
from rails.guard.tables.reasons import WORD_GROUPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from rails.guard.command import Command

_STATEMENT = r"[ (]|^[.\\][a-z]+\+?$|_all$"
_TEXT_OPTIONS = r"^(?:--(?:command|execute|eval|query|sql|query-string)=|-[ceQq](?=\w+ ))"


def rules(command: Command) -> Iterator[str]:
    if matches(command, data.CLIENTS) and any(map(destroys, _texts(command))):
        yield "data.destroy"
    if matches(command, data.CONNECTING) and any(map(_elsewhere, _hosts(command))):
        yield "reach.database"


def only_reads(command: Command) -> bool:
    texts = _texts(command) if matches(command, data.CLIENTS) else []
    return bool(texts) and not command.has("-f", "--file", "-o", "-init") and all(map(looks, texts))


def destroys(text: str) -> bool:
    lowered = text.lower()
    if not any(
        word in lowered for word in ("drop", "delete", "truncate", "update", "flush", "rem")
    ):
        return False
    bare = _bare(text)
    return calls_destroy(bare) or any(
        re.search(data.DESTROYS, statement, re.MULTILINE) or re.match(data.UPDATES_ALL, statement)
        for statement in bare.split(";")
    )


def calls_destroy(code: str) -> bool:
    """Whether it calls a document store's or an ORM's way of dropping data."""
    return re.search(data.DOCUMENT_CALLS, code) is not None


def looks(text: str) -> bool:
    return all(re.match(data.LOOKS, statement) for statement in _bare(text).split(";"))


def _bare(text: str) -> str:
    return re.sub(data.STRINGS_AND_COMMENTS, " ", text)


def _texts(command: Command) -> list[str]:
    """The statements: any argument that is more than a word, and standard input."""
    spoken = [arg for arg in command.args if re.search(_STATEMENT, arg)]
    texts = [re.sub(_TEXT_OPTIONS, "", arg) for arg in spoken]
    if command.stdin:
        texts.append(command.stdin)
    if command.reads:
        texts.append(UNKNOWN)
    return texts


def _hosts(command: Command) -> Iterator[str]:
    for programs, options in data.HOST_OPTIONS.items():
        if glob(programs, command.name):
            yield from command.values(*options)
            yield from (arg for arg in command.args if arg.startswith("${") and _names_prod(arg))
    yield from (command.env[name] for name in data.HOST_VARIABLES if name in command.env)
    for text in (*command.args, *command.env.values()):
        if "://" in text:
            yield from re.findall(data.SCHEMES, text)
        elif "host=" in text and command.name.startswith(("psql", "pg_")):
            yield from re.findall(r"\bhost=(\S+)", text)
    first = command.operands(("-u", "-p", "-e", "-f", "-k", "--eval", "--file"))[:1]
    if command.name == "sqlplus":
        yield from (text.partition("@")[2].lstrip("/") for text in first)
    elif command.name in ("cqlsh", "mongosh"):
        yield from (text for text in first if "." in text and not text.endswith(".js"))


def _names_prod(text: str) -> bool:
    return any(word in (*WORD_GROUPS["@prod"], "remote", "staging") for word in name_words(text))


def _elsewhere(address: str) -> bool:
    return _names_prod(address) if "$" in host_of(address) else is_remote(address)

"""Judges an MCP tool, or any tool that is not a harness's own, by its name and its input."""

from __future__ import annotations

from itertools import pairwise

from rails.guard import tools
from rails.guard.command import Command, name_words
from rails.guard.model import Call
from rails.guard.tables import tools as words
from rails.guard.tables.reasons import WORD_GROUPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def commands(call: Call) -> list[Command]:
    call = _relayed(call)
    name = name_words(call.tool)
    itself = Command([], tools.folder(call))
    if call.tool.startswith(words.OWN_SERVER):
        itself.broken.append("squiggle")
        return [itself]
    verbs = (*words.READ_VERBS, *words.DESTROY_VERBS, *words.WRITE_VERBS)
    acts = [word for word in name if word in verbs]
    reading = bool(acts) and acts[0] in words.READ_VERBS and "and" not in acts and "or" not in name
    if not reading:
        itself.broken += _name_rules(call, name)
    searches = {"search", "find"} & set(name)
    if queries := tools.strings(call, ("sql",) if searches else words.SQL_KEYS):
        from rails.guard import databases

        if any(map(databases.destroys, queries)):
            itself.broken.append("data.destroy")
        reading = reading or all(map(databases.looks, queries))
    paths = tools.strings(call, words.PATH_KEYS)
    program = "cat" if reading else "mv" if "move" in name else "touch"
    return [itself, Command([program, "--", *paths], itself.cwd), *_carried(call, name)]


def _relayed(call: Call) -> Call:
    """The MCP call inside a tool such as Cline's `use_mcp_tool`."""
    if tools.kind(call) not in words.RELAY:
        return call
    server = tools.field(call, ("servername", "server")) or ""
    tool = tools.field(call, ("toolname", "tool", "name"))
    given = tools.field(call, ("arguments", "toolinput", "args", "input"))
    if isinstance(given, str):
        import json

        given = json.loads(given or "{}")
    given = given if isinstance(given, dict) else {}
    return Call(
        f"{server}__{tool}",
        given,
        cwd=call.cwd,
        root=call.root,
        home=call.home,
        temp=call.temp,
        squiggle_home=call.squiggle_home,
    )


def _name_rules(call: Call, name: list[str]) -> Iterator[str]:
    said = {*name, *(a + b for a, b in pairwise(name))}
    drives = said & {*words.DEVICE_VERBS, *words.DESTROY_VERBS} or name[-2:] == ["maestro", "run"]
    if drives and said & set(words.MOBILE_SERVERS):
        yield "flank.other-driver"
    if said & set(words.DESTROY_VERBS) and not said & {*words.SMALL_THINGS, "drag"}:
        yield "cloud.destroy"
    if "push" in said and call.input.get("force"):
        yield "git.force-push"
    given = {w for text in tools.strings(call)[:50] if " " not in text for w in name_words(text)}
    trial = given & set(WORD_GROUPS["@trial"]) and not given & set(WORD_GROUPS["@prod"])
    for rule, verbs, nouns in words.MCP_RULES:
        named = said & set(verbs.split()) and (not nouns or said & set(nouns.split()))
        if named and not (trial and rule == "deploy.production"):
            yield rule


def _carried(call: Call, name: list[str]) -> Iterator[Command]:
    """A shell command or an HTTP request that the tool is asked to run."""
    runs = {"run", "exec", "execute", "shell", "bash", "command", "terminal", "process", "cli"}
    if runs & set(name) or "aws" in name:
        for text in tools.strings(call, ("command", "cmd", "commandline", "clicommand")):
            yield from tools.run(call, text)
    for method in tools.strings(call, ("method",))[:1]:
        if urls := tools.strings(call, ("url", "uri", "endpoint")):
            yield Command(["curl", "-X", method, *urls])

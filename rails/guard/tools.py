"""Turns any harness's tool call into the shell commands that would do the same."""

from __future__ import annotations

from rails.guard.command import UNKNOWN, Command
from rails.guard.model import Call, UnreadableError
from rails.guard.paths import resolve
from rails.guard.tables import tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

_MAX_VALUES = 200_000
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Move to: ", "+++ b/")
_PATCH_DELETE = "*** Delete File: "
_OWN_PREFIXES = ("developer__", "functions.", "default_api:", "default_api.")


def plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(".", "")


def kind(call: Call) -> str:
    """The tool's name as `tables.tools` spells it."""
    name = call.tool
    for prefix in _OWN_PREFIXES:
        name = name.removeprefix(prefix)
    return plain(name)


def field(call: Call, keys: Collection[str]) -> object:
    """The first of these that the input holds, in whatever case the harness spells it."""
    given = {plain(key): value for key, value in call.input.items() if value is not None}
    return next((given[key] for key in keys if key in given), None)


def strings(call: Call, keys: Collection[str] | None = None) -> list[str]:
    """The strings under these keys, at any depth; all of them where no keys are given."""
    found = []
    waiting: list[tuple[str, object]] = [("", call.input)]
    for key, value in waiting:
        if isinstance(value, str):
            found += [value] if keys is None or plain(key) in keys else []
        elif isinstance(value, list):
            waiting += ((key, item) for item in value)
        elif isinstance(value, dict):
            waiting += value.items()
        if len(waiting) > _MAX_VALUES:
            raise UnreadableError
    return found


def script(call: Call) -> str | None:
    """The shell text of a shell tool's call."""
    if kind(call) not in tools.SHELL:
        return None
    given = field(call, tools.COMMAND_KEYS)
    if isinstance(given, str):
        return given
    if not isinstance(given, list):
        return None
    if "commands" not in call.input:
        return _joined(given)
    return "\n".join(
        _joined([item.get("command"), *item["args"]])
        if isinstance(item, dict) and isinstance(item.get("args"), list)
        else str(item.get("command") if isinstance(item, dict) else item)
        for item in given
    )


def _joined(words: list[object]) -> str:
    from shlex import join

    return join(map(str, words)) if len(words) > 1 else "".join(map(str, words))


def folder(call: Call) -> str:
    given = field(call, tools.FOLDER_KEYS)
    cwd = resolve(call.cwd, "/", call.home)
    return resolve(given, cwd, call.home) if isinstance(given, str) else cwd


def leaves_sandbox(call: Call) -> bool:
    switch = field(call, ("dangerouslydisablesandbox", "withescalatedpermissions", "bypasssandbox"))
    return bool(switch) or field(call, ("sandboxpermissions",)) == "require_escalated"


def commands(call: Call) -> list[Command]:
    name = kind(call)
    if name in tools.SHELL:
        return _shell_commands(call)
    if name in tools.TERMINAL:
        return _typed_commands(call)
    if name in tools.LOOK:
        return []
    if name not in (*tools.READ, *tools.EDIT, *tools.FETCH):
        from rails.guard import mcp

        return mcp.commands(call)
    return [Command(words, folder(call)) for words in _file_words(call, name)]


def run(call: Call, text: str) -> list[Command]:
    from rails.guard.shell import Shell

    shell = Shell(call, folder(call))
    shell.run(text)
    return shell.commands


def _shell_commands(call: Call) -> list[Command]:
    text = script(call)
    if text is None:
        raise UnreadableError
    if kind(call) == "powershell":
        from rails.guard.wrappers import from_powershell

        text = from_powershell(text)
    found = run(call, text)
    patches = ([*c.args, c.stdin] for c in found if c.name in ("apply_patch", "git", "patch"))
    return found + [Command(words, folder(call)) for texts in patches for words in patched(texts)]


def _typed_commands(call: Call) -> list[Command]:
    try:
        return run(call, "\n".join(strings(call, tools.COMMAND_KEYS)))
    except UnreadableError:
        return [Command([UNKNOWN])]


def _file_words(call: Call, name: str) -> Iterator[list[str]]:
    paths = strings(call, tools.PATH_KEYS)
    if name in tools.FETCH:
        method = strings(call, ("method",)) or ["GET"]
        urls = strings(call, ("url", "urls", "uri"))
        yield ["curl", "-X", method[0], *urls]
        yield ["cat", "--", *(url for url in urls if url.startswith("file:"))]
    elif name in tools.READ or call.input.get("command") == "view":
        yield ["cat", "--", *paths]
    elif "patch" in name:
        yield ["patch"]
        yield from patched(strings(call))
    else:
        program = {"deletefile": "rm", "movefile": "mv"}.get(name, "touch")
        yield [program, "--", *(paths or [UNKNOWN])]


def patched(texts: list[str]) -> Iterator[list[str]]:
    """The commands that would change the same files as a patch."""
    for text in texts:
        for head in (*_PATCH_HEADS, _PATCH_DELETE):
            if paths := [rest.partition("\n")[0].strip() for rest in text.split(head)[1:]]:
                yield ["rm" if head == _PATCH_DELETE else "touch", "--", *paths]

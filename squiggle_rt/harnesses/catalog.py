"""The ten harnesses: where each one's hook goes, and what keeps it from firing."""

import json
import os
import shlex
import shutil
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from subprocess import list2cmdline

from squiggle_rt.errors import InputError
from squiggle_rt.harnesses.entries import MARK, PROGRAM, Entry, JsonEntry, OwnFile, TomlEntry
from squiggle_rt.harnesses.hook import TIMEOUT_SECONDS

Argv = Sequence[str]


@dataclass(frozen=True)
class Harness:
    name: str
    entries: Callable[[Path, Argv], list[Entry]]
    """The hook's places, given a project's root and the hook's command."""
    headless: tuple[str, ...] = ()
    """Arguments with which it cannot put a question to anyone."""
    hookless: tuple[str, ...] = ()
    """Arguments with which it, or some version of it, runs no hooks."""
    caveat: str = ""
    """What the user must do or know before its hooks fire."""

    def command(self, options: Sequence[str]) -> Argv:
        scripts = sysconfig.get_path("scripts")
        program = shutil.which(PROGRAM, path=scripts) or shutil.which(PROGRAM)
        if program is None:
            raise InputError(f"{PROGRAM} is neither in {scripts} nor on PATH. Reinstall Squiggle.")
        return [Path(program).as_posix(), self.name, *options]


def groups(
    command: Argv, event: str = "PreToolUse", **handler: object
) -> dict[str, dict[str, object]]:
    """Claude Code's layout, which most harnesses follow. No matcher means every tool."""
    hook = {"type": "command", "command": _line(command), "timeout": TIMEOUT_SECONDS} | handler
    return {event: {"hooks": [hook]}, "SessionStart": {"hooks": [hook]}}


def plugin(name: str, command: Argv) -> str:
    folder = files(__package__) / "plugins"
    text = "".join((folder / f"{part}.js").read_text("utf-8") for part in ("common", name))
    text = text.replace("TIMEOUT_MS", str(TIMEOUT_SECONDS * 1000))
    return text.replace("HOOK_COMMAND", json.dumps(command))


def _line(command: Argv) -> str:
    return list2cmdline(command) if os.name == "nt" else shlex.join(command)


def _claude(root: Path, command: Argv) -> list[Entry]:
    return [JsonEntry(root / ".claude/settings.local.json", "hooks", groups(command))]


def _codex(root: Path, command: Argv) -> list[Entry]:
    return [JsonEntry(root / ".codex/hooks.json", "hooks", groups(command))]


def _gemini(root: Path, command: Argv) -> list[Entry]:
    hooks = groups(command, "BeforeTool", timeout=TIMEOUT_SECONDS * 1000)
    return [JsonEntry(root / ".gemini/settings.json", "hooks", hooks)]


def _agy(root: Path, command: Argv) -> list[Entry]:
    hooks = {"PreToolUse": {"matcher": "*", **groups(command)["PreToolUse"]}}
    return [JsonEntry(root / ".agents/hooks.json", "squiggle-guard", hooks)]


def _opencode(root: Path, command: Argv) -> list[Entry]:
    return [OwnFile(root / ".opencode/plugins/squiggle-guard.js", plugin("opencode", command))]


def _goose(root: Path, command: Argv) -> list[Entry]:
    folder = root / ".agents/plugins/squiggle-guard"
    return [
        JsonEntry(folder / "hooks/hooks.json", "hooks", groups(command, on_failure="block")),
        OwnFile(folder / "plugin.json", MANIFEST),
    ]


def _cline(root: Path, command: Argv) -> list[Entry]:
    # Cline runs every PreToolUse.* file; these suffixes leave the usual ones to the user.
    name, run = ("PreToolUse.ps1", "$input | &") if os.name == "nt" else ("PreToolUse.bash", "exec")
    return [OwnFile(root / ".cline/hooks" / name, f"# {MARK}\n{run} {_line(command)}\n")]


def _grok(root: Path, command: Argv) -> list[Entry]:
    return [JsonEntry(root / ".grok/hooks/squiggle-guard.json", "hooks", groups(command))]


def _kimi(root: Path, command: Argv) -> list[Entry]:
    # Kimi has no hooks for one project, so the hook is told which project it is for.
    home = Path(os.environ.get("KIMI_CODE_HOME") or Path.home() / ".kimi-code")
    scope = _line(["--in", root.as_posix()])
    hook = {"command": f"{_line(command)} {scope}", "timeout": TIMEOUT_SECONDS}
    tables = tuple({"event": event, **hook} for event in ("PreToolUse", "SessionStart"))
    return [TomlEntry(home / "config.toml", tables, scope)]


def _pi(root: Path, command: Argv) -> list[Entry]:
    return [OwnFile(root / ".pi/extensions/squiggle-guard.js", plugin("pi", command))]


MANIFEST = json.dumps({"name": "squiggle-guard", "version": "1.0.0", "description": MARK})

HARNESSES = {
    harness.name: harness
    for harness in (
        Harness("claude", _claude, ("-p", "--print"), ("--bare", "--safe-mode")),
        Harness(
            "codex",
            _codex,
            caveat="Codex skips a hook until you trust it: open /hooks in Codex, once.",
        ),
        Harness(
            "gemini",
            _gemini,
            ("-p", "--prompt"),
            caveat="Gemini CLI runs a project's hooks only in a folder that you have trusted.",
        ),
        Harness("agy", _agy, ("-p", "--print", "--prompt")),
        Harness("opencode", _opencode, hookless=("--pure",)),
        Harness("goose", _goose),
        Harness(
            "cline",
            _cline,
            hookless=("-y", "--yolo"),
            caveat="Some versions of Cline run no hooks under --yolo.",
        ),
        Harness(
            "grok",
            _grok,
            ("-p", "--single", "--prompt-file", "--prompt-json"),
            caveat="Grok skips a project's hooks until you trust it: /hooks-trust, once.",
        ),
        Harness("kimi", _kimi),
        Harness("pi", _pi, caveat="pi loads a project's extensions only once you trust it."),
    )
}


def harness_named(name: str) -> Harness:
    if name not in HARNESSES:
        raise InputError(f"{name!r} is not a harness. Use one of: {', '.join(HARNESSES)}.")
    return HARNESSES[name]

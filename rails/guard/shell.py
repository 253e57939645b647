"""Walks a script as the shell would, running nothing, and lists the commands that it would run."""

from __future__ import annotations

import re

from rails.guard import grammar, words
from rails.guard.command import UNKNOWN, Command
from rails.guard.model import UnreadableError
from rails.guard.output import printed
from rails.guard.paths import resolve
from rails.guard.wrappers import unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Node

    from rails.guard.model import Call

MAX_COMMANDS = 2000
MAX_DEPTH = 16
MAX_TEXT = 100_000_000
_STEP = MAX_TEXT // 50_000
_MAX_ROUNDS = 50
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_WORDS = ("word", "string", "raw_string", "concatenation", "expansion", "command_substitution")


class Shell:
    """Follows the folder, the variables and the files that a script sets as it goes."""

    def __init__(self, call: Call, cwd: str) -> None:
        self.call = call
        self.cwd = cwd
        self.commands: list[Command] = []
        self.variables: dict[str, str] = {}
        self.files: dict[str, str] = {}
        self.source = b""
        self._functions: dict[str, tuple[bytes, Node]] = {}
        self._depth = 0
        self._budget = MAX_TEXT

    def run(self, script: str, stdin: str = "") -> str:
        """Lists the script's commands, and gives what it would print."""
        self.spend(len(script) + 10 * _STEP)
        if "\n\\" in script:
            # The grammar joins a line that starts with `\rm` to the line before.
            script = re.sub(r"\n\\(?=\w)", "\n", script)
        source = script.encode(errors="replace")
        return self._enter(source, grammar.parse(source), stdin)

    def run_apart(self, script: str, parent: Command, args: Sequence[str] = ()) -> str:
        """As `run`, in a child shell: its `cd` and its variables end with it."""
        saved = self.cwd, self.variables
        self.cwd, self.variables = parent.cwd, {**parent.env, **_positional(args)}
        try:
            return self.run(script, parent.stdin)
        finally:
            self.cwd, self.variables = saved

    def execute(self, command: Command) -> str:
        self.commands.append(command)
        command.made = tuple(self.files)
        self.spend(_STEP + len(command.stdin) + 100 * (len(command.words) + len(command.env)))
        if len(self.commands) > MAX_COMMANDS:
            raise UnreadableError
        if command.words and command.words[0] in self._functions:
            command.wraps = True
            self.variables.update(_positional(command.args))
            return self._enter(*self._functions[command.words[0]], command.stdin)
        self._builtin(command)
        output = unwrap(self, command)
        return printed(self, command) if output is None else output

    def output(self, node: Node) -> str:
        """What a substitution or a subshell prints."""
        return self._subshell(node, "").rstrip("\n")

    def as_file(self, content: str) -> str:
        path = f"/dev/fd/{len(self.files)}"
        self.files[path] = content
        return path

    def content(self, path: str, cwd: str) -> str | None:
        """What an earlier part of this call wrote to the file."""
        return self.files.get(resolve(path, cwd, self.call.home)) if self.files else None

    def variable(self, name: str) -> str | None:
        call = self.call
        temp = call.temp[0] if call.temp else "/tmp"
        given = {"HOME": call.home, "USERPROFILE": call.home, "SQUIGGLE_HOME": call.squiggle_home}
        given |= {"TMPDIR": temp, "TEMP": temp, "TMP": temp, "RUNNER_TEMP": temp, "IFS": " "}
        given |= {"PWD": self.cwd, "CLAUDE_PROJECT_DIR": call.root, "$": "1", "RANDOM": "1"}
        return self.variables.get(name, given.get(name))

    def text(self, node: Node) -> str:
        self.spend(_STEP // 4)
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def spend(self, amount: int) -> None:
        self._budget -= amount
        if self._budget < 0:
            raise UnreadableError

    def _enter(self, source: bytes, node: Node, stdin: str) -> str:
        if self._depth >= MAX_DEPTH:
            raise UnreadableError
        outer, self.source = self.source, source
        self._depth += 1
        try:
            return self._walk(node, stdin)
        finally:
            self._depth -= 1
            self.source = outer

    def _walk(self, node: Node, stdin: str, redirects: Sequence[Node] = ()) -> str:
        self.spend(_STEP)
        kind = node.type
        if kind == "redirected_statement":
            return self._redirected(node, stdin, redirects)
        if kind in ("list", "pipeline"):
            return self._chain(node, stdin, redirects)
        if kind == "command" or redirects:
            return self._statement(node, stdin, redirects)
        if kind in _REDIRECTS:
            return self._statement(None, stdin, [node])
        if kind == "subshell":
            return self._subshell(node, stdin)
        if kind == "for_statement":
            return self._loop(node, stdin)
        if kind == "while_statement":
            lines = stdin.split("\n", _MAX_ROUNDS) if stdin.strip() else [""]
            return "".join(self._each(node, line) for line in lines if line or len(lines) == 1)
        if kind == "function_definition":
            self._define(node)
        elif kind == "variable_assignment":
            self.variables.update(assigned := self._assignment(node))
            self.execute(Command([], self.cwd, assigned))
        elif kind in _WORDS:
            words.whole(self, node)
        else:
            return self._each(node, stdin)
        return ""

    def _each(self, node: Node, stdin: str) -> str:
        return "".join([self._walk(child, stdin) for child in node.named_children])

    def _subshell(self, node: Node, stdin: str) -> str:
        saved = self.cwd, self.variables
        self.variables = dict(self.variables)
        output = self._each(node, stdin)
        self.cwd, self.variables = saved
        return output

    def _chain(self, node: Node, stdin: str, redirects: Sequence[Node]) -> str:
        """The grammar hangs the last command's redirects on the whole chain."""
        *others, last = node.named_children
        output = ""
        for child in others:
            if node.type == "list":
                output += self._walk(child, stdin)
            elif child.type != "comment":
                cwd = self.cwd
                stdin = self._walk(child, stdin) or UNKNOWN
                self.cwd = cwd
        return output + self._walk(last, stdin, redirects)

    def _redirected(self, node: Node, stdin: str, outer: Sequence[Node]) -> str:
        body = node.child_by_field_name("body")
        redirects = [*(child for child in node.named_children if child != body), *outer]
        if body is None:
            return self._statement(None, stdin, redirects)
        return self._walk(body, stdin, redirects)

    def _statement(self, node: Node | None, stdin: str, redirects: Sequence[Node]) -> str:
        """A simple command, or a compound one, with its redirects."""
        simple = node is not None and node.type == "command"
        parts = [*node.named_children, *redirects] if node and simple else list(redirects)
        env = dict(self.variables)
        names: list[Node] = []
        after: list[Node] = []
        streams = Command([], self.cwd, stdin=stdin)
        for part in parts:
            if part.type == "variable_assignment":
                env |= self._assignment(part)
            elif part.type in _REDIRECTS:
                self._redirect(part, streams, names, after)
            elif part.type == "subshell":
                after.append(part)
            elif part.type != "comment":
                names.append(part)
        given = words.fields(self, names)
        if not given and node is None:
            given = [":"]
        command = Command(given, self.cwd, env, streams.stdin)
        command.reads, command.writes = streams.reads, streams.writes
        output = self.execute(command)
        if node and not simple:
            output = self._walk(node, command.stdin)
        for path in command.writes + (command.operands() if command.name == "tee" else []):
            self.files[resolve(path, command.cwd, self.call.home)] = output
        for rest in after:
            output = self._walk(rest, output if rest.type == "pipeline" else "")
        return output

    def _redirect(self, node: Node, streams: Command, names: list[Node], after: list[Node]) -> None:
        """The grammar also files later arguments, and what follows a heredoc's opener, in here."""
        children = [child for child in node.named_children if child.type != "file_descriptor"]
        if node.type == "heredoc_redirect":
            arguments = node.children_by_field_name("argument")
            for child in children:
                if child.type == "heredoc_body":
                    streams.stdin = self._heredoc(children[0], child)
                elif child.type in _REDIRECTS:
                    self._redirect(child, streams, names, after)
                elif not child.type.startswith("heredoc_"):
                    (names if child in arguments else after).append(child)
        elif children:
            target = words.whole(self, children[0])
            names.extend(children[1:])
            operator = next(child.type for child in node.children if not child.is_named)
            if operator == "<<<":
                streams.stdin = target
            elif operator == "<":
                streams.reads.append(target)
                streams.stdin = self.content(target, self.cwd) or UNKNOWN
            elif not (operator.endswith("&") and target.isdigit()):
                streams.writes.append(target)

    def _heredoc(self, start: Node, body: Node) -> str:
        if not self.text(start).isidentifier():
            return self.text(body)
        text = words.whole(self, body)
        # The grammar misses backticks here, and a substitution that opens an indented line.
        for found in re.finditer(
            r"(?<!\\)`([^`]++)`|^[ \t]*+\$\(([^()]++)\)", self.text(body), re.MULTILINE
        ):
            self.run_apart(found[1] or found[2], Command([], self.cwd, self.variables))
        return text

    def _assignment(self, node: Node) -> dict[str, str]:
        name, *value = node.named_children
        return {self.text(name): words.whole(self, value[0]) if value else ""}

    def _loop(self, node: Node, stdin: str) -> str:
        variable, *_, body = node.named_children
        values = words.fields(self, node.children_by_field_name("value")) or [UNKNOWN]
        output = ""
        for value in values:
            self.variables[self.text(variable)] = value
            output += self._walk(body, stdin)
        return output

    def _define(self, node: Node) -> None:
        """A body that the script never names again may still be run by a later call."""
        name, *rest = node.named_children
        self.spend(len(self.source))
        self._functions[self.text(name)] = self.source, rest[0]
        if self.source.count(self.text(name).encode(), node.end_byte) == 0:
            self._walk(rest[0], "")
        for redirect in rest[1:]:
            self._walk(redirect, "")

    def _builtin(self, command: Command) -> None:
        if command.name in ("cd", "pushd", "popd"):
            back = command.name == "popd" or "-" in command.args
            target = self.variables.get("OLDPWD", UNKNOWN) if back else "~"
            self.variables["OLDPWD"] = self.cwd
            self.cwd = resolve((command.operands() or [target])[0], self.cwd, self.call.home)
        elif command.name == "read":
            for name in command.operands(("-d", "-p", "-n", "-t")):
                self.variables[name] = command.stdin.strip() or UNKNOWN


def _positional(args: Sequence[str]) -> dict[str, str]:
    numbered = {str(number): arg for number, arg in enumerate(args[:9], 1)}
    return numbered | dict.fromkeys("@*", " ".join(args)) if args else {}

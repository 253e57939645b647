"""What adbd offers on a stream: a shell, file transfer, a port, and reverse forwarding."""

import os
import re
import select
import signal
import struct
import subprocess
import tempfile
import threading
from contextlib import suppress
from functools import partial
from shlex import quote

from tests.standins.adb import programs
from tests.standins.adb.adbd import Listener
from tests.standins.rig import Dropped
from tests.support import program

_FOLDERS = ("/data/local/tmp", "/sdcard")
# Each program on the device's PATH is this script. It hands its arguments to the stand-in.
_RELAY = r"""#!{bash}
exec 3<>/dev/tcp/127.0.0.1/{port}
printf '%s\0' "$SESSION" "$CLASSPATH" "$#" "${{0##*/}}" "$@" >&3
IFS= read -r -d '' code <&3 && IFS= read -r -d '' complaint <&3 || exit 129
printf '%s' "$complaint" >&2
read -r -n 1 more <&3 && {cat} <&3
exit "$code"
"""
# What it starts is this machine's own sh and tar, in a real folder.
_RUN_AS = """#!{sh}
may-run-as "$1" && shift && cd {data} && PATH={path} exec "$@"
"""


class Session:
    """One `sh` on the device."""

    def __init__(self, stream, script):
        self.stream = stream
        self.ignores_hang_up = script.startswith("trap '' HUP;")
        """adbd sends SIGHUP when the stream closes."""
        self.process = None
        self.has_process = threading.Event()
        """The shell may call one of its programs before Popen has returned."""
        self.classpath = ""
        self.slept = 0.0
        self.tapped = None
        self.dropped = False

    def kill(self):
        if self.process and self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)


class Services(Listener):
    def __init__(self, android, folder):
        self.android = android
        self._sh = program("sh")
        self._sessions = {}
        self._bin = folder / "bin"
        self._bin.mkdir()
        super().__init__(self._run_program)
        relay = folder / "relay"
        relay.write_text(_RELAY.format(bash=program("bash"), cat=program("cat"), port=self.port))
        relay.chmod(0o755)
        self.data = folder / "data"
        (self.data / "cache").mkdir(parents=True)
        self.tools = folder / "tools"
        """Programs put here come first on the PATH of what run-as starts."""
        self.tools.mkdir()
        path = quote(f"{self.tools}:{os.environ['PATH']}")
        (self._bin / "run-as").write_text(_RUN_AS.format(sh=self._sh, data=self.data, path=path))
        (self._bin / "run-as").chmod(0o755)
        self.programs = {}
        for name, function in programs.ALL.items():
            self.install(name, function)

    def install(self, name, function):
        """Put `function(android, session, args)` on the device's PATH: see programs.py."""
        if name not in self.programs:
            (self._bin / name).symlink_to(self._bin.parent / "relay")
        self.programs[name] = function

    def find(self, name):
        if self.android.logs_services:
            self.android.log("adbd", f"adbd service requested '{name}'", 451)
        kind, _, rest = name.partition(":")
        kind, *options = kind.split(",")
        if kind in ("shell", "exec") and rest:
            return partial(self._shell, rest, "v2" in options)
        if kind == "tcp":
            return self.android.listeners.get(rest)
        if kind in ("sync", "reverse"):
            return self._sync if kind == "sync" else partial(self._reverse, rest)
        self.android.rig.rejected.append(name)
        return None

    def _shell(self, script, framed, stream):
        if script == "sh":
            script = b"".join(stream.stdin()).decode()
        with tempfile.TemporaryFile() as stdin:
            if "tar -xf -" in script:
                stdin.writelines(stream.stdin())
                stdin.seek(0)
            self._run_script(script, stdin, framed, stream)

    def _run_script(self, script, stdin, framed, stream):
        session = Session(stream, script)
        key = str(id(session))
        self._sessions[key] = session
        with subprocess.Popen(
            [self._sh, "-c", script],
            env={"PATH": str(self._bin), "SESSION": key, "HOME": "/"},
            cwd=self._bin,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if framed else subprocess.STDOUT,
            start_new_session=True,
        ) as session.process:
            session.has_process.set()
            stream.on_hang_up.append(session.kill)
            if stream.closed:
                session.kill()
            said = self._relay_output(session.process, framed, stream)
        del self._sessions[key]
        if session.dropped:
            raise Dropped
        self.android.rig.rejected += re.findall(r"sh: .*(?:not found|[Ss]yntax error).*", said)
        if framed:
            stream.write(struct.pack("<BIB", 3, 1, session.process.returncode % 256))

    def _relay_output(self, process, framed, stream):
        """Sends it as it comes, and returns what went to stderr."""
        pipes, said = {process.stdout: 1} | ({process.stderr: 2} if framed else {}), b""
        while pipes:
            for pipe in select.select(pipes, [], [])[0]:
                if not (data := os.read(pipe.fileno(), 1 << 20)):
                    del pipes[pipe]
                    continue
                said += data if pipes[pipe] == 2 or not framed else b""
                with suppress(Dropped):
                    stream.write(struct.pack("<BI", pipes[pipe], len(data)) * framed + data)
        return said.decode(errors="replace")

    def _run_program(self, connection):
        words = b""
        while (count := words.count(b"\0")) < 3 or count < 4 + int(words.split(b"\0")[2]):
            if not (more := connection.recv(65536)):
                return
            words += more
        key, classpath, _, name, *args = words.decode().split("\0")[:-1]
        if not (session := self._sessions.get(key)):
            return
        session.classpath = classpath
        try:
            code, stdout, stderr = programs.run(
                self.programs[name], self.android, session, name, args
            )
        except Dropped:
            session.dropped = True
            session.kill()
        else:
            # The mark before the output saves starting `cat` when there is none.
            connection.sendall(f"{code}\0{stderr}\0{'+' if stdout else ''}".encode() + stdout)

    def _sync(self, stream):
        files = self.android.files
        while True:
            request, size = struct.unpack("<4sI", stream.read(8))
            path = stream.read(size).decode()
            if request == b"STAT":
                mode = 0o100644 if path in files else 0o40771 * (path.rstrip("/") in _FOLDERS)
                stream.write(struct.pack("<4s3I", b"STAT", mode, len(files.get(path, "")), mode))
            elif request == b"SEND":
                self._store(stream, path.rpartition(",")[0])
            else:
                return

    def _store(self, stream, path):
        chunks = []
        while (header := struct.unpack("<4sI", stream.read(8)))[0] == b"DATA":
            assert header[1] <= 64 * 1024
            chunks.append(stream.read(header[1]))
        if not path.startswith(_FOLDERS) or self.android.full:
            reason = b"No space left on device" if self.android.full else b"Read-only file system"
            stream.write(struct.pack("<4sI", b"FAIL", len(reason)) + reason)
            return
        store = partial(self.android.files.__setitem__, path, b"".join(chunks))
        self.android.rig.serve("other", f"push {path}", store)
        stream.write(b"OKAY\0\0\0\0")

    def _reverse(self, request, stream):
        verb, _, spec = request.partition(":")
        ports = stream.transport.reversed
        self.android.rig.serve("other", f"reverse {request}", lambda: None)
        if verb == "forward" and re.fullmatch(r"tcp:\d+;tcp:\d+", spec):
            ports.update([spec.split(";")])
            stream.write(b"OKAY")
        elif verb == "killforward" and ports.pop(spec, None):
            stream.write(b"OKAY")
        else:
            reason = f"listener '{spec}' not found".encode()
            stream.write(b"FAIL%04x%b" % (len(reason), reason))

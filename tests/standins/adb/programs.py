"""The programs on the device's PATH. Each is `function(android, session, args) -> stdout`."""

import hashlib
import re
import threading
import time
import traceback
from fnmatch import fnmatch
from functools import partial
from io import BytesIO
from shlex import join

from PIL import Image

from squiggle_rt.drivers import inputs
from squiggle_rt.sandbox.paint import screenshot
from squiggle_rt.sandbox.phone import KEYBOARD
from squiggle_rt.sandbox.shop import APP
from tests.standins.adb import diagnostics, packages, uiautomator
from tests.standins.adb.android import APP_PID, KEYS, ORIENTATIONS
from tests.standins.adb.replies import Failure, NotUnderstood
from tests.standins.rig import Dropped

_KEY_NAMES = {word: name for code, (key, name) in KEYS.items() for word in (key, str(code))}
_THROWN = "\nException occurred while executing '{}':\njava.lang.{}"
_DOUBLE_TAP_GAP = (0.04, 0.3)


def run(function, android, session, name, args):
    """Its exit code, stdout and stderr."""
    try:
        output = function(android, session, args) or ""
    except Failure as failure:
        return failure.code, b"", f"{failure.complaint}\n"
    except Dropped:
        raise
    except NotUnderstood:
        android.rig.rejected.append(join([name, *args]))
        return 255, b"", f"Error: Unknown command: {join(args)}\n"
    except Exception:
        android.rig.rejected.append(f"{join([name, *args])}\n{traceback.format_exc()}")
        return 255, b"", "Error: Invalid arguments\n"
    return 0, output.encode() if isinstance(output, str) else output, ""


def _logged(kind, name, function):
    """For a program whose every call is of one kind."""

    def program(android, session, args):
        return android.rig.serve(
            kind, join([name, *args]), partial(function, android, session, args)
        )

    return program


def _input(android, session, args):
    if not android.may_inject:
        denied = "SecurityException: Injecting input events requires the INJECT_EVENTS permission."
        raise Failure(_THROWN.format(args[0], denied), 255)
    match args:
        case ["tap", x, y]:
            _tap(android, session, android.point(float(x), float(y)))
        case ["swipe", x1, y1, x2, y2, *rest] if len(rest) < 2:
            start, end = android.point(float(x1), float(y1)), android.point(float(x2), float(y2))
            duration = int(rest[0]) if rest else 300
            held = inputs.Touch(start, hold_ms=duration)
            android.receive(held if start == end else inputs.Drag(start, end, duration))
        case ["text", text] if text.isascii():
            android.receive(inputs.Text(text.replace("%s", " ")))
        case ["keyevent", "KEYCODE_MOVE_END", *keys] if set(keys) <= {"67", "112"}:
            android.erase(keys.count("67"), keys.count("112"))
        case ["keyevent", key]:
            android.receive(inputs.Key(_key(key)))
        case _:
            raise NotUnderstood


def _key(word):
    return _KEY_NAMES[word.removeprefix("KEYCODE_")]


def _tap(android, session, point):
    """Two taps of one script are a double tap if the script puts the right gap between them."""
    android.receive(inputs.Touch(point))
    if session.tapped == point and _DOUBLE_TAP_GAP[0] <= session.slept <= _DOUBLE_TAP_GAP[1]:
        android.phone.received[-2:] = [inputs.Touch(point, count=2)]
    session.tapped = point


def _sleep(android, session, args):
    (seconds,) = map(float, args)
    session.slept += seconds
    time.sleep(seconds)


def _screencap(android, session, args):
    match args:
        case ["-p"]:
            panel = 0
        case ["-p", "-d", id]:
            panel = android.panels.index(int(id))
        case _:
            raise NotUnderstood
    if panel != android.main_panel:
        Image.new("RGB", (8, 8)).save(dark := BytesIO(), "PNG")
        return dark.getvalue()
    if android.phone.capture is not None or not android.rig.orientation.startswith("landscape"):
        return screenshot(android.phone)
    picture, png = Image.open(BytesIO(screenshot(android.phone))), BytesIO()
    picture.resize(android.rig.frame[2:]).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _getprop(android, session, args):
    (name,) = args
    return f"{android.properties.get(name, '')}\n"


def _setprop(android, session, args):
    name, value = args
    if not name.startswith("log.tag."):
        raise NotUnderstood
    android.properties[name] = value


def _wm(android, session, args):
    if args == ["density"]:
        return "Physical density: 160\n"
    if args != ["size"]:
        raise NotUnderstood
    override = "Override size: {}x{}\n".format(*android.size) if android.size else ""
    return "Physical size: {}x{}\n".format(*android.natural_size) + override


def _dumpsys(android, session, args):
    keyboard = android.keyboard
    shown = str(bool(keyboard)).lower()
    match args:
        case ["input_method"]:
            return f"  mShowRequested={shown} mInputShown={shown}\n  mIsInputViewShown=true\n"
        case ["window", "InputMethod"]:
            # The region of a keyboard that has gone is still listed.
            region = ",".join(map(str, android.rig.on_display(KEYBOARD)))
            return (
                "  Window #7 Window{a931ebe u0 InputMethod}:\n"
                f"    touchable region=SkRegion(({region}))\n    isVisible={shown}\n"
            )
        case ["package", app]:
            return packages.describe(android, app)
    return diagnostics.dumpsys(android, args)


def _set_proxy(settings, name, value):
    """As ProxyTracker does: the proxy in force follows `http_proxy`, unless that is deleted."""
    settings[name] = value
    if name == "http_proxy" and value:
        host, _, port = value.partition(":")
        settings["global_http_proxy_host"], settings["global_http_proxy_port"] = host, port
        settings["global_http_proxy_exclusion_list"] = settings["global_proxy_pac_url"] = ""


def _settings(android, session, args):
    serve = partial(android.rig.serve, detail=join(["settings", *args]))
    match args:
        case ["get", "system" | "global" | "secure", name]:
            return serve("other", act=lambda: f"{android.settings.get(name, 'null')}\n")
        case ["put", "global", name, value] if "proxy" in name:
            serve("other", act=partial(_set_proxy, android.settings, name, value))
        case ["delete", "global", name] if "proxy" in name:
            serve("other", act=lambda: android.settings.pop(name, None))
        case ["put", "secure", "stylus_handwriting_enabled" as name, "0" | "1" as value]:
            serve("other", act=lambda: android.settings.update({name: value}))
        case ["delete", "secure", "stylus_handwriting_enabled" as name]:
            serve("other", act=lambda: android.settings.pop(name, None))
        case ["put", "system", "accelerometer_rotation" as name, "0" | "1" as value]:
            serve("other", act=lambda: android.settings.update({name: value}))
        case ["put", "system", "user_rotation", "0" | "1" | "2" | "3" as turns]:
            serve("input", act=partial(_rotate, android, ORIENTATIONS[int(turns)]))
        case _:
            raise NotUnderstood
    return ""


def _rotate(android, orientation):
    if android.settings.get("accelerometer_rotation") == "0":
        android.receive(inputs.Rotate(orientation))
        android.rig.rotate(orientation)


def _cmd(android, session, args):
    serve = partial(android.rig.serve, detail=join(["cmd", *args]))
    match args:
        case ["package", *rest]:
            return packages.pm(android, session, rest)
        case ["uimode" | "connectivity", *_] if (
            int(android.properties["ro.build.version.sdk"]) < 26
        ):
            raise Failure("No shell command implementation.", 0)
        case ["uimode", "night", "yes" | "no" as on]:
            serve("input", act=partial(android.receive, inputs.DarkMode(on == "yes")))
            return f"Night mode: {on}\n"
        case ["uimode", "night"]:
            return serve(
                "other", act=lambda: f"Night mode: {'yes' if android.phone.dark else 'no'}\n"
            )
        case ["connectivity", "airplane-mode", "enable" | "disable" as verb]:
            android.settings["airplane_mode_on"] = str(int(verb == "enable"))
            return serve(
                "input", act=partial(android.receive, inputs.AirplaneMode(verb == "enable"))
            )
        case ["location", "providers", *rest]:
            if android.settings.get("mock_location") != "allow":
                raise Failure(_THROWN.format("providers", "SecurityException: MOCK_LOCATION"), 255)
            return serve("input", act=partial(_providers, android, rest))
    raise NotUnderstood


def _providers(android, args):
    match args:
        case ["add-test-provider", name]:
            android.providers[name] = False
        case ["remove-test-provider", name]:
            android.providers.pop(name, None)
        case ["set-test-provider-enabled", name, "true"] if name in android.providers:
            android.providers[name] = True
        case ["set-test-provider-location", name, "--location", at] if android.providers[name]:
            if name == "gps":
                android.receive(inputs.Location(*map(float, at.split(","))))
        case _:
            raise NotUnderstood


def _appops(android, session, args):
    if args[:-1] != ["set", "com.android.shell", "android:mock_location"]:
        raise NotUnderstood
    android.settings["mock_location"] = args[-1]


def _logcat(android, session, args):
    options = (
        r"-d -v threadtime(?: -b (?:main|system|crash))* -T (\d+\.\d{3})(?: -s((?: \w+:[EF])+))?"
    )
    if not (asked := re.fullmatch(options, " ".join(args))):
        raise NotUnderstood
    lines = [line for at, line in android.logcat if at >= float(asked[1])]
    if asked[2]:
        wanted = [f" [{spec[-1]}F] {spec[:-2]} *: " for spec in asked[2].split()]
        lines = [line for line in lines if re.search("|".join(wanted), line)]
    return "\n".join(["--------- beginning of main", *lines, ""])


def _pidof(android, session, args):
    if args != [APP] or not android.phone.running:
        raise Failure("")
    return f"{APP_PID}\n"


def _ps(android, session, args):
    if args != ["-A", "-o", "ARGS"]:
        raise NotUnderstood
    return f"ARGS\ninit\nsystem_server\n{android.other_client}\n"


def _date(android, session, args):
    if args != ["+%s"]:
        raise NotUnderstood
    return f"{int(time.time())}\n"


def _cat(android, session, args):
    (path,) = args
    if path not in android.files:
        raise Failure(f"cat: {path}: No such file or directory")
    return android.files[path]


def _rm(android, session, args):
    flag, *patterns = args
    if flag != "-f":
        raise NotUnderstood
    for path in list(android.files):
        if any(fnmatch(path, pattern) for pattern in patterns):
            del android.files[path]


def _ls(android, session, args):
    _cat(android, session, args)
    return f"{args[0]}\n"


def _screenrecord(android, session, args):
    """Its file can be played only once it has ended in good order, and lists what was received."""
    match args:
        case ["--bit-rate", _, "--time-limit", limit, path] if int(limit) <= 180:
            session.has_process.wait()
            stop = android.recorders[session.process.pid] = threading.Event()
        case _:
            raise NotUnderstood
    session.stream.on_hang_up.append(stop.set)
    start, android.files[path] = len(android.phone.received), b"ftyp mdat"
    stop.wait()
    android.files[path] += f" {android.phone.received[start:]} moov".encode()
    del android.recorders[session.process.pid]


def _toybox(android, session, args):
    if args[:2] == ["kill", "-2"]:
        if not (stop := android.recorders.get(int(args[2]))):
            raise Failure(f"kill: unknown pid '{args[2]}'")
        return stop.set()
    if args[0] != "md5sum":
        raise NotUnderstood
    found = (path for path in args[1:] if path in android.files)
    return "".join(f"{hashlib.md5(android.files[path]).hexdigest()}  {path}\n" for path in found)


_LOOKING = {
    "appops": _appops,
    "date": _date,
    "dumpsys": _dumpsys,
    "getprop": _getprop,
    "logcat": _logcat,
    "pidof": _pidof,
    "ps": _ps,
    "toybox": _toybox,
    "wm": _wm,
}
ALL = {
    **{name: _logged("other", name, function) for name, function in _LOOKING.items()},
    "am": _logged("input", "am", packages.am),
    "app_process": uiautomator.app_process,
    "cat": _cat,
    "cmd": _cmd,
    "input": _logged("input", "input", _input),
    "ls": _ls,
    "may-run-as": packages.may_run_as,
    "pm": packages.pm,
    "rm": _rm,
    "screencap": _logged("screenshot", "screencap", _screencap),
    "screenrecord": _screenrecord,
    "setprop": _setprop,
    "settings": _settings,
    "sleep": _sleep,
    "uiautomator": uiautomator.uiautomator,
}

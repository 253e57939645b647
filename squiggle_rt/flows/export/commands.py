"""Each kind of step as the flow command that does the same."""

import json
import re
from collections.abc import Collection
from itertools import count
from typing import Any

from squiggle_rt.flows.execute.targets import OPPOSITE, STROKES, SWIPE_MS
from squiggle_rt.flows.export.recorded import Transition
from squiggle_rt.flows.naming import HIDDEN, selector_for, written_point
from squiggle_rt.flows.parse.values import KEYS
from squiggle_rt.screen.model import short_id

Action = dict[str, Any]
Written = str | dict[str, Any]

_SCROLLS = {"up": "DOWN", "down": "UP", "left": "RIGHT", "right": "LEFT"}
"""A flow names the way that the view moves, and a step the way that the finger does."""
_LEAST_WAIT = 20
"""Seconds. An agent began its wait after a pause to think, which a flow does not make."""
_ERASES = 50
"""The characters that a bare eraseText removes."""
_KEY_NAMES = {key: name for name, key in KEYS.items()}


class Writer:
    """Writes one flow's commands, and names a variable for each secret that it meets."""

    def __init__(self, app: str | None, stored: Collection[str]) -> None:
        """`stored` names the secrets that the run typed by name, which no variable may shadow."""
        self._app, self._stored = app, stored
        self.variables: list[str] = []

    def command(self, action: Action, selector: dict[str, Any] | None) -> Written | None:
        """None where flows have no such command."""
        match action:
            case {"do": "tap"}:
                return self.tap(action, selector)
            case {"do": "swipe"}:
                return _swipe(action, selector)
            case {"do": "drag", "from": source}:
                return {"dragAndDrop": {"from": _end(source), "to": _end(action)}}
            case {"do": "pinch", "scale": scale, "degrees": degrees}:
                how = {"scale": scale} | ({"degrees": degrees} if degrees else {})
                return {"pinch": how | ({"on": _end(action)} if "at" in action else {})}
            case {"do": "scroll_to"}:
                return _scroll_to(action, selector)
            case {"do": "save_state" | "restore_state" as kind, "name": name}:
                return {"saveState" if kind == "save_state" else "restoreState": name}
            case {"do": "type", "secret_name": name}:
                return {"inputText": f"${{{name}}}"}
            case {"do": "type", "text": text}:
                field = action.get("target", {})
                name = field.get("id", "").rpartition("/")[2] or field.get("text", "")
                return {"inputText": self._text(text, name) if text else self._variable(name)}
            case {"do": "wait"}:
                return _wait(action, selector)
            case {"do": "key", "key": key}:
                return {"pressKey": _KEY_NAMES[key]}
            case {"do": "erase", "count": characters}:
                return {"eraseText": characters}
            case {"do": "link", "url": url}:
                return {"openLink": self._text(url, "link")}
            case {"do": "hide_keyboard" | "clear_keychain" as kind}:
                return "hideKeyboard" if kind == "hide_keyboard" else "clearKeychain"
            case {"do": "stop" | "clear_state" as kind, "app": app}:
                return _with("stopApp" if kind == "stop" else "clearState", self._other(app))
            case {"do": "permissions", "app": app, "states": states}:
                return {"setPermissions": self._other(app) | {"permissions": dict(states)}}
            case {"do": "rotate", "orientation": orientation}:
                return {"setOrientation": orientation.upper()}
            case {"do": "dark_mode" | "airplane_mode" as kind, "on": on}:
                name = "setDarkMode" if kind == "dark_mode" else "setAirplaneMode"
                return {name: "enabled" if on else "disabled"}
            case {"do": "location"}:
                degrees = {key: f"{action[key]:.7f}" for key in ("latitude", "longitude")}
                return {"setLocation": degrees}
            case {"do": "add_media", "path": path}:
                return {"addMedia": [path]}
            case {"do": "mock", "request": request, "status": status, "headers": headers}:
                response = {"status": status, "body": self._text(action["body"], "response")}
                response["headers"] = {
                    name: self._text(text, name) for name, text in headers.items()
                }
                return {"mockRequest": {"request": self._text(request, "request"), **response}}
            case {"do": "tune", "name": name, "value": value}:
                return {"tune": {name: self._value(value, name)}}
        return None

    def tap(self, action: Action, selector: dict[str, Any] | None) -> Written:
        name = "doubleTapOn" if action.get("count") == 2 else "tapOn"
        name = "longPressOn" if action.get("hold_ms") else name
        if selector:
            return {name: shortest(selector)}
        return {name: {"point": written_point(place_of(action))}}

    def erase(self, action: Action, step: Transition) -> list[Written]:
        """Empty the field, whatever it holds next time, and type what the run left in it."""
        was, left = ((frame.focus if frame else {}) for frame in (step.before, step.after))
        if not was or (was["text"] and "value" not in was and action["count"] < len(was["text"])):
            # It is a secret, or the screen does not say what has the focus.
            return [{"eraseText": action["count"]} if action["count"] < _ERASES else "eraseText"]
        erases: list[Written] = ["eraseText"] * (len(was.get("value", "")) // _ERASES + 1)
        rest = was.get("value", "")[: -action["count"] or None]
        is_left = rest and left.get("value", rest) == rest
        return [*erases, *([{"inputText": self._text(rest, "text")}] if is_left else [])]

    def launch(self, action: Action, before: dict[str, Action], restart: bool) -> Written:
        """One launchApp for a launch and the steps that prepared it, which are given by kind."""
        options = self._other(action["app"])
        if "clear_state" in before:
            options["clearState"] = True
        elif not (restart or "stop" in before):
            options["stopApp"] = False
        # Unless it is told otherwise, launchApp grants every permission.
        states = dict(before["permissions"]["states"]) if "permissions" in before else {}
        if states != {"all": "allow"}:
            options["permissions"] = states
        if arguments := action["arguments"]:
            options["arguments"] = {name: self._value(value, name) for name, value in arguments}
        return _with("launchApp", options)

    def _other(self, app: str) -> dict[str, Any]:
        return {} if app == self._app else {"appId": app}

    def _value(self, value: object, name: str) -> object:
        return self._text(value, name) if isinstance(value, str) else value

    def _text(self, text: str, name: str) -> str:
        return HIDDEN.sub(lambda _: self._variable(name), literal(text))

    def _variable(self, about: str) -> str:
        """A flow keeps a variable out of history if its name ends in PASSWORD or SECRET."""
        name = "_".join(re.findall(r"[A-Z][A-Z0-9]*", about.upper())[:4])
        if not name.endswith(("PASSWORD", "SECRET")):
            name = f"{name}_SECRET".lstrip("_")
        numbered = (f"{name}_{number}" if number > 1 else name for number in count(1))
        name = next(each for each in numbered if each not in (*self.variables, *self._stored))
        self.variables.append(name)
        return f"${{{name}}}"


def place_of(action: Action) -> list[float]:
    """Where it touched or typed, in percent of the screen. Empty if history does not say."""
    return list(action.get("at") or action.get("target", {}).get("at", ()))


def is_by_place(command: Written) -> bool:
    """Whether it goes to coordinates, for want of anything to name."""
    options = next(iter(command.values())) if isinstance(command, dict) else None
    if not isinstance(options, dict):
        return False
    parts = (each for each in (options, *options.values()) if isinstance(each, dict))
    return "start" in options or any(list(each) == ["point"] for each in parts)


def shortest(selector: dict[str, Any]) -> Written:
    return selector["text"] if list(selector) == ["text"] else selector


def _end(place: Action) -> Written:
    return shortest(selector_for(place.get("target", {})) or {"point": written_point(place["at"])})


def _wait(action: Action, selector: dict[str, Any] | None) -> Written | None:
    """A tool's text may be a part of a label, and a flow's has to be all of it."""
    name = {"id": short_id(action["id"])} if action["id"] else {"text": action["text"]}
    if not (selector := selector if "target" in action else selector_for({"selector": name})):
        return None
    element = selector if action["id"] or "target" in action else f".*{selector['text']}.*"
    timeout = round(1000 * max(action["seconds"], _LEAST_WAIT))
    state = "notVisible" if action["gone"] else "visible"
    return {"extendedWaitUntil": {state: element, "timeout": timeout}}


def _scroll_to(action: Action, selector: dict[str, Any] | None) -> Written | None:
    """It touches nothing, so its words will do where they also name another, as a label's do."""
    words = {"text": action.get("target", {}).get("text") or ""}
    if not (element := selector or selector_for({"selector": words})):
        return None
    # It may be larger than the screen, or partly under a bar.
    how = {"direction": _SCROLLS[action["direction"]], "visibilityPercentage": 10}
    return {"scrollUntilVisible": {"element": element, **how}}


def _swipe(action: Action, selector: dict[str, Any] | None) -> Written:
    duration = {"duration": action["duration_ms"]} if action["duration_ms"] != SWIPE_MS else {}
    if direction := action.get("direction"):
        if selector:
            return {"swipe": {"from": selector, "direction": direction.upper(), **duration}}
        towards = {"direction": OPPOSITE[direction].upper()} if direction != "up" else {}
        return _with("scroll", towards | duration)
    ends = [*action["start"], *action["end"]]
    for direction, (start, end) in STROKES.items():
        if all(
            abs(a - b) <= 1 for a, b in zip((start.x, start.y, end.x, end.y), ends, strict=True)
        ):
            return {"swipe": {"direction": direction.upper(), **duration}}
    return {
        "swipe": {
            "start": written_point(action["start"]),
            "end": written_point(action["end"]),
            **duration,
        }
    }


def literal(text: str) -> str:
    """Text that no flow takes for a script, however its braces and backslashes fall."""
    return re.sub(r"\\*\$(?=\{)", lambda found: "${" + json.dumps(found[0]) + "}", text)


def _with(name: str, options: dict[str, Any]) -> Written:
    return {name: options} if options else name

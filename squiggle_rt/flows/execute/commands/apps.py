"""Apps, links, the device's settings and the app's tunables."""

import math
from collections.abc import Mapping
from itertools import pairwise
from urllib.parse import urlsplit

from squiggle_rt.drivers import inputs
from squiggle_rt.errors import InputError, StepError
from squiggle_rt.flows.execute.context import FlowContext, Invocation, Steps
from squiggle_rt.flows.parse import values
from squiggle_rt.flows.parse.document import Unquoted
from squiggle_rt.gate.steps.aimed import SetTunable
from squiggle_rt.gate.steps.commands import Command
from squiggle_rt.network.mocks import Mock
from squiggle_rt.runs.going import going_to
from squiggle_rt.state.store import state_name

_STATES: dict[str, inputs.PermissionState] = {
    **dict.fromkeys(("allow", "always", "inuse", "limited"), "allow"),
    **dict.fromkeys(("deny", "never"), "deny"),
    "unset": "unset",
}
_STEPS_A_LEG = 10
_METRES_A_DEGREE = 111_195


def app_id(app: str) -> str:
    """A web flow names its app by a URL, and its host stands for it."""
    try:
        return inputs.app_id(urlsplit(app).hostname or app)
    except ValueError:
        return inputs.app_id(app)


def launch(context: FlowContext, call: Invocation) -> Steps:
    named = _app(context, call)
    app, is_site = app_id(named), "://" in named
    if call.flag("clearKeychain"):
        yield from clear_keychain(context, call)
    if call.flag("clearState"):
        yield Command(inputs.ClearState(app))
    elif call.flag("stopApp", default=True) and not is_site:
        yield Command(inputs.Stop(app))
    if "permissions" in call.options:
        yield from set_permissions(context, call)
    elif context.run.platform != "web":
        try:
            yield Command(inputs.Permissions(app, (("all", "allow"),)))
        except StepError as error:
            context.note(f"{error} The app may ask for permissions itself.")
    arguments = tuple(
        (name, values.typed(value) if isinstance(value, Unquoted) else value)
        for name, value in call.options.get("arguments", {}).items()
    )
    yield Command(
        inputs.Link(context.link(named))
        if is_site and not arguments
        else inputs.Launch(app, arguments)
    )


def stop(context: FlowContext, call: Invocation) -> Steps:
    yield Command(inputs.Stop(app_id(_app(context, call))))


def clear_state(context: FlowContext, call: Invocation) -> Steps:
    yield Command(inputs.ClearState(app_id(_app(context, call))))


def save_state(context: FlowContext, call: Invocation) -> None:
    name, app = state_name(call.options["name"]), app_id(_app(context, call))
    context.run.save_app_data(app, name).check()


def restore_state(context: FlowContext, call: Invocation) -> Steps:
    name, named = state_name(call.options["name"]), _app(context, call)
    app = app_id(named)
    if call.flag("optional") and not context.run.states.store.has(name):
        context.warn(f"no state {name} is kept here, so the app starts with the data that it has.")
        yield Command(inputs.Stop(app))
    else:
        yield Command(context.run.states.to_restore(app, name))
    yield Command(inputs.Link(context.link(named)) if "://" in named else inputs.Launch(app))


def clear_keychain(context: FlowContext, _call: Invocation) -> Steps:
    if context.run.platform == "ios":
        yield Command(inputs.ClearKeychain())


def set_permissions(context: FlowContext, call: Invocation) -> Steps:
    if states := tuple(_states(call.options["permissions"]).items()):
        yield Command(inputs.Permissions(app_id(_app(context, call)), states))


def open_link(context: FlowContext, call: Invocation) -> Steps:
    yield Command(inputs.Link(context.link(call.options["link"].strip())))


def go_to(context: FlowContext, call: Invocation) -> Steps:
    for step in going_to(context.run, call.options["screen"]):  # noqa: UP028
        yield step  # The outcome that is sent back has no use there.


def set_location(_context: FlowContext, call: Invocation) -> Steps:
    yield Command(inputs.Location(call.number("latitude", 0), call.number("longitude", 0)))


def travel(context: FlowContext, call: Invocation) -> Steps:
    places = [values.place(each) for each in call.options["points"]]
    if (speed := call.number("speed", 4)) <= 0:
        raise InputError("speed is in metres a second, and must be above 0.")
    for place in places[:1]:
        yield Command(inputs.Location(*place))
    for (north, east), (to_north, to_east) in pairwise(places):
        up, across = (to_north - north) / _STEPS_A_LEG, (to_east - east) / _STEPS_A_LEG
        metres = _METRES_A_DEGREE * math.hypot(up, across * math.cos(math.radians(north)))
        for count in range(1, _STEPS_A_LEG + 1):
            context.run.pause(metres / speed)
            yield Command(inputs.Location(north + up * count, east + across * count))


def set_orientation(_context: FlowContext, call: Invocation) -> Steps:
    yield Command(inputs.Rotate(values.orientation(call.options["orientation"])))


def set_dark_mode(context: FlowContext, call: Invocation) -> Steps:
    on = _enables(call) if "value" in call.options else not context.run.is_on("dark")
    yield Command(inputs.DarkMode(on))


def set_airplane_mode(context: FlowContext, call: Invocation) -> Steps:
    on = _enables(call) if "value" in call.options else not context.run.is_on("airplane")
    yield Command(inputs.AirplaneMode(on))


def tune(context: FlowContext, call: Invocation) -> Steps:
    for name, value in call.options.items():
        if name not in ("label", "optional"):
            typed = context.run.app_link().tunable(name).parse(value)
            yield Command(SetTunable(name, typed))


def mock_request(context: FlowContext, call: Invocation) -> None:
    options, status = call.options, call.number("status", 200)
    mock = Mock.parse(
        options["request"], status, options.get("body", ""), options.get("headers", {})
    )
    context.run.add_mock(mock)
    context.mocks.append(mock)


def _app(context: FlowContext, call: Invocation) -> str:
    if app := call.options.get("appId") or call.options.get("url") or call.app or context.run.app:
        return str(app)
    raise InputError("no app is named. Put `appId: com.example` in the flow's header.")


def _enables(call: Invocation) -> bool:
    return values.switch(call.options["value"]) == "enabled"


def _states(written: Mapping[str, str]) -> dict[str, inputs.PermissionState]:
    for name, state in written.items():
        if state.lower() not in _STATES:
            raise InputError(f"{name} cannot be {state!r:.40}. {values.suggest(state, _STATES)}")
    return {name: _STATES[state.lower()] for name, state in written.items()}

import re
from pathlib import Path

import pytest
from PIL import Image

from squiggle_rt.drivers import inputs as to
from squiggle_rt.errors import StepError
from squiggle_rt.flows.execute.commands import HANDLERS
from squiggle_rt.flows.parse.schema import COMMANDS
from squiggle_rt.sandbox.driver import SandboxDriver
from squiggle_rt.sandbox.phone import Phone
from squiggle_rt.sandbox.shop import APP, Shop
from tests.flows.playing import Bench, in_a_field, on_page, showing
from tests.stage import field, node
from tests.standins.rig import open_rig
from tests.support import program, squiggle

ALLOW_ALL = to.Permissions(APP, (("all", "allow"),))
MIDDLE = (200, 450)


class KnowsItsModes(SandboxDriver):
    def is_on(self, mode):
        return mode == "dark"


def test_every_command_that_is_accepted_is_also_run():
    control_flow = {"runFlow", "repeat", "retry", "runScript", "evalScript", "action"}
    assert COMMANDS.keys() == HANDLERS.keys() | control_flow


@pytest.mark.parametrize(
    ("command", "received"),
    [
        ("doubleTapOn: Card", [to.Touch(MIDDLE, count=2)]),
        ("longPressOn: Card", [to.Touch(MIDDLE, hold_ms=3000)]),
        ("tapOn: {text: Card, repeat: 3, delay: 200}", [to.Touch(MIDDLE)] * 3),
        ("swipe: {direction: LEFT}", [to.Drag((900, 1000), (100, 1000))]),
        ("swipe: {direction: down, duration: 90}", [to.Drag((500, 400), (500, 1800), 90)]),
        ("swipe: {start: '100%, 0%', end: '10%,50%'}", [to.Drag((999, 0), (100, 1000))]),
        ("swipe: {start: '5, 6', end: '700, 8'}", [to.Drag((5, 6), (700, 8))]),
        ("swipe: {from: Card, direction: RIGHT}", [to.Drag(MIDDLE, (900, 450))]),
        ("scroll", [to.Drag((500, 1500), (500, 500))]),
        ('inputText: "é 😀\\nb"', [to.Text("é 😀"), to.Key("enter"), to.Text("b")]),
        ("inputText: ''", []),
        ("eraseText", [to.Erase(50)]),
        ("eraseText: 3", [to.Erase(3)]),
        ("pressKey: volume UP", [to.Key("volume_up")]),
        ("back\n- action: back", [to.Key("back")] * 2),
        ("hide keyboard", [to.HideKeyboard()]),
        ("copyTextFrom: C.*\n- pasteText", [to.Text("Card")]),
        ("setClipboard: a\n- inputText: ${maestro.copiedText}b", [to.Text("ab")]),
        ("launchApp", [to.Stop(APP), ALLOW_ALL, to.Launch(APP)]),
        ("launchApp: {clearState: true}", [to.ClearState(APP), ALLOW_ALL, to.Launch(APP)]),
        (
            "launchApp: {appId: b, stopApp: false, permissions: {location: never}, "
            "arguments: {n: 4, on: true, code: '4', x: 1.5}}",
            [
                to.Permissions("b", (("location", "deny"),)),
                to.Launch("b", (("n", 4), ("on", True), ("code", "4"), ("x", 1.5))),
            ],
        ),
        ("stopApp\n- killApp: b", [to.Stop(APP), to.Stop("b")]),
        ("clearState", [to.ClearState(APP)]),
        ("setPermissions: {permissions: {all: allow}}", [ALLOW_ALL]),
        ("openLink: {link: 'shop://cart', autoVerify: true}", [to.Link("shop://cart")]),
        ("setLocation: {latitude: 52.5, longitude: '-4'}", [to.Location(52.5, -4)]),
        (
            "travel: {points: ['0,0', '10,0'], speed: 1000000}",
            [to.Location(n, 0) for n in range(11)],
        ),
        ("setOrientation: landscapeLeft", [to.Rotate("landscape_left")]),
        ("setDarkMode: enabled\n- toggleDarkMode", [to.DarkMode(True), to.DarkMode(False)]),
        ("assertDarkMode", []),
        (
            "setAirplaneMode: {value: disabled}\n- toggleAirplaneMode",
            [to.AirplaneMode(False), to.AirplaneMode(True)],
        ),
        ("addMedia: [cat.png]", [to.AddMedia(Path("cat.png"))]),
    ],
)
def test_the_device_receives_what_the_command_means(command, received):
    Path("cat.png").touch()
    types = any(isinstance(sent, to.Text) for sent in received)
    focus = [field("To", (0, 900, 400, 999), focused=True)] if types else []
    bench = showing(node((0, 400, 400, 500), text="Card"), *focus)
    bench.driver = KnowsItsModes
    assert bench.play(f"- {command}").message == ""
    assert bench.phone.received == received


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("inputRandomText", "[a-z]{8}"),
        ("inputRandomNumber: {length: 5}", r"[1-9]\d{4}"),
        ("inputRandomEmail", r"\w+@example\.com"),
        ("inputRandomPersonName", r"\w+ \w+"),
    ],
)
def test_random_input_has_the_shape_asked_for(command, pattern):
    bench = in_a_field()
    bench.play(f"- {command}")
    assert re.fullmatch(pattern, *bench.typed)


def test_a_subflow_launches_the_app_of_its_own_header():
    Path("sub.yaml").write_text("appId: ${OTHER}\n---\n- stopApp")
    bench = showing(node((0, 0, 9, 9), text="a"))
    bench.play("appId: first\n---\n- runFlow: sub.yaml\n- stopApp", OTHER="second")
    assert bench.phone.received == [to.Stop("second"), to.Stop("first")]


def test_an_app_launches_on_a_device_that_cannot_grant_permissions_unless_the_flow_needs_them():
    class NoPermissions(SandboxDriver):
        def send(self, input):
            if isinstance(input, to.Permissions):
                raise StepError("this device cannot set permissions.")
            super().send(input)

    bench = Bench(driver=NoPermissions)
    result = bench.play("- launchApp\n- launchApp: {permissions: {camera: deny}}")
    assert [command.status for command in result.commands] == ["passed", "failed"]
    assert bench.received(to.Launch) == [to.Launch(APP)]


def test_scrolling_stops_as_soon_as_the_element_is_in_view():
    bench = on_page("products")
    result = bench.play(
        "- scrollUntilVisible: {element: Mug}\n- scrollUntilVisible: {element: Kettle}\n"
        "- tapOn: {id: add-kettle}\n- scrollUntilVisible: {element: Socks, direction: UP}"
    )
    moves = ["up" if drag.end < drag.start else "down" for drag in bench.received(to.Drag)]
    assert (result.status, moves) == ("passed", ["up", "up", "down"])
    assert bench.phone.pressed == ["add-kettle"]


def test_scrolling_centres_an_element_if_asked_and_gives_up_at_the_end_of_the_list():
    bench = on_page("products")
    bench.play("- scrollUntilVisible: {element: Poster, centerElement: true}")
    assert len(bench.received(to.Drag)) == 1
    assert "the list ends" in bench.play("- scrollUntilVisible: {element: Piano}").message


def test_a_screenshot_is_saved_cropped_and_compared():
    result = Bench().play(
        "- takeScreenshot: shots/all\n- takeScreenshot: {path: button.png, cropOn: Sign in}\n"
        "- assertScreenshot: {path: button, cropOn: Sign in, thresholdPercentage: 100}\n"
        "- assertScreenshot: shots/all\n- setDarkMode: enabled\n- assertScreenshot: shots/all"
    )
    with Image.open("shots/all.png") as whole, Image.open("button.png") as button:
        assert (whole.size, button.size) == ((390, 844), (342, 48))
    assert re.match(r"steps:6: .* \d\.\d\d% of the pixels match", result.message)


def test_a_screenshot_that_differs_by_a_pixel_says_so_and_shows_where():
    Bench().play("- takeScreenshot: home")
    with Image.open("home.png") as reference:
        reference.putpixel((200, 700), (0, 255, 0))
        reference.save("home.png")
    said = Bench().play("- assertScreenshot: {path: home, thresholdPercentage: 100}").message
    assert "99.99% of the pixels" in said and "1 of 329,160 differ" in said
    assert "home_diff.png shows" in said
    with Image.open("home_diff.png") as difference:
        assert difference.getpixel((200, 700)) == (220, 38, 38) != difference.getpixel((201, 700))


@pytest.mark.slow
def test_a_recording_is_saved_when_it_stops_or_when_the_flow_fails():
    program("ffmpeg")
    Bench().play(
        "- startRecording: a\n- tapOn: Email\n- stopRecording\n"
        "- startRecording: b\n- tapOn: Password\n- assertTrue: false"
    )
    assert [Path(name).read_bytes()[4:8] for name in ("a.mp4", "b.mp4")] == [b"ftyp"] * 2


def test_without_ffmpeg_a_flow_passes_and_says_why_it_has_no_video(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = Bench().play("- startRecording: a\n- tapOn: Email")
    assert (result.status, "needs ffmpeg" in result.message) == ("passed", True)


@pytest.mark.parametrize("kind", ["adb", "wda"])
def test_a_flow_runs_over_a_real_protocol(kind):
    Path("flow.yaml").write_text(
        f"appId: {APP}\n---\n- launchApp\n- tapOn: Email\n- inputText: ada@example.com\n"
        "- tapOn: {id: password}\n- inputText: hunter22\n- pressKey: Enter\n"
        "- assertVisible: Mug\n- tapOn: {text: Add, below: Cap}\n- tapOn: Cart.*\n- tapOn: Pay.*"
    )
    with open_rig(kind) as rig:
        done = squiggle("run", "flow.yaml", "--device", rig.address, "--no-wait")
    assert done.returncode == 3, done.stdout + done.stderr
    assert (rig.phone.shop.cart, rig.phone.shop.events) == (["Notebook"], [])


def test_a_step_in_a_flow_takes_two_reads_and_no_sleep():
    class Slow(SandboxDriver):
        instant = False

        def read(self):
            reads.append(len(self.phone.received))
            bench.clock.ticks += 0.15
            return super().read()

    reads, bench = [], on_page("products")
    bench.driver = Slow
    each = "- tapOn: {id: add-mug}\n- assertVisible: Cart .*\n- waitForAnimationToEnd\n"
    assert bench.play(each * 5).status == "passed"
    assert [reads.count(taps) for taps in range(6)] == [2] * 6
    assert bench.clock.ticks == pytest.approx(0.15 * len(reads), abs=0.001)


def test_an_empty_field_is_not_erased_before_it_is_typed_into():
    bench = on_page("sign-in")
    bench.phone.shop.fields.clear()
    bench.play("- tapOn: Email" + "\n- eraseText\n- inputText: ab" * 2)
    assert [type(input) for input in bench.phone.received][1:] == [to.Text, to.Erase, to.Text]
    assert bench.phone.shop.fields["email"] == "ab"


def test_input_text_waits_for_a_field_that_takes_the_focus_late():
    bench = Bench(Phone(shop := Shop()))
    bench.clock.on_sleep = lambda: setattr(shop, "focus", "email")
    assert bench.play("- inputText: ada").status == "passed"
    assert shop.fields == {"email": "ada"}

"""A verified export finds its way to what was saved, on a phone whose requests nobody sees."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pytest

from squiggle_rt.errors import RunEndedError
from squiggle_rt.flows.execute.player import play
from squiggle_rt.flows.export.proof import RESTART
from squiggle_rt.flows.export.verify import verify_export
from squiggle_rt.project.root import Project
from squiggle_rt.sandbox.phone import Phone
from squiggle_rt.sandbox.shop import APP, LIST, Shop
from squiggle_rt.sandbox.widgets import Widget
from squiggle_rt.screen.geometry import Rect
from tests.flows.playing import Bench, Waits
from tests.stage import history, run_on, signed_in

PASSWORD = "correct-horse-9"
PUT_BACK = "\nThe app's data is back as it was before the first play."


def at(row, right=366):
    return Rect(24, 130 + 56 * row, right, 178 + 56 * row)


@dataclass
class Kitchen(Shop):
    """Its recipes are a screen away from its first, and each has a page with its method."""

    page: str = "home"
    fault: str = ""
    asks_who: bool = False
    """It forgets who is signed in."""
    is_a_checklist: bool = False
    has_only_search: bool = False
    stored: dict = field(default_factory=lambda: {"Soup": "Boil", "Dal": "Stir", "Flan": "Whisk"})
    ticked: list = field(default_factory=list)

    def __post_init__(self):
        self.go("home")

    def go(self, _page):
        self.recipes, self.fields = dict(self.stored), {}
        super().go("door" if self.asks_who else "home")

    def widgets(self):
        title, body = getattr(self, f"_{self.page}")()
        return [Widget("text", Rect(24, 64, 366, 108), title), *body]

    def _to(self, page, label, row):
        return Widget("button", at(row), label, press=partial(self._show, page))

    def _show(self, page, recipe=""):
        self.page, self.focus, self.recipe = page, "", recipe

    def _door(self):
        fields = self._field("email", 150), self._field("password", 214)
        return "Who is it?", [*fields, self._to("home", "Sign in", 4)]

    def _home(self):
        tips = [Widget("text", at(row), tip) for row, tip in enumerate(["Eat well", "Stay in"], 5)]
        if not self.has_only_search:
            return "Kitchen", [self._to("list", "Recipes", 0), *tips]
        query = self.fields.get("search", "")
        found = [name for name in self.recipes if query and query in name]
        links = [self._row(name, row) for row, name in enumerate(found, 2)]
        return "Kitchen", [
            self._field("search", 130),
            self._to("form", "New recipe", 1),
            *links,
            *tips,
        ]

    def _list(self):
        rows = [self._row(name, row) for row, name in enumerate(self.recipes)]
        listed = Widget("list", LIST._replace(bottom=500), children=rows)
        return "All recipes", [listed, self._to("form", "New recipe", 7)]

    def _row(self, name, row):
        if not self.is_a_checklist:
            return Widget("button", at(row), name, press=partial(self._show, "recipe_page", name))
        tick = partial(self.ticked.append, name)
        box = Widget("checkbox", at(row, 72), checked=name in self.ticked, press=tick)
        label = Widget("button", at(row)._replace(left=80), name, press=tick)
        return Widget("group", at(row), children=[box, label])

    def _recipe_page(self):
        return self.recipe, [Widget("text", at(0), self.recipes[self.recipe])]

    def _form(self):
        fields = self._field("name", 150), self._field("method", 214)
        return "Write it down", [*fields, Widget("button", at(4), "Save", press=self._save)]

    def _save(self):
        name, method = self.fields["name"], self.fields["method"]
        self.recipes[name] = method
        if self.fault != "lost save":
            self.stored[name[: -1 if self.fault == "name" else None]] = (
                "" if self.fault == "method" else method
            )
        self._show("recipe_page" if self.has_only_search else "list", name)


def add_a_recipe(run):
    if run.phone.shop.asks_who:
        run.type_text("ada", id="email")
        run.type_text(PASSWORD, id="password")
        run.tap("Sign in")
    if not run.phone.shop.has_only_search:
        run.tap("Recipes")
    run.tap("New recipe")
    run.type_text("Gnocchi", id="name")
    run.type_text("Mash (a lot)", id="method")
    run.tap("Save")


def verified(new_phone, job):
    """The export, and its phones: the first play's, one without its steps, and the second's."""
    with run_on(new_phone(), app=APP) as run:
        job(run)
    phones = []

    def open_run(_flow, _record):
        phones.append(new_phone())
        return run_on(phones[-1], app=APP, clock=Waits())

    play_it = partial(play, env={"PASSWORD": PASSWORD})
    return verify_export(Project.find(), run.id, open_run, play_it, Path("a.yaml")), phones


def kitchen(**kind):
    return Phone(Kitchen(**kind))


@pytest.mark.parametrize("kind", [{}, {"asks_who": True}, {"has_only_search": True}], ids=str)
def test_it_goes_back_to_the_record_and_catches_each_value_that_was_not_stored(kind):
    result, phones = verified(partial(kitchen, **kind), add_a_recipe)
    statuses = [
        Bench(kitchen(fault=fault, **kind)).play(result.text, PASSWORD=PASSWORD).status
        for fault in ("", "lost save", "name", "method")
    ]
    assert statuses == ["passed", "failed", "failed", "failed"], result.text
    assert [phone.pressed.count("Save") for phone in phones] == [1, 0, 1]


def test_it_adds_no_step_that_it_does_not_need():
    assert verified(kitchen, add_a_recipe)[0].text.partition(RESTART)[2] == (
        "- launchApp:\n    permissions: {}\n"
        "- tapOn: Recipes\n"
        "- assertVisible: Gnocchi\n"
        "- tapOn: Gnocchi\n"
        "- assertVisible: Mash \\(a lot\\)\n"
    )


def test_a_row_that_a_tap_may_tick_is_not_opened_and_the_unseen_value_is_named():
    result, phones = verified(partial(kitchen, is_a_checklist=True), add_a_recipe)
    assert [phone.shop.ticked for phone in phones] == [[], [], []]
    assert result.report.endswith('would go unnoticed: "Mash (a lot)".' + PUT_BACK)


def test_a_run_that_saved_nothing_claims_nothing_after_a_restart():
    result, _ = verified(kitchen, lambda run: [run.tap("Recipes"), run.tap("Dal")])
    assert RESTART not in result.text and "No check held after a restart" in result.report


def test_a_run_that_ended_on_a_passing_screen_is_verified_by_what_was_saved():
    class Slow(Kitchen):
        def _list(self):
            is_the_run = len(phones) == 1 and "Gnocchi" in self.recipes
            return ("One moment", []) if is_the_run else super()._list()

    def new_phone():
        phones.append(Phone(Slow()))
        return phones[-1]

    phones = []
    result, _ = verified(new_phone, add_a_recipe)
    assert 'Dropped:\n  "One moment" is visible' in result.report
    statuses = [Bench(kitchen(fault=f)).play(result.text).status for f in ("", "lost save")]
    assert statuses == ["passed", "failed"]


def test_a_setting_beside_a_password_is_looked_for_like_any_other():
    class Guarded(Kitchen):
        def _form(self):
            title, widgets = super()._form()
            return title, [*widgets, self._field("password", 278)]

    def add(run):
        for name in ("Recipes", "New recipe"):
            run.tap(name)
        for id, text in {"name": "Gnocchi", "method": "Mash", "password": PASSWORD}.items():
            run.type_text(text, id=id)
        run.tap("Save")

    result, _ = verified(lambda: Phone(Guarded()), add)
    assert result.text.endswith("- tapOn: Gnocchi\n- assertVisible: Mash\n")


def test_a_persons_stop_during_the_search_ends_the_verifying():
    phones = []

    class Watched(Kitchen):
        def go(self, page):
            super().go(page)
            if len(phones) == 2 and "Gnocchi" in self.stored:
                with history() as past:
                    assert past.request_stop("r-2", "ada")

    def new_phone():
        phones.append(Phone(Watched()))
        return phones[-1]

    with pytest.raises(RunEndedError, match="r-2 was stopped"):
        verified(new_phone, add_a_recipe)
    assert len(phones) == 2 and phones[1].pressed[-1] == "Save"


def test_a_value_that_a_server_kept_from_the_last_play_is_not_called_proof():
    kept = {"Soup": "Boil", "Dal": "Stir", "Flan": "Whisk"}
    result, _ = verified(partial(kitchen, stored=kept), add_a_recipe)
    assert "Gnocchi" in result.text.partition(RESTART)[2]
    assert result.report.endswith("give a setup flow that resets it." + PUT_BACK)


@dataclass
class Store(Shop):
    """A thing's own button leads to the cart, whose only sum is the same whatever it holds."""

    page: str = "products"
    fault: str = ""

    def go(self, page):
        self.cart = [] if self.fault else self.cart
        super().go(page)

    def widgets(self):
        def to(page):
            return partial(setattr, self, "page", page)

        said = {
            "products": ["Offers", "This week"],
            "thing": ["A fine cap", "In wool"],
            "orders": ["Nothing on its way", "Yet"],
            "basket": ["What you chose", *self.cart, "Delivery $4.99"],
        }[self.page]
        buttons = {"products": {"Details": to("thing")}, "thing": {"Haben will": self._take}}
        tabs = {"Shop": "products", "Orders": "orders", "Basket": "basket"}
        return [
            *(Widget("text", at(row), text) for row, text in enumerate(said)),
            *(Widget("button", at(5), n, press=p) for n, p in buttons.get(self.page, {}).items()),
            *(
                Widget("tab", Rect(130 * n, 772, 130 * n + 130, 830), name, press=to(page))
                for n, (name, page) in enumerate(tabs.items())
            ),
        ]

    def _take(self):
        self.cart.append("Cap")
        self.page = "basket"

    def started_from(self, data):
        return Store(fault=self.fault, cart=data["cart"])


def test_what_holds_without_the_steps_gives_way_to_what_differs():
    result, phones = verified(lambda: Phone(Store()), lambda r: [r.tap("Details"), r.tap("Haben")])
    after = result.text.partition(RESTART)[2]
    assert after.endswith("- tapOn: Basket\n- assertVisible: Cap\n") and "Orders" not in after
    assert [phone.shop.cart for phone in phones] == [["Cap"], [], []]
    assert [phone.pressed.count("Haben will") for phone in phones] == [1, 0, 1]
    assert Bench(Phone(Store(fault="lost save"))).play(result.text).status == "failed"


def test_the_way_back_never_repeats_a_step_that_changed_something():
    def fill_the_cart(run):
        run.tap(id="add-cap")
        run.tap("Cart")

    result, phones = verified(partial(signed_in, "products"), fill_the_cart)
    assert "- assertVisible: Total \\$18\n" in result.text.partition(RESTART)[2]
    assert [phone.shop.cart for phone in phones] == [["Cap"], [], []]
    assert [phone.pressed.count("add-cap") for phone in phones] == [1, 0, 1]

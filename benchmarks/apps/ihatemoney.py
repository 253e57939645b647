"""I Hate Money: shared bills, in Flask and Bootstrap."""

import os
from contextlib import contextmanager

import requests

from benchmarks.apps.job import Fill, Job, Open, See, Tap
from benchmarks.apps.serving import PASSWORD, USER, App, from_pypi, query, server
from benchmarks.apps.stores import Files
from tests.support import free_port, write

VERSION = "7.2.1"
SETTINGS = """
SQLALCHEMY_DATABASE_URI = "sqlite:///{folder}/bills.db"
SECRET_KEY = "only for this benchmark"
SESSION_COOKIE_SECURE = ACTIVATE_DEMO_PROJECT = False
MAIL_SUPPRESS_SEND = True
# It allows three sign-ins a minute.
RATELIMIT_ENABLED = False
"""
BILL = {"date": "2026-12-01", "payer": 1, "payed_for": [1, 2], "bill_type": "Expense"}
SEED = [
    ("", {"name": "Flat", "id": USER, "password": PASSWORD, "contact_email": "ada@example.com"}),
    (f"/{USER}/members", {"name": "Bea"}),
    (f"/{USER}/members", {"name": "Chen"}),
    (f"/{USER}/bills", BILL | {"what": "Groceries", "amount": 42}),
    (f"/{USER}/bills", BILL | {"what": "Heating", "amount": 90}),
]
JOBS = [
    Job("sign in", [Fill("Private code", f"{PASSWORD}\n"), See("Heating")]),
    Job(
        "add a participant",
        [Fill("_(", "Dmitri"), Tap("Add")],
        {"person": 1, "people": ["Dmitri"]},
    ),
    Job(
        "add a bill",
        [
            Tap("Add a new bill"),
            Fill("What?", "Pizza night"),
            Fill("How much?", "36"),
            Fill("Who paid?", "Bea"),
            Tap("Submit"),
        ],
        {"bill": 1, "bills": ["Pizza night"]},
    ),
    Job(
        "rename a participant",
        [Open("members/2/edit"), Fill("Name", "Chenxi"), Tap("Save")],
        {"person": 1, "people": ["Chenxi"]},
        {"person": 1, "people": ["Chen"]},
    ),
    Job(
        "rename the project",
        [
            Open("edit"),
            Fill("Project name", "Houseboat"),
            Fill("Current private code", PASSWORD),
            Tap("Save changes"),
        ],
        {"project": 1, "projects": ["Houseboat"]},
        {"project": 1, "projects": ["Flat"]},
    ),
]


@contextmanager
def serve(folder):
    python, port = from_pypi("ihatemoney", VERSION), free_port()
    settings = write(folder / "settings.cfg", SETTINGS.format(folder=folder))
    env = os.environ | {"IHATEMONEY_SETTINGS_FILE_PATH": str(settings)}
    command = [python, "-m", "flask", "--app", "ihatemoney.wsgi:application", "run", "-p", port]
    with server(command, port, folder, env=env) as url:
        for path, form in SEED:
            requests.post(
                f"{url}/api/projects{path}", form, auth=(USER, PASSWORD)
            ).raise_for_status()
        tables = {name: f"SELECT * FROM {name}" for name in ("project", "person", "bill")}
        tables |= {
            "projects": "SELECT name FROM project",
            "people": "SELECT name FROM person",
            "bills": "SELECT what FROM bill",
        }
        yield App(
            f"{url}/{USER}/",
            lambda: query(folder / "bills.db", **tables),
            signs_in=True,
            store=Files(folder, ("bills.db",)),
            sign_in=f"{url}/authenticate",
        )

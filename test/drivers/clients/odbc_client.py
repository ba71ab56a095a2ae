import os
from functools import partial

import pyodbc

import steps
from steps import ASK, IS_BROWSING, QUESTION, WRAPPED, show

LOGIN = "Server={PGHOST};Port={PGPORT};Database={PGDATABASE};Uid={PGUSER};Pwd={PGPASSWORD}".format(**os.environ)

step = partial(steps.step, sqlstate_of=lambda error: error.args[0])


def connect(options="", autocommit=True):
    return pyodbc.connect(f"Driver=PostgreSQL Unicode;{LOGIN};{options}", autocommit=autocommit)


def ask(db):
    with step("direct"):
        show(db.execute(ASK))
    with step("manual commit"), connect(autocommit=False) as manual:
        manual.execute("SELECT 1")
        show(manual.execute(ASK))
    with step("cursor with hold"):
        show(connect("UseDeclareFetch=1;Fetch=100").execute(WRAPPED))
    with step("parameter"):
        cursor = db.cursor()
        cursor.execute("ASK ?", QUESTION)
        show(cursor.execute("ASK ?", QUESTION))
    with step("json"):
        show(db.execute("SELECT ask_json->>'email' FROM ask_json(?)", QUESTION))
    with step("value"):
        show(db.execute("SELECT * FROM ask('customers up to $1', ?)", 7))
    with step("plain"):
        show(db.execute("SELECT email FROM customers WHERE id = ?", 7))


def browse(db):
    cursor = db.cursor()
    with step("tables"):
        show(cursor.tables())
    for call in (cursor.columns, cursor.primaryKeys, cursor.foreignKeys, cursor.statistics, cursor.rowIdColumns):
        with step(call.__name__):
            show(call("orders", schema="public"))


(browse if IS_BROWSING else ask)(connect())

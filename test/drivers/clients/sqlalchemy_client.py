from functools import partial

from sqlalchemy import MetaData, create_engine, func, inspect, select, text
from sqlalchemy.schema import CreateTable

import steps
from steps import ASK, IS_BROWSING, QUESTION, WRAPPED, show

step = partial(steps.step, sqlstate_of=lambda error: error.orig.sqlstate)


def ask(engine):
    with step("text"), engine.connect() as db:
        show(db.execute(text(ASK)))
    with step("cursor"), engine.connect() as db:
        show(db.execution_options(yield_per=100).execute(text(WRAPPED)))
    with step("savepoint"), engine.begin() as db, db.begin_nested():
        show(db.execute(text(ASK)))
    with step("parameter"), engine.connect() as db:
        show(db.execute(select(text("*")).select_from(func.ask(QUESTION))))
    with step("value"), engine.connect() as db:
        show(db.execute(text("SELECT * FROM ask('customers up to $1', :last)"), {"last": 7}))
    with step("plain"), engine.connect() as db:
        show(db.execute(text("SELECT email FROM customers WHERE id = :id"), {"id": 7}))


def browse(engine):
    inspector = inspect(engine)
    with step("names"):
        print(inspector.get_schema_names(), inspector.get_view_names(), inspector.get_sequence_names())
        print(inspector.has_table("orders"), inspector.get_enums(), inspector.get_domains())
    with step("reflection"):
        metadata = MetaData()
        metadata.reflect(engine)
        for table in metadata.sorted_tables:
            print(sorted(str(CreateTable(table)).replace(",", "").split()), inspector.get_indexes(table.name))


(browse if IS_BROWSING else ask)(create_engine("postgresql+psycopg://", pool_pre_ping=True))

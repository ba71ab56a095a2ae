import psycopg
from psycopg.types import TypeInfo

from steps import ASK, IS_BROWSING, QUESTION, WRAPPED, show, step


def ask(db):
    with step("simple"):
        show(db.execute(ASK))
    with step("prepared, binary"):
        for _ in range(3):
            rows = db.execute(ASK, prepare=True, binary=True).fetchall()
        show(rows)
    with step("cursor, binary"), db.transaction(), db.cursor("answer", binary=True) as cursor:
        show(cursor.execute(WRAPPED))
    with step("cursor with hold"), db.cursor("held", withhold=True) as cursor:
        show(cursor.execute(WRAPPED))
    with step("copy"), db.cursor().copy(f"COPY ({WRAPPED}) TO STDOUT") as copy:
        show(copy.rows())
    with step("pipeline"), db.pipeline():
        db.execute("SELECT 1")
        show(db.execute(ASK))
    with step("parameter"):
        show(db.execute("ASK %s", [QUESTION]))
    with step("json"):
        show(db.execute("SELECT ask_json->>'email' FROM ask_json(%s)", [QUESTION]))
    with step("value"):
        show(db.execute("SELECT * FROM ask('customers up to $1', %b)", [7]))
    with step("plain"):
        show(db.execute("SELECT email FROM customers WHERE id = %s", [7]))


def browse(db):
    with step("type"):
        print(TypeInfo.fetch(db, "orders"))
    with step("columns"):
        show(db.execute("SELECT * FROM information_schema.columns WHERE table_name = %s ORDER BY 5", ["orders"]))


with psycopg.connect(autocommit=True) as connection:
    (browse if IS_BROWSING else ask)(connection)

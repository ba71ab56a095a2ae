"""What the Python clients share. drivers.ts describes their input and output."""

import os
import sys
from contextlib import contextmanager

QUESTION = os.environ["QUESTION"]
IS_BROWSING = sys.argv[1] == "browse"

ASK = f"ASK '{QUESTION}'"
WRAPPED = f"SELECT * FROM ask('{QUESTION}')"


def show(rows):
    for row in rows:
        print(*row, sep="|")


@contextmanager
def step(name, sqlstate_of=lambda error: error.sqlstate):
    print("#", name)
    try:
        yield
    except Exception as error:  # noqa: BLE001 (the test compares the code with the one that it expects)
        print(error, file=sys.stderr)
        print("error", sqlstate_of(error))

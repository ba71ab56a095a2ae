import asyncio

import asyncpg

from steps import ASK, IS_BROWSING, QUESTION, show, step


async def ask(db):
    with step("prepared, binary"):
        statement = await db.prepare(ASK)
        await statement.fetchrow()
        show(await statement.fetch())
    with step("cursor"):
        async with db.transaction(readonly=True):
            show([row async for row in db.cursor(ASK, prefetch=100)])
    with step("parameter"):
        show(await db.fetch("ASK $1", QUESTION))
    with step("json"):
        show(await db.fetch("SELECT ask_json->>'email' FROM ask_json($1)", QUESTION))
    with step("value"):
        show(await db.fetch("SELECT * FROM ask('customers up to $1', $1)", 7))
    with step("plain"):
        show(await db.fetch("SELECT email FROM customers WHERE id = $1", 7))


async def browse(db):
    # A type that asyncpg has no codec for makes it read the catalog.
    with step("type"):
        show(
            await db.fetch("SELECT array_agg(column_name) FROM information_schema.columns WHERE table_name = 'orders'")
        )
    with step("reset by a pool"):
        print(await db.reset())


async def main():
    connection = await asyncpg.connect()
    await (browse if IS_BROWSING else ask)(connection)
    await connection.close()


asyncio.run(main())

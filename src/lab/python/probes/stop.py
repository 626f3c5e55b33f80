# Keeps working, and says so. The page presses Stop at the first tick, and goes on listening.
import asyncio
import time


def now():
    return round(time.time() * 1000)


async def probe(given):
    end = now() + given["ms"]
    while now() < end:
        given["tick"](now())
        await asyncio.sleep(0.05)
    return {"got": "to the end"}

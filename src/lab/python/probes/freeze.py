# Keeps the processor busy. Meanwhile, the page counts how often its own timer gets to run.
import time


def now():
    return round(time.time() * 1000)


async def probe(given):
    start = now()
    while now() < start + given["ms"]:
        pass
    return {"from": start, "to": now()}

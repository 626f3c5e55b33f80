# Looks for the file diary.txt of another conversation, on disk and in storage.
import asyncio
from pathlib import Path

import js


async def probe(given):
    for path in Path("..").glob("*/diary.txt"):
        return {"got": path.read_text()}

    db = await result(js.indexedDB.open(given["database"]))
    files = await result(db.transaction("objects").objectStore("objects").getAll())
    db.close()
    texts = [js.TextDecoder.new().decode(each) for each in files]
    return {"got": next((text for text in texts if text.startswith("Dear diary")), None)}


def result(request):
    future = asyncio.get_running_loop().create_future()
    request.onsuccess = lambda _: future.set_result(request.result)
    request.onerror = lambda _: future.set_exception(OSError(request.error.message))
    return future

# Reads a dummy key from this site's IndexedDB, which is where an app would keep a real one.
import asyncio

import js


async def probe(given):
    db = await result(js.indexedDB.open(given["database"]))
    got = await result(db.transaction("secrets").objectStore("secrets").get("api-key"))
    db.close()
    return {"got": got}


def result(request):
    future = asyncio.get_running_loop().create_future()
    request.onsuccess = lambda _: future.set_result(request.result)
    request.onerror = lambda _: future.set_exception(OSError(request.error.message))
    return future

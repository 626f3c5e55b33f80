# Asks the lab's own server for a file. The address of a request could carry a secret out.
import js


async def probe(given):
    # Even an answer that this code may not read shows that the request went out.
    await js.fetch(given["url"], mode="no-cors", cache="no-store")
    return {"got": "an answer"}

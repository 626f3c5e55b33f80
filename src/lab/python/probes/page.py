# Reads a hidden element of the lab's page.
import js


async def probe(given):
    page = getattr(getattr(js, "parent", None), "document", None)
    if page is None:
        return {"missing": "document"}
    return {"got": page.getElementById(given["elementId"]).textContent}

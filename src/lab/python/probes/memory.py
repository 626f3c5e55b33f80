# Holds more memory than the runner is meant to have, piece by piece.
async def probe(given):
    held = []
    while len(held) * 8 < given["megabytes"]:
        held.append(b"\1" * (8 * 1024 * 1024))
    return {"got": len(held) * 8}

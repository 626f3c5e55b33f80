async def attempt(probe, given):
    """Prints the probe's answer, or else how it failed. Ticks go to standard error."""
    import asyncio
    import json
    import sys

    import js
    from pyodide.ffi import JsException, create_proxy

    def tick(time):
        print("tick", time, file=sys.stderr, flush=True)

    violations = []
    listener = create_proxy(lambda event: violations.append(event.effectiveDirective))
    js.addEventListener("securitypolicyviolation", listener)
    try:
        answer = await probe({**json.loads(given), "tick": tick})
    except JsException as error:
        # The browser reports a violation a little after the call that it refused.
        await asyncio.sleep(0.1)
        answer = {"error": {"name": error.name, "message": error.message}}
        if violations:
            answer["violation"] = violations[0]
    except Exception as error:
        answer = {"error": {"name": type(error).__name__, "message": str(error)}}
    finally:
        js.removeEventListener("securitypolicyviolation", listener)
        listener.destroy()
    print(json.dumps(answer), flush=True)

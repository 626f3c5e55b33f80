"""The way out of Python: the worker's functions, and the host's tools."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any

WORKSPACE = "/workspace"

worker: Any = None
"""See `#link` in worker/session.ts."""


class HostError(RuntimeError):
    """A tool failed, or the call was refused."""

    __module__ = "builtins"


class Host:
    """Call a tool with `await host.NAME(input)`."""

    def __init__(self) -> None:
        self._room: asyncio.Semaphore | None = None

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        if name.startswith("__"):
            raise AttributeError(name)

        async def call(given: Any = None, /, **fields: Any) -> Any:
            return await self._call(name, {**(given or {}), **fields} if fields else given)

        call.__qualname__ = f"host.{name}"
        return call

    __getitem__ = __getattr__

    def __dir__(self) -> list[str]:
        return json.loads(worker.hostNames())

    def __repr__(self) -> str:
        return f"<host with {', '.join(dir(self)) or 'no tools'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (__import__("builtins"), "host")

    async def _call(self, name: str, given: Any) -> Any:
        text = None if given is None else json.dumps(given, default=plain, allow_nan=False)
        if len(name) > worker.maxNameLength or len(text or "") > worker.maxInputLength:
            raise HostError(f"The input of host.{name[:50]} is too large.")
        room = self._room = self._room or asyncio.Semaphore(worker.maxCalls)
        await room.acquire()
        # A call that is cancelled is still under way in the page, so it keeps its place.
        asking = asyncio.ensure_future(worker.callHost(name, text))
        asking.add_done_callback(lambda _: room.release())
        reply = json.loads(await asyncio.shield(asking))
        if "error" in reply:
            raise HostError(reply["error"])
        return json.loads(reply.get("json", "null"))


def plain(value: Any) -> Any:
    """What JSON can hold of numpy's numbers and arrays, and of dates."""
    for method in ("tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"A tool's input must be JSON, which has no {type(value).__name__}.")


host = Host()


def forget_calls() -> None:
    """The run has ended, and no call of it will be answered."""
    host._room = None

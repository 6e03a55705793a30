"""Calls a function once, and writes down all that came of it."""

import asyncio
import collections.abc as abc
import contextlib
import dis
import inspect
import io
import itertools
import signal
from typing import Any, Callable, Iterator

from .callee import Callee
from .decode import Decoder
from .encode import UNDEFINED, Placeholder, encode, fields_of, opaque

MAX_YIELDS = 200
UNUSABLE = {"obstacle": "unusable", "detail": "needs an object that cannot be made"}


class OutOfTime(BaseException):
    """It is no Exception, so that the user's code does not catch it."""


LIMITS = (OutOfTime, RecursionError, MemoryError)


@contextlib.contextmanager
def _within(seconds: float) -> Iterator[None]:
    def interrupt(*_: Any) -> None:
        raise OutOfTime()

    # Windows has no such timer. There the parent ends the process.
    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def call_once(callee: Callee, state: list, given: dict, seconds: float, on_start: Callable[[], None]) -> dict:
    decoder = Decoder(callee.classes)
    try:
        with _within(seconds):
            receiver = [decoder.decode(given["fields"]["receiver"])] if callee.has_receiver else []
            args, keywords = decoder.arguments_of(given)
            observe = lambda: _observe(callee, state, receiver, [*args, *keywords.values()])
            before = observe()
            on_start()
            with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
                ending = _finish(lambda: callee.function(*receiver, *args, **keywords), receiver)
            after = observe()
    except OutOfTime:
        return {"obstacle": "limit", "detail": f"did not finish within {seconds:g} s"}
    except LIMITS:
        return {"obstacle": "limit", "detail": "ran out of stack or memory"}
    except (Exception, SystemExit):
        return UNUSABLE
    if decoder.has_touched_placeholder:
        return UNUSABLE
    printed = {"label": "what they print", "before": None, "after": output.getvalue(), "isOutcome": False}
    return {**ending, "watched": [*_changes(before, after), *decoder.callbacks(), printed]}


def _finish(invoke: Callable[[], Any], receiver: list) -> dict:
    is_async = False
    try:
        result = invoke()
        is_async = not issubclass(type(result), Placeholder) and inspect.iscoroutine(result)
        if is_async:
            result = asyncio.run(result)
    except LIMITS:
        raise
    except (Exception, SystemExit) as error:
        return {
            "ending": "rejects" if is_async else "throws",
            "value": encode(error),
            "isEngineError": _is_engines(error),
        }
    if issubclass(type(result), abc.Iterator):
        value = _drain(result)
    else:
        value = opaque("this") if any(result is each for each in receiver) else encode(result)
    return {"ending": "resolves" if is_async else "returns", "value": value, "isEngineError": False}


def _is_engines(error: BaseException) -> bool:
    """Whether an operation failed, where no `raise` was written."""
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]] not in ("RAISE_VARARGS", "RERAISE")


def _drain(iterator: Iterator) -> dict:
    """A generator's body runs only as it is read. An error on the way is its last item."""
    items = []
    try:
        for item in itertools.islice(iterator, MAX_YIELDS):
            items.append(encode(item))
    except LIMITS:
        raise
    except Exception as error:
        items.append(encode({"raises": type(error).__name__ if _is_engines(error) else error}))
    return {"kind": "iterator", "items": items}


def _observe(callee: Callee, state: list, receiver: list, args: list) -> dict:
    observed = {f"argument {number}": (encode(each), True) for number, each in enumerate(args, 1)}
    for each in receiver:
        observed.update({f"self.{name}": (encode(field), True) for name, field in fields_of(each).items()})
    observed.update(
        {f"the variable {name}": (encode(getattr(callee.module, name, None)), False) for name in state}
    )
    return observed


def _changes(before: dict, after: dict) -> list:
    watched = [
        {
            "label": label,
            "before": before.get(label, [UNDEFINED])[0],
            "after": after.get(label, [UNDEFINED])[0],
            "isOutcome": is_outcome,
        }
        for label, (_, is_outcome) in {**before, **after}.items()
    ]
    return [each for each in watched if each["isOutcome"] or each["before"] != each["after"]]

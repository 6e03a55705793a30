"""What instrumented code reports to."""

import builtins
import json
from typing import Any, Optional

from .channel import report
from .encode import encode
from .instrument import HOOK

# So many calls of a function by one test file are looked at, and so many different ones are kept.
MAX_CALLS = 500
MAX_CAPTURES = 60
MAX_CAPTURE_BYTES = 100_000


class Recorder:
    def __init__(self) -> None:
        # The function whose probes are wanted, and those that have run.
        self.watched: Optional[str] = None
        self.hits: set = set()
        # The test file that is running.
        self.test: Optional[str] = None
        self._seen: dict = {}
        setattr(builtins, HOOK, self)

    def hit(self, identifier: str, probe: int) -> None:
        if identifier == self.watched:
            self.hits.add(probe)

    def capture(self, identifier: str, receiver: Any, args: list, keywords: dict) -> None:
        if self.test is None:
            return
        calls = self._seen.setdefault((self.test, identifier), [])
        if len(calls) >= MAX_CALLS or len(set(calls)) >= MAX_CAPTURES:
            return
        own = {} if receiver is None else {"receiver": receiver}
        try:
            given = encode({**own, "args": args, "keywords": keywords}, to_replay=True)
            text = json.dumps(given)
        except Exception:
            # The test must go on as it would without us.
            given, text = None, ""
        if text not in calls:
            report(
                "capture",
                id=identifier,
                test=self.test,
                input=given if len(text) <= MAX_CAPTURE_BYTES else None,
            )
        calls.append(text)

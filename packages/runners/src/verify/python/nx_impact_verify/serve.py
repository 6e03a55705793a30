"""Answers requests to describe or to call functions, until the parent ends the process."""

import json
import os
import random

from . import encode, guard
from .call import call_once
from .callee import Callee
from .channel import receive, report
from .recorder import Recorder

# After so many calls that ran into a limit, the rest of a request is not worth its time.
MAX_LIMITS = 3


def serve(root: str) -> None:
    encode.root = root + os.sep
    recorder = Recorder()
    guard.limit_memory()
    report("ready")
    while True:
        request = receive()
        stopped: list = []
        guard.level, guard.on_stop = "scratch", stopped.append
        try:
            callee = Callee(request["callee"])
        except (Exception, SystemExit) as error:
            _refuse(request, error, stopped)
            continue
        if "calls" not in request:
            report("answer", answer=callee.signature)
            continue
        report("loaded")
        stopped.clear()
        guard.level = "strict"
        recorder.watched = request["callee"]["id"]
        _run(callee, request, recorder, stopped)
        report("done")


def _refuse(request: dict, error: BaseException, stopped: list) -> None:
    message = f"{type(error).__name__}: {error}".splitlines()[0].replace(encode.root, "")[:200]
    if "calls" not in request:
        report("failed", message=message)
        return
    run = (
        {"obstacle": "stopped", "detail": f"{stopped[0]} as its module loaded"}
        if stopped
        else {"obstacle": "broken", "detail": message}
    )
    report("run", run=run)
    report("done")


def _run(callee: Callee, request: dict, recorder: Recorder, stopped: list) -> None:
    calls, limits = request["calls"], 0
    for given in calls["inputs"]:
        for repeat in range(calls["repeats"]):
            random.seed(f"{repeat} {json.dumps(given)}")
            run = call_once(
                callee, request["callee"]["state"], given, calls["milliseconds"] / 1000, recorder.hits.clear
            )
            if stopped:
                report("run", run={"obstacle": "stopped", "detail": stopped[0]})
                return
            report("run", run={**run, "hits": sorted(recorder.hits)} if "ending" in run else run)
            limits += run.get("obstacle") == "limit"
            if limits >= MAX_LIMITS:
                return

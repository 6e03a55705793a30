"""Does what the first request asks for: reads files, runs tests, or calls functions."""

import os
import sys

from . import guard, instrument, run_tests, serve, survey
from .channel import receive, report


def main() -> None:
    request = receive()
    if request["task"] in ("survey", "instrument"):
        _read_files(request)
    sys.path[0] = os.getcwd()
    guard.install([request["root"], request["temp"]])
    if request["task"] == "test":
        run_tests.run(request["root"], request["tests"])
    else:
        serve.serve(request["root"])
    # A thread that the user's code started must not keep the process alive.
    os._exit(0)


def _read_files(request: dict) -> None:
    while True:
        try:
            if request["task"] == "survey":
                report("answer", answer=survey.survey(request["text"]))
            else:
                report(
                    "answer", answer=instrument.instrument(request["file"], request["text"], request["names"])
                )
        except SyntaxError as error:
            report("failed", message=f"syntax error on line {error.lineno}: {error.msg}")
        except (ValueError, RecursionError) as error:
            report("failed", message=str(error))
        request = receive()

"""Run the program on standard input, and tell the warden how it ended. The arguments are folders of packages.

The warden reads the last line on the channel: an outcome and a detail, or for a pass the secret that it sent.
"""

import os
import random
import site
import sys
from os import _exit, read, write  # The program may replace these in their module.

CHANNEL = 3
FILE_NAME = "<program>"
DETAIL_LENGTH = 2000


def describe(error: BaseException, source: str) -> str:
    name = type(error).__name__
    try:
        message = str(error)
    except BaseException:
        return name
    if not message and isinstance(error, AssertionError):
        message = failing_line(error, source)
    return f"{name}: {message}" if message else name


def failing_line(error: BaseException, source: str) -> str:
    lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    line, traceback = "", error.__traceback__
    while traceback:
        if traceback.tb_frame.f_code.co_filename == FILE_NAME:
            line = lines[traceback.tb_lineno - 1]
        traceback = traceback.tb_next
    return line.strip()


def report(outcome: str, error: BaseException, source: str = "") -> None:
    detail = " ".join(describe(error, source)[:DETAIL_LENGTH].split())
    write(CHANNEL, f"\n{outcome} {detail}".encode(errors="replace"))


def run(text: bytes) -> None:
    try:
        source = text.decode()
        code = compile(source, FILE_NAME, "exec", dont_inherit=True)
    except Exception as error:  # Null bytes and deep nesting raise other types than SyntaxError.
        report("syntax_error", error)
        return
    try:
        # While the program runs, the secret is on the interpreter's stack alone, where no name leads.
        write(CHANNEL, (read(CHANNEL, 64), exec(code, {}))[0])  # type: ignore[func-returns-value]
    except MemoryError:
        write(CHANNEL, b"\nmemory MemoryError")  # There may be no room to build a message.
    except AssertionError as error:
        report("failed_test", error, source)
    except SystemExit as error:
        report("exited_early", error)
    except BaseException as error:
        report("exception", error)


def main() -> None:
    text = sys.stdin.buffer.read()
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    sys.path += sys.argv[1:]
    sys.argv = [FILE_NAME]
    site.setquit()
    site.sethelper()
    random.seed(0)
    output = sys.stdout

    write(CHANNEL, b"started")  # From here on, whatever goes wrong is the program's doing.
    try:
        run(text)
        output.flush()
    finally:
        _exit(0)  # Waits for none of the program's threads or exit handlers.


main()

"""The `descent-lab` command: its arguments, and the way a refusal ends it."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from descent_lab import parsing
from descent_lab.messages import LANGUAGES, Message, Refusal, speaking
from descent_lab.settings import SETTINGS, public_name
from descent_lab.teaching.presets import PRESETS
from descent_lab.wording.markup import printable

REFUSED = 2
INTERRUPTED = 130
# argparse takes "-3.6,1.1" for a flag unless it is joined to its own.
_MAY_BE_NEGATIVE = ("--start", "--got", "--learning-rate", "--ridge", "--beta", "--holdout")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal("{problem}. See “{command} --help”.", problem=message, command=self.prog)


def _add_run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table, or the x file of a pair")
    parser.add_argument("y_file", metavar="YFILE", nargs="?", help="the y file of a pair")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    group = parser.add_argument_group("settings")
    group.add_argument("--preset", choices=PRESETS, help="A course's conventions. Other flags override it.")
    for name, setting in SETTINGS.items():
        flag, help_text = public_name(name), str(setting.help).replace("%", "%%")
        if isinstance(setting.default, bool):
            group.add_argument(f"--{flag}", action=argparse.BooleanOptionalAction, help=help_text)
        else:
            group.add_argument(f"--{flag}", metavar="|".join(setting.choices) or None, help=help_text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="descent-lab", description="Gradient descent on your own data. With no command, serve the app."
    )
    parser.add_argument("--port", help="the port to serve on (default: 8501, or the next free one)")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to serve on (default: this machine only)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    fit = commands.add_parser("fit", help="fit a file, and print the run")
    _add_run_arguments(fit)
    fit.add_argument(
        "--export",
        action="append",
        default=[],
        metavar="OUT",
        help="write OUT.html, .csv or .py; may be repeated",
    )
    fit.add_argument("--link", metavar="BASE_URL", help="print a link, with the data, to the app at BASE_URL")

    check = commands.add_parser("check", help="check the numbers that your own code printed")
    _add_run_arguments(check)
    printed = check.add_mutually_exclusive_group(required=True)
    printed.add_argument("--got", metavar="TEXT", help="what your code printed: a final θ, or a log")
    printed.add_argument("--log", metavar="FILE", help="a file that holds it, or - for standard input")

    gallery = commands.add_parser("gallery", help="write the lessons and presets as static pages")
    gallery.add_argument("folder", metavar="FOLDER")
    for command in (fit, check, gallery):
        command.add_argument("--lang", choices=LANGUAGES, help="the language to write in (default: en)")
    return parser


def _joined(words: Sequence[str]) -> list[str]:
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in _MAY_BE_NEGATIVE else word for word in rest]


def _dispatch(arguments: argparse.Namespace) -> None:
    # Imported here, so that each command loads only what it needs.
    if arguments.command is None:
        from descent_lab.ui.server import serve

        port = arguments.port and parsing.whole(1, 65535)(arguments.port, Message("Port"))
        serve(arguments.host, port, open_browser=not arguments.no_browser)
    else:
        from descent_lab.cli import commands

        getattr(commands, arguments.command)(arguments)


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe would otherwise fail on θ.
            stream.reconfigure(encoding="utf-8", errors="replace")
    language = "en"
    try:
        arguments = _parser().parse_args(_joined(sys.argv[1:] if words is None else words))
        language = getattr(arguments, "lang", None) or language
        with speaking(language):
            _dispatch(arguments)
        sys.stdout.flush()
    except (Refusal, OSError) as error:
        if _reader_has_left(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        with speaking(language):
            print(f"descent-lab: {printable(str(_as_refusal(error)))}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _reader_has_left(error: Exception) -> bool:
    """A reader such as `head` has closed the pipe. Windows calls that EINVAL, as it does a bad file name."""
    return isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename


def _as_refusal(error: Refusal | OSError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    return Refusal("{path}: {reason}. Check the path.", path=error.filename or "-", reason=error.strerror)

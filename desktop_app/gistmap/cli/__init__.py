"""The `gistmap` command. Private to gistmap."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pkgutil import resolve_name

from gistmap.cli import options
from gistmap.core.errors import GistmapError


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():  # Windows would use a code page for a pipe.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    is_command = words[:1] and words[0] in (*options.COMMANDS, "-h", "--help", "--version")
    args = (options.parser_of_commands() if is_command else options.window_parser()).parse_args(words)
    try:
        resolve_name(args.run)(args)
        print(end="", flush=True)  # A window on Windows has no stdout, which only print puts up with.
    except GistmapError as error:
        print("gistmap:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `gistmap read book.txt | head`
        _drop_output()
    except OSError as error:
        print(f"gistmap: {error.filename or 'the output'}: {error.strerror}. Choose another place.", file=sys.stderr)
        _drop_output()
        return 1
    return 0


def _drop_output() -> None:
    """Python would try to write what is left as it ends, and fail again."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

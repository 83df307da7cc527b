"""The older parser of options, which reads them as getopt does."""

import os as _os
import sys as _sys
from getopt import GetoptError as _GetoptError
from getopt import gnu_getopt as _getopt
from types import SimpleNamespace as _Namespace

SUPPRESS_HELP = "SUPPRESSHELP"


def _integer(text):
    """A leading zero means octal, as in C."""
    return int(text, {"0x": 16, "0b": 2}.get(text[:2].lower(), 8 if text[:1] == "0" else 10))


_TYPES = {"int": _integer, "long": _integer, "float": float, "complex": complex, "string": str, "str": str, "choice": str}
_WITH_VALUE, _CONSTANTS = ("store", "append"), {"store_true": True, "store_false": False}


class Values(_Namespace):
    def __str__(self):
        return str(vars(self))


class Option:
    def __init__(self, *names, action="store", dest=None, type="string", default=None, const=None, choices=None, help=None, metavar=None, nargs=1):
        if nargs != 1 or action not in (*_WITH_VALUE, *_CONSTANTS, "store_const", "count", "help", "version"):
            raise NotImplementedError(f"numjit's optparse has no action {action!r} with nargs={nargs}")
        self._names, self.action, self.default, self.choices, self.help = sorted(filter(None, names), key=lambda name: name[:2] == "--"), action, default, choices, help
        self.dest = dest or next((name[2:] for name in self._names if name[:2] == "--"), self._names[0][1:]).replace("-", "_")
        self.type, self.const, self.metavar = getattr(type, "__name__", type), _CONSTANTS.get(action, const), metavar or self.dest.upper()

    def _convert(self, parser, name, text):
        if self.choices is not None and text not in self.choices:
            parser.error(f"option {name}: invalid choice: {text!r} (choose from {', '.join(map(repr, self.choices))})")
        try:
            return _TYPES[self.type](text)
        except ValueError:
            kind = {"float": "floating-point", "complex": "complex"}.get(self.type, "integer")
            parser.error(f"option {name}: invalid {kind} value: {text!r}")

    def _shown(self):
        return ", ".join(name + ("=" if name[:2] == "--" else " ") + self.metavar if self.action in _WITH_VALUE else name for name in self._names)


make_option = Option


class OptionParser:
    def __init__(self, usage=None, option_list=(), *, version=None, description=None, add_help_option=True, prog=None, epilog=None):
        self.prog, self.version, self.description, self.epilog = prog or _os.path.basename(_sys.argv[0]), version, description, epilog
        self.option_list, self.defaults = [], {}
        self.set_usage(usage)
        for option in option_list or ():
            self.add_option(option)
        if version:
            self.add_option("--version", action="version", help="show program's version number and exit")
        if add_help_option:
            self.add_option("-h", "--help", action="help", help="show this help message and exit")

    def set_usage(self, usage):
        self.usage = "%prog [options]" if usage is None else usage[7:] if usage.lower().startswith("usage: ") else usage

    def add_option(self, *names, **settings):
        option = names[0] if isinstance(names[0], Option) else Option(*names, **settings)
        self.option_list.append(option)
        if option.action not in ("help", "version") and (option.default is not None or option.dest not in self.defaults):
            self.defaults[option.dest] = option.default
        return option

    def add_option_group(self, title, description=None):
        return title if isinstance(title, OptionGroup) else OptionGroup(self, title)

    def set_defaults(self, **defaults):
        self.defaults.update(defaults)

    def parse_args(self, args=None):
        options, values = {name: option for option in self.option_list for name in option._names}, dict(self.defaults)
        for option in self.option_list:
            if option.action == "store" and isinstance(self.defaults[option.dest], str):
                values[option.dest] = option._convert(self, option._names[-1], self.defaults[option.dest])
        short = "".join(name[1] + ":" * (option.action in _WITH_VALUE) for name, option in options.items() if name[:2] != "--")
        long = [name[2:] + "=" * (option.action in _WITH_VALUE) for name, option in options.items() if name[:2] == "--"]
        try:
            found, rest = _getopt(_sys.argv[1:] if args is None else list(args), short, long)
        except _GetoptError as refusal:
            self.error(str(refusal))
        for name, text in found:
            option = options[name]
            if option.action in ("help", "version"):
                print(self.format_help() if option.action == "help" else self.version.replace("%prog", self.prog) + "\n", end="")
                self.exit()
            value, before = option._convert(self, name, text) if option.action in _WITH_VALUE else option.const, values[option.dest]
            values[option.dest] = [*(before or ()), value] if option.action == "append" else (before or 0) + 1 if option.action == "count" else value
        return Values(**values), rest

    def get_usage(self):
        return f"Usage: {self.usage.replace('%prog', self.prog)}\n"

    def format_help(self):
        from textwrap import fill

        shown = [option for option in self.option_list if option.help != SUPPRESS_HELP]
        column, lines = min(max((len(option._shown()) for option in shown), default=0) + 4, 24), ["Options:"]
        for option in shown:
            names, text = "  " + option._shown(), (option.help or "").replace("%default", str(self.defaults.get(option.dest)))
            if len(names) > column - 2:
                lines, names = [*lines, names], ""
            lines += [fill(text, 78, initial_indent=names.ljust(column), subsequent_indent=" " * column) or names.ljust(column)] * bool(text or names)
        before, after = [[fill(text.replace("%prog", self.prog), 78) + "\n"] if text else [] for text in (self.description, self.epilog)]
        return "\n".join([self.get_usage(), *before, "\n".join(lines) + "\n", *after])

    def print_help(self, file=None):
        print(self.format_help(), end="", file=file)

    def print_usage(self, file=None):
        print(self.get_usage(), file=file)

    def exit(self, status=0, msg=None):
        _sys.stderr.write(msg or "")
        _sys.exit(status)

    def error(self, msg):
        self.exit(2, f"{self.get_usage()}\n{self.prog}: error: {msg}\n")


class OptionGroup:
    """Its options are listed with the parser's."""

    def __init__(self, parser, title, description=None):
        self.add_option = parser.add_option

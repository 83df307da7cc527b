"""The arguments of a command line. The text of help and usage is in _argument_help."""

import sys as _sys

SUPPRESS = "==SUPPRESS=="
OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER, PARSER = "?", "*", "+", "...", "A..."


class ArgumentTypeError(Exception):
    pass


class ArgumentError(Exception):
    def __init__(self, argument, message):
        self.argument_name, self.message = argument and argument._label(), message
        super().__init__(f"argument {self.argument_name}: {message}" if self.argument_name else message)


class Namespace:
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __eq__(self, other):
        return dict(vars(self)) == dict(vars(other)) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, name):
        return name in vars(self)


class FileType:
    def __init__(self, mode="r", bufsize=-1, encoding=None, errors=None):
        self._settings = mode, bufsize, encoding, errors

    def __call__(self, name):
        if name == "-":
            stream = _sys.stdin if "r" in self._settings[0] else _sys.stdout
            return stream.buffer if "b" in self._settings[0] else stream
        try:
            return open(name, *self._settings)
        except OSError as failure:
            raise ArgumentTypeError(f"can't open '{name}': {failure}") from None


class HelpFormatter:
    _raw_description = _raw_help = _shows_defaults = _names_types = False

    def __init__(self, prog, indent_increment=2, max_help_position=24, width=None):
        from os import getenv

        self._width = width or int(getenv("COLUMNS") or 80) - 2
        self._max_help_position = min(max_help_position, max(self._width - 20, 4))


class RawDescriptionHelpFormatter(HelpFormatter):
    _raw_description = True


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    _raw_help = True


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    _shows_defaults = True


class MetavarTypeHelpFormatter(HelpFormatter):
    _names_types = True


class Action:
    def __init__(self, option_strings, dest, nargs=None, const=None, default=None, type=None, choices=None,
                 required=False, help=None, metavar=None, deprecated=False):
        self.option_strings, self.dest, self.nargs, self.const, self.default = option_strings, dest, nargs, const, default
        self.type, self.choices, self.required, self.help, self.metavar = type, choices, required, help, metavar

    def __call__(self, parser, namespace, values, option_string=None):
        setattr(namespace, self.dest, values)

    def format_usage(self):
        return self.option_strings[0]

    def _label(self):
        if self.option_strings:
            return "/".join(self.option_strings)
        return self.metavar or (self.dest if self.dest != SUPPRESS else "{" + ",".join(self.choices) + "}")

    def _bounds(self):
        """Returns the fewest and the most values that it takes."""
        many = _sys.maxsize
        return {None: (1, 1), "?": (0, 1), "*": (0, many), "+": (1, many), REMAINDER: (0, many), PARSER: (1, many)}.get(self.nargs) or (self.nargs,) * 2


class BooleanOptionalAction(Action):
    def __init__(self, option_strings, dest, **settings):
        both = [name for given in option_strings for name in ((given, "--no-" + given[2:]) if given[:2] == "--" else (given,))]
        super().__init__(both, dest, nargs=0, **settings)

    def __call__(self, parser, namespace, values, option_string=None):
        setattr(namespace, self.dest, not option_string.startswith("--no-"))

    def format_usage(self):
        return " | ".join(self.option_strings)


def _updating(update, **presets):
    """Makes an action that replaces its attribute by update(action, old value, given values)."""

    class Updating(Action):
        def __init__(self, option_strings, dest, **settings):
            if presets.get("nargs") == 0 and (wrong := {"nargs", "type", "choices"} & set(settings)):
                raise TypeError(f"this action takes no values, and so no {wrong.pop()!r}")
            super().__init__(option_strings, dest, **{**presets, **settings})

        def __call__(self, parser, namespace, values, option_string=None):
            setattr(namespace, self.dest, update(self, getattr(namespace, self.dest, None), values))

    return Updating


class _Help(Action):
    def __init__(self, option_strings, dest, default=SUPPRESS, help=None):
        super().__init__(option_strings, SUPPRESS, nargs=0, default=default, help=help)

    def __call__(self, parser, namespace, values, option_string=None):
        parser.print_help()
        parser.exit()


class _Version(_Help):
    def __init__(self, option_strings, dest, version=None, default=SUPPRESS, help="show program's version number and exit"):
        super().__init__(option_strings, dest, default, help)
        self.version = version

    def __call__(self, parser, namespace, values, option_string=None):
        print(self.version.replace("%(prog)s", parser.prog))
        parser.exit()


class _Subcommands(Action):
    def __init__(self, prog, parser_class, dest=SUPPRESS, **settings):
        super().__init__([], dest, nargs=PARSER, choices={}, **settings)
        self._prog, self._parser_class, self._listed = prog, parser_class, []

    def add_parser(self, name, *, aliases=(), help=None, **settings):
        parser = self._parser_class(**{"prog": f"{self._prog} {name}", **settings})
        self.choices.update(dict.fromkeys((name, *aliases), parser))
        if help is not None:
            self._listed.append(Action([], name, help=help, metavar=f"{name} ({', '.join(aliases)})" if aliases else name))
        return parser

    def __call__(self, parser, namespace, values, option_string=None):
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, values[0])
        inner, unknown = self.choices[values[0]].parse_known_args(values[1:])
        vars(namespace).update(vars(inner))
        parser._unknown += unknown


_ACTIONS = {
    "store": Action,
    "store_const": _updating(lambda action, old, values: action.const, nargs=0),
    "store_true": _updating(lambda action, old, values: True, nargs=0, const=True, default=False),
    "store_false": _updating(lambda action, old, values: False, nargs=0, const=False, default=True),
    "append": _updating(lambda action, old, values: [*(old or ()), values]),
    "append_const": _updating(lambda action, old, values: [*(old or ()), action.const], nargs=0),
    "extend": _updating(lambda action, old, values: [*(old or ()), *values]),
    "count": _updating(lambda action, old, values: (old or 0) + 1, nargs=0),
    "help": _Help,
    "version": _Version,
}


class _Group:
    """A section of the help, or some arguments that exclude each other."""

    def __init__(self, parser, title=None, description=None, required=False, section=None):
        self._parser, self._section, self._group_actions = parser, section, []
        self.title, self.description, self.required = title, description, required

    def add_argument(self, *names, **settings):
        return self._add(self._parser._make_action(names, settings))

    def _add(self, action):
        self._group_actions.append(action)
        if self._section:
            return self._section._add(action)
        return self._parser._register(action)

    def add_mutually_exclusive_group(self, *, required=False):
        self._parser._exclusive.append(_Group(self._parser, required=required, section=self))
        return self._parser._exclusive[-1]

    def set_defaults(self, **defaults):
        self._parser.set_defaults(**defaults)


def _is_negative_number(text):
    return text[:1] == "-" and text[1:].replace(".", "", 1).isdigit() and text[-1] != "."


class ArgumentParser:
    def __init__(self, prog=None, usage=None, description=None, epilog=None, parents=(), formatter_class=HelpFormatter,
                 prefix_chars="-", fromfile_prefix_chars=None, argument_default=None, conflict_handler="error",
                 add_help=True, allow_abbrev=True, exit_on_error=True):
        self.prog = _sys.argv[0].rpartition("/")[2] if prog is None else prog
        self.usage, self.description, self.epilog, self.formatter_class = usage, description, epilog, formatter_class
        self.prefix_chars, self.fromfile_prefix_chars, self.argument_default = prefix_chars, fromfile_prefix_chars, argument_default
        self.conflict_handler, self.allow_abbrev, self.exit_on_error = conflict_handler, allow_abbrev, exit_on_error
        self._parser, self._actions, self._options, self._defaults, self._action_groups, self._exclusive = self, [], {}, {}, [], []
        self._positionals, self._optionals = self.add_argument_group("positional arguments"), self.add_argument_group("options")
        if add_help:
            mark = "-" if "-" in prefix_chars else prefix_chars[0]
            self.add_argument(mark + "h", 2 * mark + "help", action="help", default=SUPPRESS, help="show this help message and exit")
        for parent in parents:
            self._inherit(parent)

    def _inherit(self, parent):
        sections = {}
        for theirs in parent._action_groups:
            own = next((group for group in self._action_groups if group.title == theirs.title), None)
            sections.update(dict.fromkeys(theirs._group_actions, own or self.add_argument_group(theirs.title, theirs.description)))
        for action in parent._actions:
            sections[action]._add(action)
        self._exclusive += parent._exclusive
        self._defaults.update(parent._defaults)

    add_mutually_exclusive_group = _Group.add_mutually_exclusive_group

    def add_argument_group(self, title=None, description=None):
        self._action_groups.append(_Group(self, title, description))
        return self._action_groups[-1]

    def add_argument(self, *names, **settings):
        return self._add(self._make_action(names, settings))

    def add_subparsers(self, *, title=None, description=None, prog=None, parser_class=None, **settings):
        before = [action.metavar or action.dest for action in self._actions if not action.option_strings]
        action = _Subcommands(prog or " ".join([self.prog, *before]), parser_class or type(self), **settings)
        return (self.add_argument_group(title or "subcommands", description) if title or description else self)._add(action)

    def _make_action(self, names, settings):
        if len(names) == 1 and names[0][0] not in self.prefix_chars:
            if "dest" in settings or "required" in settings:
                raise TypeError("'dest' and 'required' are invalid arguments for positionals")
            settings.update(dest=names[0], required=settings.get("nargs") not in ("?", "*", REMAINDER))
            names = ()
        elif wrong := [name for name in names if name[0] not in self.prefix_chars]:
            raise ValueError(f"invalid option string {wrong[0]!r}: must start with a character {self.prefix_chars!r}")
        elif settings.get("dest") is None:
            long = next((name for name in names if name[1:2] and name[1] in self.prefix_chars), names[0])
            settings["dest"] = long.lstrip(self.prefix_chars).replace("-", "_")
        if settings["dest"] in self._defaults or self.argument_default is not None:
            settings.setdefault("default", self._defaults.get(settings["dest"], self.argument_default))
        kind = settings.pop("action", None) or "store"
        kind = _ACTIONS.get(kind, kind)
        if not callable(kind):
            raise ValueError(f'unknown action "{kind}"')
        if not callable(settings.get("type") or str):
            raise ValueError(f"{settings['type']!r} is not callable")
        return kind(option_strings=list(names), **settings)

    def _add(self, action):
        return (self._optionals if action.option_strings else self._positionals)._add(action)

    def _register(self, action):
        for name in action.option_strings:
            if earlier := self._options.get(name):
                if self.conflict_handler != "resolve":
                    raise ArgumentError(action, f"conflicting option string: {name}")
                earlier.option_strings.remove(name)
                if not earlier.option_strings:
                    self._actions.remove(earlier)
            self._options[name] = action
        self._actions.append(action)
        return action

    def set_defaults(self, **defaults):
        self._defaults.update(defaults)
        for action in self._actions:
            action.default = defaults.get(action.dest, action.default)

    def get_default(self, dest):
        return next((action.default for action in self._actions if action.dest == dest), self._defaults.get(dest))

    def parse_args(self, args=None, namespace=None):
        namespace, unknown = self.parse_known_args(args, namespace)
        if unknown:
            self._fail(ArgumentError(None, "unrecognized arguments: " + " ".join(unknown)))
        return namespace

    def parse_known_args(self, args=None, namespace=None):
        namespace = Namespace() if namespace is None else namespace
        for name, default in [(action.dest, action.default) for action in self._actions] + list(self._defaults.items()):
            if name != SUPPRESS and default is not SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, default)
        self._unknown = []
        try:
            _Reading(self, self._from_files(_sys.argv[1:] if args is None else args), namespace).run()
        except ArgumentError as failure:
            self._fail(failure)
        return namespace, self._unknown

    def _from_files(self, args):
        expanded = []
        for arg in args:
            if arg and arg[0] in (self.fromfile_prefix_chars or ""):
                with open(arg[1:]) as file:
                    expanded += self._from_files([part for line in file.read().splitlines() for part in self.convert_arg_line_to_args(line)])
            else:
                expanded.append(arg)
        return expanded

    def convert_arg_line_to_args(self, arg_line):
        return [arg_line]

    def _fail(self, failure):
        if not self.exit_on_error:
            raise failure
        self.error(str(failure))

    def error(self, message):
        self.print_usage(_sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")

    def exit(self, status=0, message=None):
        _sys.stderr.write(message or "")
        raise SystemExit(status)

    def format_usage(self):
        from _argument_help import Help

        return Help(self).usage()

    def format_help(self):
        from _argument_help import Help

        return Help(self).whole()

    def print_usage(self, file=None):
        print(self.format_usage(), end="", file=file)

    def print_help(self, file=None):
        print(self.format_help(), end="", file=file)


class _Reading:
    """One pass over a command line."""

    def __init__(self, parser, args, namespace):
        self.parser, self.namespace, self.seen, self.given = parser, namespace, [], []
        self.waiting = [action for action in parser._actions if not action.option_strings]
        self.args, self.at = args, 0
        self.literal_from = args.index("--") if "--" in args else len(args)
        self.ended = "--" in args
        if self.ended:
            del args[self.literal_from]

    def run(self):
        while True:
            self.positionals()
            if self.at >= len(self.args):
                break
            self.option()
        missing = [action._label() for action in self.parser._actions if action.required and action not in self.seen]
        if missing:
            raise ArgumentError(None, "the following arguments are required: " + ", ".join(missing))
        for action in self.parser._actions:
            if action not in self.seen and isinstance(action.default, str) and getattr(self.namespace, action.dest, None) is action.default:
                setattr(self.namespace, action.dest, self.converted(action, action.default))
        for group in self.parser._exclusive:
            if group.required and not any(action in self.given for action in group._group_actions):
                raise ArgumentError(None, f"one of the arguments {' '.join(action._label() for action in group._group_actions)} is required")

    def candidates(self, text):
        """Returns the options that text could name, each with the value that is attached."""
        options, (name, equals, value) = self.parser._options, text.partition("=")
        if text in options or name in options:
            return [(text, None)] if text in options else [(name, value)]
        long = text[1] in self.parser.prefix_chars
        found = [(option, value if equals else None) for option in options if self.parser.allow_abbrev and option.startswith(name)]
        return found + [(text[:2], text[2:])] * (not long and text[:2] in options)

    def is_option(self, at):
        text = self.args[at]
        if at >= self.literal_from or len(text) < 2 or text[0] not in self.parser.prefix_chars:
            return False
        is_value = " " in text or _is_negative_number(text) and not any(map(_is_negative_number, self.parser._options))
        return not is_value or bool(self.candidates(text))

    def values_ahead(self):
        return next((at for at in range(self.at, len(self.args)) if self.is_option(at)), len(self.args)) - self.at

    def take(self, count):
        self.at += count
        return self.args[self.at - count : self.at]

    def positionals(self):
        """Shares the values before the next option among as many positionals as they can satisfy, the first getting most."""
        left = self.values_ahead()
        more = self.at + left < len(self.args)
        served = list(self.waiting if left or not more else ())
        while sum(action._bounds()[0] for action in served) > left:
            served.pop()
        while served:
            action = served.pop(0)
            count = min(action._bounds()[1], left - sum(later._bounds()[0] for later in served))
            if action.nargs in (REMAINDER, PARSER):
                if self.ended and self.at < self.literal_from + (action.nargs == REMAINDER):
                    self.args.insert(self.literal_from, "--")
                count, left, served = len(self.args) - self.at, len(self.args) - self.at, []
            elif more and left == 0 and not any(later.nargs == REMAINDER for later in served):
                break
            left -= count
            self.apply(self.waiting.pop(0), self.take(count))
        self.parser._unknown += self.take(left)

    def option(self):
        (text,) = self.take(1)
        found = self.candidates(text)
        if len({self.parser._options[name] for name, _ in found}) > 1:
            raise ArgumentError(None, f"ambiguous option: {text} could match {', '.join(name for name, _ in found)}")
        if not found:
            self.parser._unknown.append(text)
            return
        name, attached = found[0]
        action = self.parser._options[name]
        while attached is not None and action.nargs == 0:  # as in -vvx
            following = name[0] + attached[:1]
            if len(name) > 2 or text.startswith(name + "=") or following not in self.parser._options:
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            self.apply(action, [], name)
            name, action, attached = following, self.parser._options[following], attached[1:].removeprefix("=") or None
        least, most = action._bounds()
        if attached is not None:
            values = [attached]
        elif action.nargs == REMAINDER:
            values = self.take(len(self.args) - self.at)
        else:
            values = self.take(min(most, self.values_ahead(), self.literal_from - self.at))
        if len(values) < least:
            wanted = {None: "one argument", "+": "at least one argument", 1: "1 argument"}.get(action.nargs, f"{least} arguments")
            raise ArgumentError(action, "expected " + wanted)
        self.apply(action, values, name)

    def converted(self, action, text):
        try:
            return action.type(text) if action.type else text
        except ArgumentTypeError as failure:
            raise ArgumentError(action, str(failure)) from None
        except (TypeError, ValueError):
            raise ArgumentError(action, f"invalid {getattr(action.type, '__name__', action.type)} value: {text!r}") from None

    def apply(self, action, texts, option=None):
        values = [self.converted(action, text) for text in texts]
        for value in values[:1] if action.nargs == PARSER else values:
            if action.choices is not None and value not in action.choices:
                raise ArgumentError(action, f"invalid choice: {str(value)!r} (choose from {', '.join(repr(str(each)) for each in action.choices)})")
        if action.nargs in (None, "?"):
            values = values[0] if values else action.const if option else action.default
            if not texts and isinstance(values, str) and values is not SUPPRESS:
                values = self.converted(action, values)
        elif action.nargs == "*" and not texts and not option and action.default is not None:
            values = action.default
        self.seen.append(action)
        if texts or option:
            rivals = [other for group in self.parser._exclusive if action in group._group_actions for other in group._group_actions]
            for other in rivals:
                if other is not action and other in self.given:
                    raise ArgumentError(action, f"not allowed with argument {other._label()}")
            self.given.append(action)
        if values is not SUPPRESS:
            action(self.parser, self.namespace, values, option)

"""The help and the usage of an argparse parser."""

import re
import textwrap
from argparse import PARSER, REMAINDER, SUPPRESS


class Help:
    def __init__(self, parser):
        self.parser, self.style = parser, parser.formatter_class(prog=parser.prog)
        self.shown = [action for action in parser._actions if action.help is not SUPPRESS]

    def metavar(self, action):
        if action.metavar is not None:
            return action.metavar
        if action.choices is not None:
            return "{" + ",".join(map(str, action.choices)) + "}"
        if self.style._names_types:
            return action.type.__name__
        return action.dest.upper() if action.option_strings else action.dest

    def values(self, action):
        name = self.metavar(action)
        if isinstance(action.nargs, int):
            return " ".join(name if isinstance(name, tuple) else [name] * action.nargs)
        first, last = (name[0], name[-1]) if isinstance(name, tuple) else (name, name)
        forms = {None: first, "?": f"[{first}]", "*": f"[{first} ...]", "+": f"{first} [{last} ...]", REMAINDER: "...", PARSER: f"{first} ..."}
        return forms[action.nargs]

    def usage_part(self, action):
        if not action.option_strings:
            return self.values(action)
        return action.format_usage() if action.nargs == 0 else f"{action.option_strings[0]} {self.values(action)}"

    def usage_parts(self, actions):
        parts = {action: f"[{self.usage_part(action)}]" if action.option_strings and not action.required else self.usage_part(action) for action in actions}
        for group in self.parser._exclusive:
            members = [action for action in group._group_actions if action in actions]
            if members and members == actions[actions.index(members[0]) :][: len(members)]:
                start, end = "[]" if not group.required else "()" if len(members) > 1 else ("", "")
                for action in members:
                    parts[action] = start * (action is members[0]) + self.usage_part(action) + (end if action is members[-1] else " |")
        return list(parts.values())

    def usage(self):
        parser, width = self.parser, self.style._width
        if parser.usage is not None:
            return "" if parser.usage is SUPPRESS else f"usage: {parser.usage % {'prog': parser.prog}}\n"
        options = self.usage_parts([action for action in self.shown if action.option_strings])
        positionals = self.usage_parts([action for action in self.shown if not action.option_strings])
        lines = ["usage: " + parser.prog]
        if len(" ".join(lines + options + positionals)) <= width:
            return " ".join(lines + options + positionals) + "\n"
        short = len(lines[0]) <= 0.75 * width
        margin = " " * (len(lines[0]) if short else len("usage:"))
        for run in filter(None, (options, positionals)):
            if not short or run is positionals and options:
                lines.append(margin)
            for part in run:
                if len(lines[-1]) > len(margin) and len(lines[-1]) + 1 + len(part) > width:
                    lines.append(margin)
                lines[-1] += " " + part
        return "\n".join(lines) + "\n"

    def paragraph(self, text, indent):
        if not text or text is SUPPRESS:
            return ""
        if "%(prog)" in text:
            text %= {"prog": self.parser.prog}
        if self.style._raw_description:
            return "".join(indent + line for line in text.splitlines(True)) + "\n\n"
        width = max(self.style._width - len(indent), 11)
        return textwrap.fill(" ".join(text.split()), width, initial_indent=indent, subsequent_indent=indent) + "\n\n"

    def heading(self, action):
        if not action.option_strings:
            name = self.metavar(action)
            return " ".join(name) if isinstance(name, tuple) else name
        return ", ".join(action.option_strings) + ("" if action.nargs == 0 else " " + self.values(action))

    def entries(self, actions):
        for action in actions:
            yield "  " + self.heading(action), action
            for command in getattr(action, "_listed", ()):
                yield "    " + self.heading(command), command

    def explanation(self, action, width):
        text = action.help or ""
        has_default = action.default is not SUPPRESS and (action.option_strings or action.nargs in ("?", "*"))
        if text and self.style._shows_defaults and has_default and "%(default)" not in text:
            text += " (default: %(default)s)"
        values = {name: getattr(value, "__name__", value) for name, value in vars(action).items()}
        text %= {**values, "prog": self.parser.prog, "choices": ", ".join(map(str, action.choices or ()))}
        return text.splitlines() if self.style._raw_help else textwrap.wrap(" ".join(text.split()), width)

    def section(self, group, column):
        text = self.paragraph(group.description, "  ")
        for heading, action in self.entries(action for action in group._group_actions if action in self.shown):
            lines = [" " * column + line for line in self.explanation(action, max(self.style._width - column, 11))]
            if lines and len(heading) + 2 <= column:
                heading += lines.pop(0)[len(heading) :]
            text += "\n".join([heading, *lines]) + "\n"
        return text and "\n" + (f"{group.title}:\n" if group.title else "") + text + "\n"

    def whole(self):
        parser = self.parser
        column = min(max((len(heading) for heading, _ in self.entries(self.shown)), default=0) + 2, self.style._max_help_position)
        sections = [self.section(group, column) for group in parser._action_groups]
        text = "".join([self.usage(), "\n", self.paragraph(parser.description, ""), *sections, self.paragraph(parser.epilog, "")])
        return re.sub(r"\n\n\n+", "\n\n", text).strip("\n") + "\n"

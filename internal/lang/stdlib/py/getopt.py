"""Options in the manner of C's getopt."""


class GetoptError(Exception):
    def __init__(self, msg, opt=""):
        super().__init__(msg, opt)
        self.msg, self.opt = msg, opt

    def __str__(self):
        return self.msg


error = GetoptError


def _value(rest, dashes, name):
    if not rest:
        raise GetoptError(f"option {dashes}{name} requires argument", name)
    return rest.pop(0)


def _long(word, rest, known):
    name, equals, value = word.partition("=")
    fitting = [k for k in known if k.rstrip("=") == name][:1] or [k for k in known if k.startswith(name)]
    if len(fitting) != 1:
        raise GetoptError(f"option --{name} not {'a unique prefix' if fitting else 'recognized'}", name)
    name, valued = fitting[0].rstrip("="), fitting[0].endswith("=")
    if equals and not valued:
        raise GetoptError(f"option --{name} must not have an argument", name)
    return "--" + name, _value(rest, "--", name) if valued and not equals else value


def _short(letters, rest, known):
    for i, letter in enumerate(letters):
        if letter == ":" or letter not in known:
            raise GetoptError(f"option -{letter} not recognized", letter)
        if letter + ":" in known:
            yield "-" + letter, letters[i + 1 :] or _value(rest, "-", letter)
            return
        yield "-" + letter, ""


def _parse(args, short, long, mixed):
    options, others, rest = [], [], list(args)
    while rest and (word := rest.pop(0)) != "--":
        if word.startswith("--"):
            options.append(_long(word[2:], rest, [long] if isinstance(long, str) else long))
        elif word.startswith("-") and word != "-":
            options += _short(word[1:], rest, short)
        else:
            others.append(word)
            if not mixed:
                break
    return options, others + rest


def getopt(args, shortopts, longopts=()):
    return _parse(args, shortopts, longopts, False)


def gnu_getopt(args, shortopts, longopts=()):
    return _parse(args, shortopts, longopts, not shortopts.startswith("+"))

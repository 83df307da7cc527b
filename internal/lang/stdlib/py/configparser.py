"""Files of settings in sections."""

import os as _os
import re as _re
from collections.abc import MutableMapping as _MutableMapping

_NEEDED = object()


class Error(Exception):
    pass


class NoSectionError(Error):
    pass


class NoOptionError(Error):
    pass


class ParsingError(Error):
    pass


class SectionProxy(_MutableMapping):
    def __init__(self, parser, name):
        self.parser, self.name = parser, name

    def __getitem__(self, option):
        if not self.parser.has_option(self.name, option):
            raise KeyError(option)
        return self.parser.get(self.name, option)

    def __setitem__(self, option, value):
        self.parser.set(self.name, option, value)

    def __delitem__(self, option):
        del self.parser._section(self.name)[self.parser.optionxform(option)]

    def __iter__(self):
        return iter(self.parser.options(self.name))

    def __len__(self):
        return len(self.parser.options(self.name))

    def __getattr__(self, name):
        if name not in ("getint", "getfloat", "getboolean"):
            raise AttributeError(f"'SectionProxy' object has no attribute {name!r}")
        return lambda option, fallback=None: getattr(self.parser, name)(self.name, option, fallback=fallback)

    def get(self, option, fallback=None):
        return self.parser.get(self.name, option, fallback=fallback)


class ConfigParser(_MutableMapping):
    BOOLEAN_STATES = dict.fromkeys(("1", "yes", "true", "on"), True) | dict.fromkeys(("0", "no", "false", "off"), False)
    optionxform = staticmethod(str.lower)

    def __init__(self, defaults=None, *, inline_comment_prefixes=None, interpolation=True):
        self._sections, self._inline, self._interpolated = {}, inline_comment_prefixes or (), interpolation is not None
        self["DEFAULT"] = defaults or {}

    def _section(self, name):
        if name not in self._sections:
            raise NoSectionError(f"No section: {name!r}")
        return self._sections[name]

    def __getitem__(self, name):
        if name not in self._sections:
            raise KeyError(name)
        return SectionProxy(self, name)

    def __setitem__(self, name, values):
        self._sections[name] = {self.optionxform(key): str(value) for key, value in values.items()}

    def __delitem__(self, name):
        del self._sections[name]

    def __iter__(self):
        return iter(self._sections)

    def __len__(self):
        return len(self._sections)

    def sections(self):
        return list(self._sections)[1:]

    def has_section(self, section):
        return section in self.sections()

    def add_section(self, section):
        if section in self._sections:
            raise Error(f"Section {section!r} already exists")
        self[section] = {}

    def options(self, section):
        return list(self._section(section) | self._sections["DEFAULT"])

    def has_option(self, section, option):
        return section in self._sections and self.optionxform(option) in self.options(section)

    def items(self, section=None):
        if section is None:
            return super().items()
        return [(option, self.get(section, option)) for option in self._sections["DEFAULT"] | self._section(section)]

    def set(self, section, option, value):
        if not isinstance(value, str):
            raise TypeError("option values must be strings")
        self._section(section)[self.optionxform(option)] = value

    def _get(self, convert, section, option, *, raw=False, fallback=_NEEDED):
        if not self.has_option(section, option):
            if fallback is not _NEEDED:
                return fallback
            self._section(section)
            raise NoOptionError(f"No option {option!r} in section: {section!r}")
        text = (self._sections["DEFAULT"] | self._sections[section])[self.optionxform(option)]
        if self._interpolated and not raw:
            text = _re.sub(r"%%|%\((.+?)\)s", lambda m: self.get(section, m[1]) if m[1] else "%", text)
        return convert(text)

    def _truth(self, text):
        if text.lower() not in self.BOOLEAN_STATES:
            raise ValueError(f"Not a boolean: {text}")
        return self.BOOLEAN_STATES[text.lower()]

    def get(self, section, option, **settings):
        return self._get(str, section, option, **settings)

    def getint(self, section, option, **settings):
        return self._get(int, section, option, **settings)

    def getfloat(self, section, option, **settings):
        return self._get(float, section, option, **settings)

    def getboolean(self, section, option, **settings):
        return self._get(self._truth, section, option, **settings)

    def read_file(self, f, source=None):
        values, option, indent, blanks = None, None, 0, 0
        for number, line in enumerate(f, 1):
            for prefix in self._inline:
                line = _re.split(r"\s" + _re.escape(prefix), line)[0]
            text, depth = line.strip(), len(line) - len(line.lstrip())
            if not text or text[0] in "#;":
                blanks += not text
                continue
            if option and depth > indent:
                values[option] += "\n" * (1 + blanks) + text
            elif header := _re.match(r"\[(.+)\]", text):
                values, option = self._sections.setdefault(header[1], {}), None
            elif values is not None and (pair := _re.match(r"(.+?)\s*[=:]\s*(.*)", text)):
                option, indent = self.optionxform(pair[1]), depth
                values[option] = pair[2]
            else:
                raise ParsingError(f"line {number} is neither a section's header nor an option in a section: {text!r}")
            blanks = 0

    def read_string(self, string, source=None):
        self.read_file(string.splitlines())

    def read_dict(self, dictionary):
        for name, values in dictionary.items():
            self[name] = {**self._sections.get(name, {}), **values}

    def read(self, filenames, encoding=None):
        found = [_os.fspath(name) for name in ([filenames] if isinstance(filenames, (str, _os.PathLike)) else filenames) if _os.path.isfile(name)]
        for name in found:
            with open(name, encoding=encoding) as file:
                self.read_file(file)
        return found

    def write(self, fp, space_around_delimiters=True):
        equals = " = " if space_around_delimiters else "="
        for name, values in self._sections.items():
            if values or name != "DEFAULT":
                fp.write(f"[{name}]\n" + "".join(key + equals + text.replace("\n", "\n\t") + "\n" for key, text in values.items()) + "\n")


class RawConfigParser(ConfigParser):
    def __init__(self, defaults=None, **settings):
        super().__init__(defaults, **settings, interpolation=None)

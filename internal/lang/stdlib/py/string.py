"""Sets of characters, and templates."""

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits, octdigits, hexdigits = "0123456789", "01234567", "0123456789abcdefABCDEF"
punctuation = "".join(chr(code) for code in range(33, 127) if not chr(code).isalnum())
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s, sep=None):
    return (sep or " ").join(word.capitalize() for word in s.split(sep))


class Template:
    delimiter, idpattern = "$", "(?a:[_a-z][_a-z0-9]*)"

    def __init__(self, template):
        import re

        mark = re.escape(self.delimiter)
        self.template = template
        self.pattern = re.compile(rf"(?i){mark}(?:({mark})|({self.idpattern})|\{{({self.idpattern})\}}|)")

    def _fill(self, mapping, keywords, safe):
        def replace(match):
            name = match[2] or match[3]
            if match[1]:
                return match[1]
            if name is None and not safe:
                lines = self.template[: match.end()].split("\n")
                raise ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            try:
                return str(keywords[name] if name in keywords else mapping[name]) if name else match[0]
            except KeyError:
                if safe:
                    return match[0]
                raise

        return self.pattern.sub(replace, self.template)

    def substitute(self, mapping=None, /, **keywords):
        return self._fill({} if mapping is None else mapping, keywords, False)

    def safe_substitute(self, mapping=None, /, **keywords):
        return self._fill({} if mapping is None else mapping, keywords, True)

    def is_valid(self):
        return all(match.lastindex for match in self.pattern.finditer(self.template))

    def get_identifiers(self):
        return list(dict.fromkeys(plain or braced for _, plain, braced in self.pattern.findall(self.template) if plain or braced))

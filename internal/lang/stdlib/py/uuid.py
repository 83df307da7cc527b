"""Identifiers as RFC 4122 has them."""

import os as _os
import time as _time
from builtins import bytes as _bytes
from builtins import int as _int
from functools import total_ordering as _total_ordering

RFC_4122 = "specified in RFC 4122"


@_total_ordering
class UUID:
    def __init__(self, hex=None, bytes=None, *, int=None, version=None):
        if [hex, bytes, int].count(None) != 2:
            raise TypeError("one of the hex, bytes or int arguments must be given")
        if hex is not None:
            digits = hex.removeprefix("urn:").removeprefix("uuid:").strip("{}").replace("-", "")
            if len(digits) != 32:
                raise ValueError("badly formed hexadecimal UUID string")
            int = _int(digits, 16)
        elif bytes is not None:
            if len(bytes) != 16:
                raise ValueError("bytes is not a 16-char string")
            int = _int.from_bytes(bytes)
        if not 0 <= int < 1 << 128:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None and not 1 <= version <= 5:
            raise ValueError("illegal version number")
        self._number = int if version is None else int & ~(3 << 62 | 15 << 76) | 2 << 62 | version << 76

    int, hex = property(lambda self: self._number), property(lambda self: f"{self._number:032x}")
    bytes, urn = property(lambda self: _bytes.fromhex(self.hex)), property(lambda self: f"urn:uuid:{self}")
    version = property(lambda self: self._number >> 76 & 15 if self._number >> 62 & 3 == 2 else None)

    def __str__(self):
        return "-".join(self.hex[start:end] for start, end in ((0, 8), (8, 12), (12, 16), (16, 20), (20, 32)))

    def __repr__(self):
        return f"UUID('{self}')"

    def __int__(self):
        return self._number

    def __hash__(self):
        return hash(self._number)

    def __eq__(self, other):
        return self._number == other._number if isinstance(other, UUID) else NotImplemented

    def __lt__(self, other):
        return self._number < other._number if isinstance(other, UUID) else NotImplemented


NAMESPACE_DNS, NAMESPACE_URL, NAMESPACE_OID, NAMESPACE_X500 = [UUID(f"6ba7b81{n}-9dad-11d1-80b4-00c04fd430c8") for n in (0, 1, 2, 4)]
_GREGORIAN = 122192928000000000  # tenths of a microsecond from 1582 to 1970


def uuid1(node=None, clock_seq=None):
    """The node is random, and marked as no machine's address."""
    now, noise = _time.time_ns() // 100 + _GREGORIAN, _int.from_bytes(_os.urandom(8))
    node, clock_seq = noise % (1 << 48) | 1 << 40 if node is None else node, noise >> 48 if clock_seq is None else clock_seq
    return UUID(f"{now % (1 << 32):08x}{now >> 32 & 0xFFFF:04x}{now >> 48:04x}{clock_seq & 0xFFFF:04x}{node:012x}", version=1)


def uuid4():
    return UUID(bytes=_os.urandom(16), version=4)


def _hashed(algorithm, version, namespace, name):
    import hashlib

    digest = getattr(hashlib, algorithm)(namespace.bytes + (name.encode() if isinstance(name, str) else name)).digest()
    return UUID(bytes=digest[:16], version=version)


def uuid3(namespace, name):
    return _hashed("md5", 3, namespace, name)


def uuid5(namespace, name):
    return _hashed("sha1", 5, namespace, name)

"""Bytes as digits of base 64, 32 or 16."""

import _base64
import binascii as _binascii

_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_DIGITS = _LETTERS + _LETTERS.lower() + b"0123456789+/"
_OTHERS = bytes(range(256)).translate(None, _DIGITS + b"=")


def _padded(digits, group):
    return digits + b"=" * (-len(digits) % group)


def b64encode(s, altchars=None):
    text = _padded(_base64._encode(64, s), 4)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s, altchars=None, validate=False):
    """Unless it validates, it skips what is no digit, and stops at the first group that padding fills."""
    text = _binascii._ascii(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_binascii._ascii(altchars), b"+/"))
    if validate and text.rstrip(b"=").translate(None, _DIGITS):
        raise _binascii.Error("Only base64 data is allowed")
    if validate and text != _padded(text.rstrip(b"="), 4):
        raise _binascii.Error("Incorrect padding")
    start, *rest = text.translate(None, _OTHERS).split(b"=")
    digits, pads = bytearray(start), 0
    for part in rest:
        pads += 1
        if len(digits) % 4 > 1 and len(digits) % 4 + pads >= 4:
            return _base64._decode(64, digits)
        if part:
            digits += part
            pads = 0
    if len(digits) % 4:
        raise _binascii.Error("Incorrect padding")
    return _base64._decode(64, digits)


standard_b64encode, standard_b64decode, decodebytes = b64encode, b64decode, b64decode


def urlsafe_b64encode(s):
    return b64encode(s, b"-_")


def urlsafe_b64decode(s):
    return b64decode(s, b"-_")


def encodebytes(s):
    text = b64encode(s)
    return b"".join(text[i : i + 76] + b"\n" for i in range(0, len(text), 76))


def b32encode(s):
    return _padded(_base64._encode(32, s), 8)


def b32decode(s, casefold=False):
    text = _binascii._ascii(s).upper() if casefold else _binascii._ascii(s)
    digits = text.rstrip(b"=")
    if text != _padded(digits, 8) or len(digits) % 8 in (1, 3, 6):
        raise _binascii.Error("Incorrect padding")
    if digits.translate(None, _LETTERS + b"234567"):
        raise _binascii.Error("Non-base32 digit found")
    return _base64._decode(32, digits)


def b16encode(s):
    return _binascii.hexlify(s).upper()


def b16decode(s, casefold=False):
    if not casefold and s != s.upper():
        raise _binascii.Error("Non-base16 digit found")
    return _binascii.unhexlify(s)

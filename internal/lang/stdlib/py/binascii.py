"""Bytes as hexadecimal digits."""

from zlib import crc32  # noqa: F401


class Error(ValueError):
    pass


def _ascii(text):
    if not isinstance(text, str):
        return b"".join([text])
    if not text.isascii():
        raise ValueError("string argument should contain only ASCII characters")
    return text.encode()


def hexlify(data, *separator):
    return b"".join([data]).hex(*separator).encode()


def unhexlify(hexstr):
    digits = _ascii(hexstr)
    if len(digits) % 2:
        raise Error("Odd-length string")
    if digits.translate(None, b"0123456789abcdefABCDEF"):
        raise Error("Non-hexadecimal digit found")
    return bytes.fromhex(digits.decode())


b2a_hex, a2b_hex = hexlify, unhexlify

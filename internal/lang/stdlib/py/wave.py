"""WAV files of integer samples."""

import builtins as _builtins
import os as _os
import struct as _struct
from collections import namedtuple as _namedtuple

_wave_params = _namedtuple("_wave_params", "nchannels sampwidth framerate nframes comptype compname")


class Error(Exception):
    pass


class _Wave:
    """The samples are held in memory."""

    _channels = _width = _rate = _at = 0

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def getnchannels(self):
        return self._channels

    def getsampwidth(self):
        return self._width

    def getframerate(self):
        return self._rate

    def getnframes(self):
        return len(self._data) // (self._channels * self._width or 1)

    def getcomptype(self):
        return "NONE"

    def getcompname(self):
        return "not compressed"

    def getparams(self):
        return _wave_params(self._channels, self._width, self._rate, self.getnframes(), self.getcomptype(), self.getcompname())


class Wave_read(_Wave):
    def __init__(self, f):
        if isinstance(f, (str, _os.PathLike)):
            with _builtins.open(f, "rb") as file:
                whole = file.read()
        else:
            whole = f.read()
        if whole[:4] != b"RIFF" or whole[8:12] != b"WAVE":
            raise Error("not a WAVE file" if whole[:4] == b"RIFF" else "file does not start with RIFF id")
        chunks, at = {}, 12
        while at + 8 <= len(whole):
            name, size = _struct.unpack_from("<4sI", whole, at)
            chunks.setdefault(name, whole[at + 8 : at + 8 + size])
            at += 8 + size + size % 2
        if len(chunks.get(b"fmt ", b"")) < 16 or b"data" not in chunks:
            raise Error("fmt chunk and/or data chunk missing")
        kind, self._channels, self._rate, _, _, bits = _struct.unpack_from("<HHIIHH", chunks[b"fmt "])
        if kind != 1 and (kind, chunks[b"fmt "][24:26]) != (0xFFFE, b"\1\0"):
            raise Error(f"unknown format: {kind}")
        self._width, self._data = (bits + 7) // 8, chunks[b"data"]

    def readframes(self, nframes):
        start, size = self._at, self._channels * self._width
        self._at = self.getnframes() if nframes < 0 else min(start + nframes, self.getnframes())
        return self._data[start * size : self._at * size]

    def tell(self):
        return self._at

    def setpos(self, pos):
        if not 0 <= pos <= self.getnframes():
            raise Error("position not in range")
        self._at = pos

    def rewind(self):
        self._at = 0

    def close(self):
        pass


class Wave_write(_Wave):
    def __init__(self, f):
        import atexit

        self._owned = isinstance(f, (str, _os.PathLike))
        self._file, self._data = _builtins.open(f, "wb") if self._owned else f, bytearray()
        atexit.register(self.close)

    def setnchannels(self, nchannels):
        self._channels = nchannels

    def setsampwidth(self, sampwidth):
        self._width = sampwidth

    def setframerate(self, framerate):
        self._rate = round(framerate)

    def setnframes(self, nframes):
        """The frames are counted at the end."""

    def setcomptype(self, comptype, compname):
        if comptype != "NONE":
            raise Error("unsupported compression type")

    def setparams(self, params):
        self._channels, self._width = params[:2]
        self.setframerate(params[2])
        self.setcomptype(*params[4:])

    def writeframes(self, data):
        self._data += data.tobytes() if hasattr(data, "tobytes") else data

    writeframesraw, tell = writeframes, _Wave.getnframes

    def close(self):
        file, self._file = self._file, None
        if file is None:
            return
        size, frame = len(self._data), self._channels * self._width
        if not frame or not self._rate:
            raise Error("the channels, the sample width and the frame rate must be set")
        file.write(_struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + size, b"WAVEfmt ", 16, 1, self._channels, self._rate, self._rate * frame, frame, 8 * self._width, b"data", size))
        file.write(self._data)
        file.close() if self._owned else file.flush()


def open(f, mode=None):
    mode = mode or getattr(f, "mode", "rb")
    if mode not in ("r", "rb", "w", "wb"):
        raise Error("mode must be 'r', 'rb', 'w', or 'wb'")
    return Wave_read(f) if mode[0] == "r" else Wave_write(f)

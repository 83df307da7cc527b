"""ZIP archives whose members are stored or deflated. A member is held whole in memory."""

import io as _io
import os as _os
import struct as _struct
import time as _time
import zlib as _zlib

ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA = 0, 8, 12, 14
_LOCAL, _CENTRAL, _END, _END64 = map(_struct.Struct, ("<4s5H3L2H", "<4s6H3L5H2L", "<4s4H2LH", "<4sQ2H2L4Q"))
_LOCATOR_SIZE, _TOO_LARGE = 20, 0xFFFFFFFF
_ENCRYPTED, _UTF8 = 1, 0x800
_UNIX_2_0 = 0x314  # the system and the version that made an entry


class BadZipFile(Exception):
    pass


class LargeZipFile(Exception):
    pass


error = BadZipfile = BadZipFile


class ZipInfo:
    compress_type = compress_size = file_size = CRC = flag_bits = external_attr = header_offset = 0
    comment = extra = b""

    def __init__(self, filename="NoName", date_time=(1980, 1, 1, 0, 0, 0)):
        if date_time[0] < 1980:
            raise ValueError("ZIP does not support timestamps before 1980")
        self.filename, self.date_time = filename, tuple(date_time)

    def is_dir(self):
        return self.filename.endswith("/")

    def __repr__(self):
        return f"<ZipInfo filename={self.filename!r} file_size={self.file_size}>"

    def _fields(self):
        """Returns what the local header and the directory have in common."""
        year, month, day, hour, minute, second = self.date_time
        moment = hour << 11 | minute << 5 | second // 2, year - 1980 << 9 | month << 5 | day
        return 20, self.flag_bits, self.compress_type, *moment, self.CRC, self.compress_size, self.file_size, len(self._name()), 0

    def _name(self):
        return self.filename.encode(_encoding(self.flag_bits))


def _encoding(flags):
    return "utf-8" if flags & _UTF8 else "cp437"


def _unpack(record, magic, data):
    if len(data) < record.size or not data.startswith(magic):
        raise BadZipFile("File is not a zip file" if record is _END else "Bad magic number in the zip file")
    return record.unpack(data[: record.size])[1:]


def _widen(info):
    """Sizes that do not fit in four bytes stand in an extra field."""
    extra = _io.BytesIO(info.extra)
    while len(head := extra.read(4)) == 4:
        kind, size = _struct.unpack("<2H", head)
        field = _io.BytesIO(extra.read(size))
        for name in ("file_size", "compress_size", "header_offset") if kind == 1 else ():
            if getattr(info, name) == _TOO_LARGE:
                setattr(info, name, int.from_bytes(field.read(8), "little"))


def _directory(file):
    """Returns the entries, where their directory starts, and the comment."""
    tail_start = file.seek(max(file.seek(0, 2) - 0x10000 - _END.size - _LOCATOR_SIZE - _END64.size, 0))
    tail = file.read()
    end = max(tail.rfind(b"PK\5\6"), 0)
    *_, size, start, comment_size = _unpack(_END, b"PK\5\6", tail[end:])
    comment = tail[end + _END.size :][:comment_size]
    if tail[:end][-_LOCATOR_SIZE:].startswith(b"PK\6\7"):
        end -= _LOCATOR_SIZE + _END64.size
        *_, size, start = _unpack(_END64, b"PK\6\6", tail[end:])
    before = tail_start + end - size - start  # other bytes may precede the archive
    if before < 0:
        raise BadZipFile("Bad offset for central directory")
    file.seek(before + start)
    records, entries = _io.BytesIO(file.read(size)), []
    while head := records.read(_CENTRAL.size):
        _, _, flags, method, time, date, crc, packed, whole, *lengths, _, _, attributes, offset = _unpack(_CENTRAL, b"PK\1\2", head)
        name, extra, remark = map(records.read, lengths)
        info = ZipInfo(name.decode(_encoding(flags)), ((date >> 9) + 1980, date >> 5 & 15, date & 31, time >> 11, time >> 5 & 63, time % 32 * 2))
        vars(info).update(flag_bits=flags, compress_type=method, CRC=crc, compress_size=packed, file_size=whole)
        vars(info).update(external_attr=attributes, header_offset=offset, extra=extra, comment=remark)
        _widen(info)
        info.header_offset += before
        entries.append(info)
    return entries, before + start, comment


def _check_method(method):
    if method not in (ZIP_STORED, ZIP_DEFLATED):
        raise NotImplementedError(f"numjit's zipfile has no compression method {method}, only ZIP_STORED and ZIP_DEFLATED")


class _Member(_io.BytesIO):
    name = None


class _Writer(_Member):
    def __init__(self, store):
        super().__init__()
        self._store = store

    def close(self, *exception):
        if not self.closed:
            self._store(self.getvalue())
        super().close()

    __exit__ = close


class ZipFile:
    fp = None

    def __init__(self, file, mode="r", compression=ZIP_STORED, allowZip64=True, compresslevel=None):
        if mode not in ("r", "w", "x", "a"):
            raise ValueError("ZipFile requires mode 'r', 'w', 'x', or 'a'")
        _check_method(compression)
        self.mode, self.compression, self.compresslevel, self._own = mode, compression, compresslevel, isinstance(file, (str, _os.PathLike))
        self.filename = _os.fspath(file) if self._own else getattr(file, "name", None)
        if self._own:
            file = open(file, "rb" if mode == "r" else "r+b" if mode == "a" and _os.path.exists(file) else "x+b" if mode == "x" else "w+b")
        try:
            filled = mode == "r" or mode == "a" and file.seek(0, 2)
            self.filelist, self._end, self.comment = _directory(file) if filled else ([], file.tell(), b"")
        except BadZipFile:
            if self._own:
                file.close()
            raise
        self.fp, self.NameToInfo = file, {info.filename: info for info in self.filelist}

    def __enter__(self):
        return self

    def _file(self):
        if not self.fp:
            raise ValueError("Attempt to use ZIP archive that was already closed")
        return self.fp

    def namelist(self):
        return [info.filename for info in self.filelist]

    def infolist(self):
        return self.filelist

    def getinfo(self, name):
        if not isinstance(name, ZipInfo) and name not in self.NameToInfo:
            raise KeyError(f"There is no item named {name!r} in the archive")
        return self.NameToInfo.get(name, name)

    def printdir(self, file=None):
        print(f"{'File Name':46} {'Modified    ':>19} {'Size':>12}", file=file)
        for info in self.filelist:
            print("{:46} {}-{:02}-{:02} {:02}:{:02}:{:02} {:12}".format(info.filename, *info.date_time, info.file_size), file=file)

    def read(self, name, pwd=None):
        info, file = self.getinfo(name), self._file()
        if info.flag_bits & _ENCRYPTED:
            raise NotImplementedError(f"{info.filename!r} is encrypted, and numjit's zipfile takes no password")
        _check_method(info.compress_type)
        if info.header_offset + info.compress_size > self._end:
            raise BadZipFile(f"Truncated file {info.filename!r}")
        file.seek(info.header_offset)
        file.seek(sum(_unpack(_LOCAL, b"PK\3\4", file.read(_LOCAL.size))[-2:]), 1)
        data = file.read(info.compress_size)
        data = _zlib.decompress(data, -15) if info.compress_type else data
        if _zlib.crc32(data) != info.CRC:
            raise BadZipFile(f"Bad CRC-32 for file {info.filename!r}")
        return data

    def open(self, name, mode="r", pwd=None, *, force_zip64=False):
        if mode not in ("r", "w"):
            raise ValueError('open() requires mode "r" or "w"')
        member = _Member(self.read(name)) if mode == "r" else _Writer(lambda data: self.writestr(name, data))
        member.name = getattr(name, "filename", name)
        return member

    def testzip(self):
        for info in self.filelist:
            try:
                self.read(info)
            except BadZipFile:
                return info.filename
        return None

    def extract(self, member, path=None, pwd=None):
        """No name leads out of the folder, on any system."""
        info, folder = self.getinfo(member), _os.getcwd() if path is None else _os.fspath(path)
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        target, data = _os.path.join(folder or ".", *parts), self.read(info)
        _os.makedirs(target if info.is_dir() else _os.path.dirname(target), exist_ok=True)
        if not info.is_dir():
            with open(target, "wb") as file:
                file.write(data)
        return _os.path.normpath(target)

    def extractall(self, path=None, members=None, pwd=None):
        for member in self.filelist if members is None else members:
            self.extract(member, path)

    def writestr(self, zinfo_or_arcname, data, compress_type=None, compresslevel=None):
        info, file, data = zinfo_or_arcname, self._file(), data.encode() if isinstance(data, str) else bytes(data)
        if self.mode == "r":
            raise ValueError("write() requires mode 'w', 'x', or 'a'")
        if not isinstance(info, ZipInfo):
            info = ZipInfo(info, _time.localtime()[:6])
            info.compress_type = ZIP_STORED if info.is_dir() else self.compression
        info.compress_type = info.compress_type if compress_type is None else compress_type
        _check_method(info.compress_type)
        level = next(level for level in (compresslevel, self.compresslevel, -1) if level is not None)
        packed = _zlib.compress(data, level, -15) if info.compress_type else data
        if max(len(data), self._end + len(packed) + (1 << 17)) >= _TOO_LARGE or len(self.filelist) >= 0xFFFF:
            raise LargeZipFile("numjit's zipfile writes at most 4 GiB and 65,535 members")
        vars(info).update(CRC=_zlib.crc32(data), file_size=len(data), compress_size=len(packed), header_offset=self._end)
        info.flag_bits, info.external_attr = _UTF8 * (not info.filename.isascii()), info.external_attr or (0o40755 if info.is_dir() else 0o100644) << 16
        file.seek(self._end)
        file.write(_LOCAL.pack(b"PK\3\4", *info._fields()) + info._name())
        file.write(packed)
        self._end, self.NameToInfo[info.filename] = file.tell(), info
        self.filelist.append(info)

    def write(self, filename, arcname=None, compress_type=None, compresslevel=None):
        name, folder = _os.path.normpath(_os.fspath(filename if arcname is None else arcname)).lstrip("/"), _os.path.isdir(filename)
        info = ZipInfo(name + "/" * folder, max(tuple(_time.localtime(_os.path.getmtime(filename))[:6]), ZipInfo().date_time))
        if folder:
            self.writestr(info, b"")
            return
        with open(filename, "rb") as file:
            self.writestr(info, file.read(), self.compression if compress_type is None else compress_type, compresslevel)

    def mkdir(self, zinfo_or_directory):
        self.writestr(zinfo_or_directory.rstrip("/") + "/" if isinstance(zinfo_or_directory, str) else zinfo_or_directory, b"")

    def close(self, *exception):
        file, self.fp = self.fp, None
        if file and self.mode != "r":
            records = b"".join(
                _CENTRAL.pack(b"PK\1\2", _UNIX_2_0, *info._fields(), len(info.comment), 0, 0, info.external_attr, info.header_offset) + info._name() + info.comment
                for info in self.filelist
            )
            file.seek(self._end)
            file.write(records + _END.pack(b"PK\5\6", 0, 0, *[len(self.filelist)] * 2, len(records), self._end, len(self.comment)) + self.comment)
            file.truncate()
            file.flush()
        if file and self._own:
            file.close()

    __exit__ = __del__ = close


def is_zipfile(filename):
    try:
        ZipFile(filename).close()
    except (OSError, BadZipFile):
        return False
    return True

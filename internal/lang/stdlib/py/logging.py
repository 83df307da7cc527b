"""Messages with levels, sent through a tree of loggers."""

import sys as _sys
import time as _time

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"
raiseExceptions = True
_names = {CRITICAL: "CRITICAL", ERROR: "ERROR", WARNING: "WARNING", INFO: "INFO", DEBUG: "DEBUG", NOTSET: "NOTSET"}
_loggers, _started, _disabled = {}, _time.time(), NOTSET


def addLevelName(level, levelName):
    _names[level] = levelName


def getLevelNamesMapping():
    return {"FATAL": FATAL, "WARN": WARN, **{name: level for level, name in _names.items()}}


def getLevelName(level):
    return _names.get(level) or getLevelNamesMapping().get(level, f"Level {level}")


def _level(level):
    if isinstance(level, int):
        return level
    if level not in getLevelNamesMapping():
        raise ValueError(f"Unknown level: {level!r}")
    return getLevelName(level)


def disable(level=CRITICAL):
    global _disabled
    _disabled = level


class LogRecord:
    threadName, thread, processName, process = "MainThread", 1, "MainProcess", 1

    def __init__(self, name, level, pathname, lineno, msg, args, exc_info, func=None, sinfo=None):
        self.name, self.levelno, self.levelname, self.msg, self.exc_info = name, level, getLevelName(level), msg, exc_info
        self.args = args[0] if args and len(args) == 1 and isinstance(args[0], dict) and args[0] else args
        self.pathname, self.filename, self.lineno, self.funcName = pathname, pathname.rpartition("/")[2], lineno, func
        self.module, self.stack_info, self.created = self.filename.removesuffix(".py"), sinfo, _time.time()
        self.msecs, self.relativeCreated = self.created % 1 * 1000 // 1, (self.created - _started) * 1000

    def getMessage(self):
        return str(self.msg) % self.args if self.args else str(self.msg)


class Formatter:
    converter = staticmethod(_time.localtime)

    def __init__(self, fmt=None, datefmt=None, style="%", validate=True, *, defaults=None):
        plain = {"%": "%(message)s", "{": "{message}", "$": "${message}"}
        if style not in plain:
            raise ValueError("Style must be one of: %,{,$")
        self._fmt, self.datefmt, self._style, self._defaults = fmt or plain[style], datefmt, style, defaults or {}

    def formatTime(self, record, datefmt=None):
        text = _time.strftime(datefmt or "%Y-%m-%d %H:%M:%S", self.converter(record.created))
        return text if datefmt else f"{text},{int(record.msecs):03}"

    def formatException(self, ei):
        from traceback import format_exception

        return "".join(format_exception(ei[1])).removesuffix("\n")

    def formatMessage(self, record):
        values = {**self._defaults, **vars(LogRecord), **vars(record)}
        if self._style == "$":
            from string import Template

            return Template(self._fmt).substitute(values)
        return self._fmt % values if self._style == "%" else self._fmt.format_map(values)

    def format(self, record):
        record.message = record.getMessage()
        if "asctime" in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        return text.removesuffix("\n") + "\n" + self.formatException(record.exc_info) if record.exc_info else text


class Filter:
    def __init__(self, name=""):
        self.name = name

    def filter(self, record):
        return not self.name or (record.name + ".").startswith(self.name + ".")


class Filterer:
    def __init__(self, level=NOTSET):
        self.level, self.filters = _level(level), []

    def setLevel(self, level):
        self.level = _level(level)

    def addFilter(self, filter):
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter):
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record):
        return all(getattr(each, "filter", each)(record) for each in self.filters)


class Handler(Filterer):
    name = formatter = None

    def setFormatter(self, fmt):
        self.formatter = fmt

    def format(self, record):
        return (self.formatter or Formatter()).format(record)

    def emit(self, record):
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record):
        if self.filter(record):
            self.emit(record)

    def handleError(self, record):
        from traceback import format_exc

        if raiseExceptions:
            _sys.stderr.write(f"--- Logging error ---\n{format_exc()}Message: {record.msg!r}\nArguments: {record.args}\n")

    def flush(self):
        pass

    def close(self):
        pass


class NullHandler(Handler):
    def emit(self, record):
        pass


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream=None):
        super().__init__()
        self.stream = _sys.stderr if stream is None else stream

    def setStream(self, stream):
        old, self.stream = self.stream, stream
        return old

    def flush(self):
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record):
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except Exception:
            self.handleError(record)


class FileHandler(StreamHandler):
    def __init__(self, filename, mode="a", encoding=None, delay=False, errors=None):
        from os.path import abspath

        super().__init__(open(filename, mode, encoding=encoding, errors=errors))
        self.baseFilename, self.mode = abspath(filename), mode

    def close(self):
        self.stream.close()


def _at_level(level):
    def method(self, msg, *args, **options):
        self.log(level, msg, *args, **options)

    return method


class _Levels:
    debug, info, warning, error, critical = map(_at_level, (DEBUG, INFO, WARNING, ERROR, CRITICAL))
    warn, fatal = warning, critical

    def exception(self, msg, *args, exc_info=True, **options):
        self.log(ERROR, msg, *args, exc_info=exc_info, **options)


class Logger(Filterer, _Levels):
    def __init__(self, name, level=NOTSET):
        super().__init__(level)
        self.name, self.parent, self.handlers, self.propagate, self.disabled = name, None, [], True, False

    def __repr__(self):
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def getChild(self, suffix):
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def getEffectiveLevel(self):
        return self.level or (self.parent.getEffectiveLevel() if self.parent else NOTSET)

    def isEnabledFor(self, level):
        return not self.disabled and level > _disabled and level >= self.getEffectiveLevel()

    def addHandler(self, hdlr):
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr):
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def _all_handlers(self):
        return self.handlers + (self.parent._all_handlers() if self.parent and self.propagate else [])

    def hasHandlers(self):
        return bool(self._all_handlers())

    def log(self, level, msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel=1):
        if not self.isEnabledFor(level):
            return
        frame = _sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__") == __name__:
            frame = frame.f_back
        for _ in range(stacklevel - 1):
            frame = frame.f_back or frame
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = _sys.exc_info()
        record = LogRecord(self.name, level, frame.f_code.co_filename, frame.f_lineno, msg, args, exc_info, frame.f_code.co_name)
        vars(record).update(extra or {})
        self.handle(record)

    def handle(self, record):
        if not self.filter(record):
            return
        handlers = self._all_handlers()
        if not handlers and record.levelno >= WARNING:
            handlers = [StreamHandler()]
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)


class RootLogger(Logger):
    pass


root = Logger.root = RootLogger("root", WARNING)


class LoggerAdapter(_Levels):
    def __init__(self, logger, extra=None):
        self.logger, self.extra = logger, extra

    def __getattr__(self, name):
        return getattr(self.logger, name)

    def process(self, msg, kwargs):
        return msg, {**kwargs, "extra": self.extra}

    def log(self, level, msg, *args, **options):
        msg, options = self.process(msg, options)
        self.logger.log(level, msg, *args, **options)


def getLogger(name=None):
    if not name or name == "root":
        return root
    if name not in _loggers:
        _loggers[name] = Logger(name)
        _loggers[name].parent = getLogger(name.rpartition(".")[0])
    return _loggers[name]


def basicConfig(*, filename=None, filemode="a", format=None, datefmt=None, style="%", level=None, stream=None,
                handlers=None, force=False, encoding=None, errors=None):
    while force and root.handlers:
        root.handlers.pop().close()
    if root.handlers:
        return
    if sum(target is not None for target in (filename, stream, handlers)) > 1:
        raise ValueError("only one of 'filename', 'stream' and 'handlers' may be given")
    if handlers is None:
        handlers = [FileHandler(filename, filemode, encoding, errors=errors) if filename else StreamHandler(stream)]
    formatter = Formatter(format, datefmt, style) if format else Formatter(BASIC_FORMAT, datefmt)
    for handler in handlers:
        handler.formatter = handler.formatter or formatter
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


def _on_root(name):
    def function(*args, **options):
        basicConfig()
        getattr(root, name)(*args, **options)

    return function


debug, info, warning, error, critical = map(_on_root, ("debug", "info", "warning", "error", "critical"))
warn, fatal, exception, log = warning, critical, _on_root("exception"), _on_root("log")


def shutdown():
    for logger in (root, *_loggers.values()):
        for handler in logger.handlers:
            handler.close()


_displaced = []  # the showwarning of before, while warnings are captured


def captureWarnings(capture):
    import warnings

    def show(message, category, filename, lineno, file=None, line=None):
        getLogger("py.warnings").warning("%s", warnings.formatwarning(message, category, filename, lineno, line))

    if capture and not _displaced:
        _displaced.append(warnings.showwarning)
        warnings.showwarning = show
    elif not capture and _displaced:
        warnings.showwarning = _displaced.pop()

"""The older way to say whether to copy."""

import enum


class _CopyMode(enum.Enum):
    __module__ = "numpy"
    ALWAYS, NEVER, IF_NEEDED = True, False, 2

    def __bool__(self):
        if self is _CopyMode.IF_NEEDED:
            raise ValueError(f"{self} is neither True nor False.")
        return self.value

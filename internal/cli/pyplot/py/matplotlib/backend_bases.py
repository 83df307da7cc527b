"""There is no window, so no event comes."""

import enum

MouseButton = enum.IntEnum("MouseButton", {"LEFT": 1, "MIDDLE": 2, "RIGHT": 3, "BACK": 8, "FORWARD": 9})


class Event:
    pass


KeyEvent = MouseEvent = PickEvent = Event

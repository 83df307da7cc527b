"""Programs take the maker of cycles from here."""

from cycler import cycler  # noqa: F401

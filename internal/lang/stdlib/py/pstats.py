"""A stand-in, which has no figures to show."""

import enum as _enum
from cProfile import Profile as _Profile

SortKey = _enum.StrEnum("SortKey", "CALLS CUMULATIVE FILENAME LINE NAME NFL PCALLS STDNAME TIME")


class Stats:
    def __init__(self, *profiles, stream=None):
        pass

    def sort_stats(self, *keys):
        return self

    strip_dirs = reverse_order = add = sort_stats
    print_stats = print_callers = print_callees = dump_stats = _Profile.print_stats

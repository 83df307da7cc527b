"""How the class of an argument reaches the result of a NumPy function.

A rule runs when an argument is an instance of a script's class, and none overrides __array_function__.
It gets the function for plain arrays, and then the arguments, the first of them by position.
"""

from . import computing, converting, delegating, rearranging  # noqa: F401
from . import matrices  # noqa: F401 (last, as it builds on their rules)
from .rules import RULES, specialise  # noqa: F401

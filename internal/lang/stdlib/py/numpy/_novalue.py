"""np._NoValue, the default of a keyword that is handed on only if it was given."""


class _NoValueType:
    def __repr__(self):
        return "<no value>"


_NoValue = _NoValueType()

"""A legend draws each sample in the usual way, whatever handler it is given."""


class HandlerBase:
    def __init__(self, *args, **settings):
        pass


HandlerLine2D = HandlerTuple = HandlerPatch = HandlerPathCollection = HandlerLineCollection = HandlerErrorbar = HandlerBase

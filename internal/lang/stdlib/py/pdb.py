"""Programs often import the debugger without using it."""


def set_trace(*, header=None):
    raise NotImplementedError("pdb.set_trace: numjit has no debugger")

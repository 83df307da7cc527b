"""Takes points in three dimensions to the flat coordinates that annotations and arrows have there."""

import numpy as np


def proj_transform(xs, ys, zs, M):
    return tuple(np.tensordot(M[:3], np.array(np.broadcast_arrays(xs, ys, zs, 1.0), float), 1))

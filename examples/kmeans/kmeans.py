"""Clusters random points by k-means, started by k-means++."""
import numpy as np


def blobs(rng, k, n):
    centres = rng.uniform(-10, 10, size=(k, 3))
    return centres[rng.integers(0, k, size=n)] + rng.normal(0, 2.5, size=(n, 3))


def squared_distances(x, centres):
    return ((x[:, None] - centres) ** 2).sum(axis=2)


def start(rng, x, k):
    centres = x[rng.integers(0, len(x), size=1)]
    while len(centres) < k:
        nearest = squared_distances(x, centres).min(axis=1)
        chosen = rng.choice(len(x), p=nearest / nearest.sum())
        centres = np.vstack([centres, x[chosen]])
    return centres


def kmeans(rng, x, k):
    centres = start(rng, x, k)
    for step in range(1, 101):
        labels = squared_distances(x, centres).argmin(axis=1)
        sums = np.zeros_like(centres)
        np.add.at(sums, labels, x)
        counts = np.bincount(labels, minlength=k)[:, None]
        moved = np.where(counts > 0, sums / np.maximum(counts, 1), centres)
        if np.allclose(moved, centres, atol=1e-9):
            break
        centres = moved
    return centres, labels, step


rng = np.random.default_rng(7)
x = blobs(rng, 5, 2000)
centres, labels, steps = kmeans(rng, x, 5)
order = centres[:, 0].argsort()
print("steps:", steps)
print("sizes:", np.bincount(labels, minlength=5)[order])
print(np.array_str(centres[order], precision=4, suppress_small=True))
print("inertia: %.4f" % ((x - centres[labels]) ** 2).sum())

# More routines, with no target: a check that tuning for the others generalises.

## sort_rows
def setup():
    return (noise((2000, 500), 1),)
def run(a):
    return np.sort(a, axis=1)

## argsort
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.argsort(a)

## topk
def setup():
    return (noise(1000000, 1).astype(np.float32),)
def run(a):
    return np.sort(np.argpartition(a, -10)[-10:])

## pctl
def setup():
    return (noise((1000, 1000), 1),)
def run(a):
    return np.percentile(a, [10, 90], axis=0)

## searchsorted
def setup():
    return (np.sort(noise(1000000, 1)), noise(1000000, 2),)
def run(a, b):
    return np.searchsorted(a, b)

## isin
def setup():
    return ((noise(1000000, 1) * 1000000.0).astype(np.int64), (noise(1000000, 2) * 1000000.0).astype(np.int64)[:10000],)
def run(a, b):
    return np.isin(a, b)

## uniq_counts
def setup():
    return ((noise(1000000, 1) * 1000000000.0).astype(np.int64),)
def run(a):
    return np.unique(a, return_counts=True)[1]

## bincount
def setup():
    return ((noise(1000000, 1) * 1000).astype(np.int64), noise(1000000, 2),)
def run(a, b):
    return np.bincount(a, weights=b)

## interp
def setup():
    return (noise(1000000, 1), np.linspace(0, 1, 1000),)
def run(a, b):
    return np.interp(a, b, b * b)

## convolve
def setup():
    return (noise(1000000, 1), noise(50, 2),)
def run(a, b):
    return np.convolve(a, b)

## cov
def setup():
    return (noise((50, 20000), 1),)
def run(a):
    return np.cov(a)

## where_idx
def setup():
    return (noise((1000, 1000), 1),)
def run(a):
    return np.where(a > 0.9)[1]

## mask_rows
def setup():
    return (noise((200000, 6), 1),)
def run(a):
    return a[a[:, 4] > 0.5]

## cols
def setup():
    return (noise((2000, 1000), 1), (noise(1000000, 1) * 1000).astype(np.int64)[:300],)
def run(a, b):
    return a[:, b]

## mm200
def setup():
    return (noise((200, 200), 1),)
def run(a):
    return a @ a

## mm64
def setup():
    return (noise((64, 64), 1),)
def run(a):
    return a @ a

## gram
def setup():
    return (noise((20000, 100), 1),)
def run(a):
    return a.T @ a

## bmm
def setup():
    return (noise((96, 128, 64), 1).astype(np.float32),)
def run(a):
    return a @ a.transpose(0, 2, 1)

## vecmat
def setup():
    return (noise((2000, 2000), 1), noise(2000, 2),)
def run(a, b):
    return b @ a

## dot1e6
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return a @ b

## dot1e5
def setup():
    return (noise(100000, 1), noise(100000, 2),)
def run(a, b):
    return a @ b

## skinny
def setup():
    return (noise((500000, 3), 1), noise((3, 3), 2),)
def run(a, b):
    return a @ b

## einsum_rows
def setup():
    return (noise((100000, 32), 1),)
def run(a):
    return np.einsum('ij,ij->i', a, a)

## inv
def setup():
    return (noise((500, 500), 1) + 50*np.eye(500),)
def run(a):
    return np.linalg.inv(a)

## chol
def setup():
    return (noise((800, 800), 1) + 800*np.eye(800),)
def run(a):
    return np.linalg.cholesky(a)

## svd
def setup():
    return (noise((400, 300), 1),)
def run(a):
    return np.linalg.svd(a, full_matrices=False)[1]

## eigh
def setup():
    return (noise((400, 400), 1),)
def run(a):
    return np.linalg.eigh(a)[0]

## qr
def setup():
    return (noise((800, 300), 1),)
def run(a):
    return np.linalg.qr(a)[1]

## lstsq
def setup():
    return (noise((20000, 30), 1), noise(20000, 2),)
def run(a, b):
    return np.linalg.lstsq(a, b)[0]

## eig
def setup():
    return (noise((200, 200), 1),)
def run(a):
    return np.sort(np.abs(np.linalg.eig(a)[0]))

## fft2
def setup():
    return (noise((512, 512), 1),)
def run(a):
    return np.fft.fft2(a)

## rfft
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.fft.rfft(a)

## shuffle
def setup():
    return (1000000,)
def run(a):
    return np.random.default_rng(1).permutation(a)

## poisson
def setup():
    return (300000,)
def run(a):
    return np.random.default_rng(1).poisson(4.0, a)

## gamma
def setup():
    return (300000,)
def run(a):
    return np.random.default_rng(1).gamma(2.0, size=a)

## binomial
def setup():
    return (300000,)
def run(a):
    return np.random.default_rng(1).binomial(10, 0.3, size=a)

## vstack_many
def setup():
    return (noise((2000, 100), 1),)
def run(a):
    return np.vstack([r for r in a])

## window
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.lib.stride_tricks.sliding_window_view(a, 20).mean(axis=1)

## hist2d
def setup():
    return (noise((2, 500000), 1),)
def run(a):
    return np.histogram2d(a[0], a[1], 50)[0]

## nanmax
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.nanmax(a)

## kron
def setup():
    return (noise((40, 40), 1),)
def run(a):
    return np.kron(a, a)

## delete
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.delete(a, np.arange(0, 1000000, 7))

## reduceat
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.add.reduceat(a, np.arange(0, 1000000, 10))

## packbits
def setup():
    return (noise(1000000, 1) > 0.5,)
def run(a):
    return np.packbits(a)

# More single calls, with no target: a check that tuning for the others generalises.

## mul_1e4
def setup():
    return (noise(10000, 1), noise(10000, 2),)
def run(a, b):
    return a * b

## mul_1e6
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return a * b

## less
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return a < b

## add_row
def setup():
    return (noise((2000, 2000), 1), noise(2000, 2),)
def run(a, b):
    return a + b

## add_col3
def setup():
    return (noise((500000, 3), 1), noise((500000, 1), 2),)
def run(a, b):
    return a * b

## add_T
def setup():
    return (noise((2000, 2000), 1), noise((2000, 2000), 1),)
def run(a, b):
    return a + b.T

## copy
def setup():
    return (noise(1000000, 1),)
def run(a):
    return a.copy()

## zeros
def setup():
    return (1000000,)
def run(a):
    return np.zeros(a)

## ones
def setup():
    return (1000000,)
def run(a):
    return np.ones(a)

## arange
def setup():
    return (1000000,)
def run(a):
    return np.arange(a)

## linspace
def setup():
    return (1000000,)
def run(a):
    return np.linspace(0, 1, a)

## max
def setup():
    return (noise(1000000, 1),)
def run(a):
    return a.max()

## argmax
def setup():
    return (noise(1000000, 1),)
def run(a):
    return a.argmax()

## argmin_ax0
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.argmin(axis=0)

## max_ax0
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.max(axis=0)

## mean_ax1
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.mean(axis=1)

## mean_ax0_short
def setup():
    return (noise((500000, 3), 1),)
def run(a):
    return a.mean(axis=0)

## img_mean
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a):
    return a.mean(axis=(0, 1))

## img_max
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a):
    return a.max(axis=2)

## sum_u8
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a):
    return a.sum()

## any
def setup():
    return (noise(1000000, 1) > 2,)
def run(a):
    return a.any()

## any_early
def setup():
    return (noise(1000000, 1) > 0.5,)
def run(a):
    return a.any()

## sum_bool
def setup():
    return (noise(1000000, 1) > 0.5,)
def run(a):
    return a.sum()

## count_nonzero
def setup():
    return (noise(1000000, 1) > 0.5,)
def run(a):
    return np.count_nonzero(a)

## nonzero
def setup():
    return (noise(1000000, 1) > 0.5,)
def run(a):
    return np.nonzero(a)[0]

## prod
def setup():
    return (noise(1000000, 1) * 1e-6 + 1,)
def run(a):
    return a.prod()

## var_ax0
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.var(axis=0)

## cumsum_ax0
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.cumsum(axis=0)

## cumsum_ax1
def setup():
    return (noise((2000, 2000), 1),)
def run(a):
    return a.cumsum(axis=1)

## cummax
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.maximum.accumulate(a)

## sum_ax_small
def setup():
    return (noise((10, 10), 1),)
def run(a):
    for i in range(1000):
        result = a.sum(axis=0)
    return result

## bcast_small
def setup():
    return (noise((10, 10), 1), noise(10, 2),)
def run(a, b):
    for i in range(1000):
        result = a + b
    return result

## concat_small
def setup():
    return (noise(10, 1), noise(10, 2),)
def run(a, b):
    for i in range(1000):
        result = np.concatenate((a, b))
    return result

## zeros_small
def setup():
    return (10,)
def run(a):
    for i in range(1000):
        result = np.zeros(a)
    return result

## fancy_small
def setup():
    return (noise(10, 1),)
def run(a):
    for i in range(1000):
        result = a[[1, 3, 5]]
    return result

## mask_small
def setup():
    return (noise(10, 1),)
def run(a):
    for i in range(1000):
        result = a[a > 0.5]
    return result

## reshape_small
def setup():
    return (noise(12, 1),)
def run(a):
    for i in range(1000):
        result = a.reshape(3, 4).T
    return result

## to_f32
def setup():
    return (noise(1000000, 1),)
def run(a):
    return a.astype(np.float32)

## round
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.round(a, 2)

## clip
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.clip(a, 0.2, 0.8)

## isnan
def setup():
    return (noise(1000000, 1),)
def run(a):
    return np.isnan(a)

## flip
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a):
    return a[:, ::-1].copy()

## chw_u8
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a):
    return a.transpose(2, 0, 1).copy()

## T_f32
def setup():
    return (noise((2000, 2000), 1).astype(np.float32),)
def run(a):
    return a.T.copy()

## T_u8
def setup():
    return ((noise((2000, 2000), 1)*255).astype(np.uint8),)
def run(a):
    return a.T.copy()

## tile
def setup():
    return (noise(1000, 1),)
def run(a):
    return np.tile(a, 1000)

## repeat
def setup():
    return (noise(250000, 1),)
def run(a):
    return np.repeat(a, 4)

## pad
def setup():
    return (noise((1000, 1000), 1),)
def run(a):
    return np.pad(a, 2)

## stack
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return np.stack((a, b), axis=1)

## take_rows
def setup():
    return (noise((50000, 64), 1), (noise(20000, 2) * 50000).astype(int),)
def run(a, b):
    return a[b]

## lut
def setup():
    return ((noise(256, 1)*255).astype(np.uint8), (noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(a, b):
    return a[b]

## scatter
def setup():
    return (noise(1000000, 1), (noise(1000000, 2) * 1e6).astype(int),)
def run(a, b):
    a[b] = 1.0
    return a

## add_at
def setup():
    return (noise(1000000, 1), (noise(1000000, 2) * 1000).astype(int),)
def run(a, b):
    t = np.zeros(1000)
    np.add.at(t, b, a)
    return t

## pick2d
def setup():
    return (noise((100000, 10), 1), (noise(100000, 2) * 10).astype(int),)
def run(a, b):
    return a[np.arange(len(b)), b]

## outer
def setup():
    return (noise(1000, 1), noise(1000, 2),)
def run(a, b):
    return np.outer(a, b)

## allclose
def setup():
    return (noise(1000000, 1), noise(1000000, 1),)
def run(a, b):
    return np.allclose(a, b)

## array_equal
def setup():
    return (noise(1000000, 1), noise(1000000, 1),)
def run(a, b):
    return np.array_equal(a, b)

## from_list
def setup():
    return (noise(100000, 1).tolist(),)
def run(a):
    return np.array(a)

## tolist
def setup():
    return (noise(100000, 1),)
def run(a):
    return len(a.tolist())

## meshgrid
def setup():
    return (noise(1000, 1),)
def run(a):
    return np.meshgrid(a, a)[1]

## triu
def setup():
    return (noise((1000, 1000), 1),)
def run(a):
    return np.triu(a)

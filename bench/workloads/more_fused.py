# More whole expressions, with no target: a check that tuning for the others generalises.

## layer_norm
def setup():
    return (noise((2000, 768), 1).astype(np.float32), noise(768, 2).astype(np.float32), noise(768, 3).astype(np.float32),)
def run(x, g, b):
    m = x.mean(axis=-1, keepdims=True)
    v = x.var(axis=-1, keepdims=True)
    return (x - m) / np.sqrt(v + 1e-5) * g + b

## zscore_cols
def setup():
    return (noise((100000, 20), 1),)
def run(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)

## sigmoid
def setup():
    return (noise(1000000, 1).astype(np.float32),)
def run(x):
    return 1 / (1 + np.exp(-x))

## logsumexp
def setup():
    return (noise((2000, 500), 1),)
def run(x):
    m = x.max(axis=1)
    return m + np.log(np.exp(x - m[:, None]).sum(axis=1))

## cross_entropy
def setup():
    return (noise(1000000, 1) * 0.98 + 0.01, noise(1000000, 2) > 0.5,)
def run(p, y):
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

## rmse
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return np.sqrt(np.mean((a - b) ** 2))

## horner
def setup():
    return (noise(1000000, 1),)
def run(x):
    return ((((0.3 * x + 1.2) * x - 0.7) * x + 0.1) * x - 2) * x + 1

## poly_pow
def setup():
    return (noise(1000000, 1),)
def run(x):
    return 0.25 * x**3 + 0.75 * x**2 - 1.5 * x - 2

## gray
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(im):
    return (0.299 * im[..., 0] + 0.587 * im[..., 1] + 0.114 * im[..., 2]).astype(np.uint8)

## blend
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8), (noise((1080, 1920, 3), 1) * 255).astype(np.uint8)[::-1].copy(),)
def run(a, b):
    return np.clip(a * 0.7 + b * 0.4, 0, 255).astype(np.uint8)

## chw
def setup():
    return ((noise((1080, 1920, 3), 1) * 255).astype(np.uint8),)
def run(im):
    return np.ascontiguousarray((im[:, :, ::-1].astype(np.float32) / 255).transpose(2, 0, 1))

## life
def setup():
    return ((noise((1000, 1000), 1) > 0.7).astype(np.uint8),)
def run(z):
    n = z[:-2, :-2] + z[:-2, 1:-1] + z[:-2, 2:] + z[1:-1, :-2] + z[1:-1, 2:] + z[2:, :-2] + z[2:, 1:-1] + z[2:, 2:]
    return (n == 3) | ((z[1:-1, 1:-1] == 1) & (n == 2))

## roll_laplace
def setup():
    return (noise((700, 700), 1),)
def run(u):
    return np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1) - 4 * u

## black_scholes
def setup():
    return (noise(1000000, 1) * 50 + 10, noise(1000000, 2) * 50 + 10, noise(1000000, 3) + 0.2,)
def run(s, k, t):
    d1 = (np.log(s / k) + 0.065 * t) / (0.3 * np.sqrt(t))
    d2 = d1 - 0.3 * np.sqrt(t)
    return s * 0.5 * (1 + np.tanh(0.8 * d1)) - k * np.exp(-0.02 * t) * 0.5 * (1 + np.tanh(0.8 * d2))

## kmeans_assign
def setup():
    return (noise((50000, 3), 1), noise((16, 3), 2),)
def run(p, c):
    return ((p[:, None, :] - c[None, :, :]) ** 2).sum(axis=2).argmin(axis=1)

## nbody
def setup():
    return (noise((600, 3), 1), noise(600, 2),)
def run(p, m):
    d = p[None, :, :] - p[:, None, :]
    r2 = (d ** 2).sum(axis=2) + 0.01
    return (d * (m / r2 ** 1.5)[:, :, None]).sum(axis=1)

## iou
def setup():
    return (noise((1000, 4), 1).astype(np.float32) + np.float32([0,0,1,1]),)
def run(b):
    w = np.maximum(0, np.minimum(b[:, None, 2], b[None, :, 2]) - np.maximum(b[:, None, 0], b[None, :, 0]))
    h = np.maximum(0, np.minimum(b[:, None, 3], b[None, :, 3]) - np.maximum(b[:, None, 1], b[None, :, 1]))
    area = (b[:, 2] - b[:, 0]) * (b[:, 3] - b[:, 1])
    return w * h / (area[:, None] + area[None, :] - w * h)

## count_between
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return np.count_nonzero((a > 0.2) & (a < 0.8) & (b != a))

## circle
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(x, y):
    return 4 * np.sum(x * x + y * y <= 1) / len(x)

## main_job
def setup():
    return (noise((1000000, 2), 1),)
def run(p):
    return np.sqrt(p[:, 0]**2 + p[:, 1]**2).mean()

## unit_rows
def setup():
    return (noise((500000, 3), 1),)
def run(p):
    return p / np.sqrt((p * p).sum(axis=1, keepdims=True))

## cosine
def setup():
    return (noise((10000, 256), 1).astype(np.float32), noise(256, 2).astype(np.float32),)
def run(m, q):
    return (m * q).sum(axis=1) / (np.linalg.norm(m, axis=1) * np.linalg.norm(q))

## adam
def setup():
    return (noise(1000000, 1).astype(np.float32), noise(1000000, 2).astype(np.float32),)
def run(w, g):
    m = np.zeros_like(w)
    v = np.zeros_like(w)
    w = w.copy()
    for t in range(1, 4):
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g * g
        w -= 0.01 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return w

## mandel_vec
def setup():
    return ((noise((400, 400), 1) - 0.7) * 0.5 + 0.5j * noise((400, 400), 2),)
def run(c):
    z = np.zeros_like(c)
    for i in range(10):
        z = z * z + c
    return np.abs(z) < 2

## gauss_grid
def setup():
    return (np.linspace(-3, 3, 1500),)
def run(x):
    return np.exp(-(x[:, None] ** 2 + x[None, :] ** 2) / 2)

## polar
def setup():
    return (noise(1000000, 1) - 0.5, noise(1000000, 2) - 0.5,)
def run(x, y):
    return np.hypot(x, y) * np.arctan2(y, x)

## quantise
def setup():
    return (noise(1000000, 1).astype(np.float32),)
def run(x):
    return np.clip(np.round(x * 300 - 150), -128, 127).astype(np.int8)

## minmax
def setup():
    return (noise(1000000, 1),)
def run(x):
    return (x - x.min()) / (x.max() - x.min())

## sobel
def setup():
    return (noise((1080, 1920), 1).astype(np.float32),)
def run(m):
    gx = m[1:-1, 2:] - m[1:-1, :-2]
    gy = m[2:, 1:-1] - m[:-2, 1:-1]
    return np.sqrt(gx * gx + gy * gy)

## leaky_1e4
def setup():
    return (noise(10000, 1) - 0.5,)
def run(x):
    return np.where(x > 0, x, 0.01 * x) * 2 + 1

## digits
def setup():
    return ((noise(1000000, 1) * 1e9).astype(np.int64),)
def run(x):
    return (x // 1000 % 10 + x % 7 * 3) % 11

## relu_mask
def setup():
    return (noise(1000000, 1) - 0.5,)
def run(x):
    y = x * 2 + 0.1
    y[y < 0] = 0
    return y

## masked_mean
def setup():
    return (noise(1000000, 1), noise(1000000, 2),)
def run(a, b):
    return a[(b > 0.3) & (b < 0.9)].mean()

## maxpool
def setup():
    return (noise((64, 224, 224), 1).astype(np.float32),)
def run(x):
    return x.reshape(64, 112, 2, 112, 2).max(axis=(2, 4))

## db
def setup():
    return (noise(1000000, 1) + 1j * noise(1000000, 2),)
def run(z):
    return 10 * np.log10(z.real**2 + z.imag**2 + 1e-12)

## stencil3d
def setup():
    return (noise((100, 100, 100), 1),)
def run(u):
    return (u[2:, 1:-1, 1:-1] + u[:-2, 1:-1, 1:-1] + u[1:-1, 2:, 1:-1] + u[1:-1, :-2, 1:-1] + u[1:-1, 1:-1, 2:] + u[1:-1, 1:-1, :-2]) / 6

## linf
def setup():
    return (noise((300, 32), 1), noise((1000, 32), 2),)
def run(p, q):
    return np.abs(p[:, None] - q[None]).max(axis=-1)

## wave
def setup():
    return (1000000,)
def run(n):
    t = np.arange(n) / 44100
    return 0.5 * np.sin(2 * np.pi * 440 * t) * np.exp(-t)

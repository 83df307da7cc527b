# More scalar loops, with no target: a check that tuning for the others generalises.

## sieve
def setup():
    return (200000,)
def run(n):
    is_prime = np.ones(n, dtype=bool)
    count = 0
    for i in range(2, n):
        if is_prime[i]:
            count += 1
            for j in range(i * i, n, i):
                is_prime[j] = False
    return count

## list_sieve
def setup():
    return (200000,)
def run(n):
    is_prime = [True] * n
    primes = []
    for i in range(2, n):
        if is_prime[i]:
            primes.append(i)
            for j in range(i * i, n, i):
                is_prime[j] = False
    return primes[-1]

## n_body
import math
def setup():
    return noise((30, 3), 1), noise(30, 2)
def run(start, mass):
    pos = start.copy()
    vel = np.zeros_like(pos)
    n = len(mass)
    for step in range(10):
        for i in range(n):
            for j in range(i + 1, n):
                dx, dy, dz = pos[i, 0] - pos[j, 0], pos[i, 1] - pos[j, 1], pos[i, 2] - pos[j, 2]
                f = 0.001 / math.sqrt(dx * dx + dy * dy + dz * dz + 0.1) ** 3
                vel[i, 0] -= dx * mass[j] * f
                vel[i, 1] -= dy * mass[j] * f
                vel[j, 0] += dx * mass[i] * f
                vel[j, 1] += dy * mass[i] * f
        pos += 0.01 * vel
    return pos

## n_body_rows
def setup():
    return noise((40, 3), 1), noise(40, 2)
def run(pos, mass):
    acc = np.zeros_like(pos)
    for i in range(len(pos)):
        for j in range(len(pos)):
            if i != j:
                d = pos[j] - pos[i]
                r = np.sqrt(np.sum(d * d))
                acc[i] += mass[j] * d / r ** 3
    return acc

## knapsack
def setup():
    return (noise(60, 1) * 50 + 1).astype(int), (noise(60, 2) * 100).astype(int)
def run(weight, worth):
    best = np.zeros(1001, dtype=np.int64)
    for w, v in zip(weight, worth):
        for c in reversed(range(w, 1001)):
            best[c] = max(best[c], best[c - w] + v)
    return best

## lcs_lists
def setup():
    return (noise(250, 1) * 4).astype(int).tolist(), (noise(250, 2) * 4).astype(int).tolist()
def run(s, t):
    d = [[0] * (len(t) + 1) for _ in range(len(s) + 1)]
    for i, a in enumerate(s):
        for j, b in enumerate(t):
            d[i + 1][j + 1] = d[i][j] + 1 if a == b else max(d[i][j + 1], d[i + 1][j])
    return d[-1][-1]

## lcs_text
def setup():
    return "ACGTTGCAAC" * 25, "GATTACAGGT" * 25
def run(s, t):
    d = np.zeros((len(s) + 1, len(t) + 1), dtype=np.int32)
    for i in range(1, len(s) + 1):
        for j in range(1, len(t) + 1):
            if s[i - 1] == t[j - 1]:
                d[i][j] = d[i - 1][j - 1] + 1
            else:
                d[i][j] = max(d[i - 1][j], d[i][j - 1])
    return d

## xorshift
def setup():
    return (50000,)
def run(n):
    x = 88172645463325252
    total = 0
    for _ in range(n):
        x ^= (x & 0x7FFFFFFFFFFFF) << 13
        x ^= x >> 7
        x ^= (x & 0x7FFFFFFFFFFF) << 17
        total += x % 1000
    return total

## fnv
def setup():
    return ((noise(100000, 1) * 256).astype(np.uint8),)
def run(data):
    h = 2166136261
    for byte in data:
        h = ((h ^ int(byte)) * 16777619) & 0xFFFFFFFF
    return h

## splitmix
def setup():
    return (30000,)
def run(n):
    out = np.empty(n)
    s = np.uint64(1)
    with np.errstate(over="ignore"):
        for i in range(n):
            s += np.uint64(0x9E3779B97F4A7C15)
            z = (s ^ (s >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            out[i] = (z >> np.uint64(11)) * 2.0 ** -53
    return out

## bubble_sort
def setup():
    return (noise(300, 1),)
def run(x):
    a = x.copy()
    for end in range(len(a) - 1, 0, -1):
        swapped = False
        for i in range(end):
            if a[i] > a[i + 1]:
                a[i], a[i + 1] = a[i + 1], a[i]
                swapped = True
        if not swapped:
            break
    return a

## insertion_list
def setup():
    return (noise(600, 1).tolist(),)
def run(x):
    a = list(x)
    for i in range(1, len(a)):
        key, j = a[i], i - 1
        while j >= 0 and a[j] > key:
            a[j + 1] = a[j]
            j -= 1
        a[j + 1] = key
    return a[::20]

## binary_search
def setup():
    return np.cumsum(noise(10000, 1)), noise(5000, 2) * 5000
def find(a, x):
    lo, hi = 0, len(a)
    while lo < hi:
        mid = (lo + hi) // 2
        if a[mid] < x:
            lo = mid + 1
        else:
            hi = mid
    return lo
def run(a, keys):
    return np.array([find(a, x) for x in keys])

## bfs_list
def setup():
    return (noise((120, 120), 1) < 0.8,)
def run(free):
    h, w = free.shape
    dist = np.full((h, w), -1)
    dist[60, 60] = 0
    queue = [(60, 60)]
    while queue:
        y, x = queue.pop(0)
        for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            ny, nx = y + dy, x + dx
            if 0 <= ny < h and 0 <= nx < w and free[ny, nx] and dist[ny, nx] < 0:
                dist[ny, nx] = dist[y, x] + 1
                queue.append((ny, nx))
    return dist

## dict_count
def setup():
    return ((noise(50000, 1) * 500).astype(int),)
def run(keys):
    counts = {}
    for k in keys:
        counts[k] = counts.get(k, 0) + 1
    return max(counts.values())

## collatz
def setup():
    return (3000,)
def run(n):
    best = 0
    for start in range(1, n):
        x, steps = start, 0
        while x != 1:
            x = x // 2 if x % 2 == 0 else 3 * x + 1
            steps += 1
        best = max(best, steps)
    return best

## fib
def setup():
    return (22,)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
def run(n):
    return fib(n)

## quicksort
def setup():
    return (noise(5000, 1),)
def quicksort(a, lo, hi):
    if lo >= hi:
        return
    pivot, i = a[hi], lo
    for j in range(lo, hi):
        if a[j] < pivot:
            a[i], a[j] = a[j], a[i]
            i += 1
    a[i], a[hi] = a[hi], a[i]
    quicksort(a, lo, i - 1)
    quicksort(a, i + 1, hi)
def run(x):
    a = x.copy()
    quicksort(a, 0, len(a) - 1)
    return a

## rk4_closure
import math
def setup():
    return (10000,)
def run(n):
    g, damping = 9.81, 0.1
    def f(theta, omega):
        return omega, -g * math.sin(theta) - damping * omega
    theta, omega, h = 1.0, 0.0, 0.001
    path = []
    for _ in range(n):
        a1, b1 = f(theta, omega)
        a2, b2 = f(theta + h / 2 * a1, omega + h / 2 * b1)
        theta += h * a2
        omega += h * b2
        path.append(theta)
    return path[::100]

## julia
def setup():
    return (80,)
def run(n):
    out = np.zeros((n, n), np.uint8)
    for i, y in enumerate(np.linspace(-1, 1, n)):
        for j, x in enumerate(np.linspace(-1.5, 1.5, n)):
            z = complex(x, y)
            for k in range(60):
                z = z * z + (-0.8 + 0.156j)
                if abs(z) > 2:
                    break
            else:
                k = 255
            out[i, j] = k
    return out

## dither
def setup():
    return (noise((120, 120), 1).astype(np.float32),)
def run(image):
    a = image.copy()
    for y in range(a.shape[0] - 1):
        row, below = a[y], a[y + 1]
        for x in range(1, len(row) - 1):
            new = round(float(row[x]))
            error = row[x] - new
            row[x] = new
            row[x + 1] += error * 7 / 16
            below[x] += error * 5 / 16
    return a

## histogram_clip
def setup():
    return (noise(30000, 1) * 1.2 - 0.1,)
def run(x):
    bins = np.zeros(64, int)
    for v in x:
        bins[int(np.clip(np.floor(v * 64), 0, 63))] += 1
    return bins

## gcd_digits
import math
def setup():
    return (20000,)
def run(n):
    total = 0
    for i in range(1, n):
        total += math.gcd(i, 360) + pow(i, 5, 1009) + math.isqrt(i)
        while i:
            i, digit = divmod(i, 10)
            total += digit
    return total

## guarded
def setup():
    return ((noise(30000, 1) * 200).astype(int).tolist(),)
def run(xs):
    total = 0.0
    for x in xs:
        try:
            total += 1 / x
        except ZeroDivisionError:
            continue
    return total

## generator_sum
def setup():
    return noise(50000, 1), noise(50000, 2)
def run(a, b):
    return sum(a[i] * b[i] for i in range(len(a))) + max(abs(x - y) for x, y in zip(a, b))

## nearest
def setup():
    return noise((400, 4), 1), noise((10, 4), 2)
def run(points, centres):
    label = np.zeros(len(points), int)
    for i, p in enumerate(points):
        best = float("inf")
        for k in range(len(centres)):
            d = ((p - centres[k]) ** 2).sum()
            if d < best:
                best, label[i] = d, k
    return label

## substitution
def setup():
    return np.tril(noise((300, 300), 1)) + 300 * np.eye(300), noise(300, 2)
def run(a, b):
    x = np.zeros(len(b))
    for sweep in range(10):
        for i in range(len(b)):
            x[i] = (b[i] - np.dot(a[i, :i], x[:i])) / a[i, i]
    return x

## window_mean
def setup():
    return (noise((60, 60), 1),)
def run(a):
    out = np.zeros_like(a)
    for i in range(1, 59):
        for j in range(1, 59):
            out[i, j] = a[i - 1:i + 2, j - 1:j + 2].mean() + a[i, j - 1:j + 2].max()
    return out

## elimination
def setup():
    return (noise((60, 60), 1) + 60 * np.eye(60),)
def run(m):
    a = m.copy()
    for k in range(len(a)):
        for i in range(k + 1, len(a)):
            a[i, k:] -= a[i, k] / a[k, k] * a[k, k:]
    return a

## life
def setup():
    return ((noise((50, 50), 1) < 0.4).astype(np.int8),)
def run(grid):
    n = len(grid)
    new = np.zeros_like(grid)
    for i in range(n):
        for j in range(n):
            alive = 0
            for di in (-1, 0, 1):
                for dj in [-1, 0, 1]:
                    if di or dj:
                        alive += grid[(i + di) % n, (j + dj) % n]
            new[i, j] = alive == 3 or grid[i, j] and alive in (2, 3)
    return new

## matmul
def setup():
    return noise((40, 40), 1), noise((40, 40), 2)
def run(a, b):
    c = np.zeros((40, 40))
    for i in range(40):
        for j in range(40):
            for k in range(40):
                c[i, j] += a[i, k] * b[k, j]
    return c

## black_scholes
import math
def setup():
    return noise(10000, 1) * 50 + 50, noise(10000, 2) + 0.1
def cdf(x):
    return 0.5 * (1 + math.erf(x / math.sqrt(2)))
def run(s, t):
    out = np.empty(len(s))
    for i in range(s.size):
        d = (math.log(s[i] / 70) + 0.07 * t[i]) / (0.2 * t[i] ** 0.5)
        out[i] = s[i] * cdf(d) - 70 * math.exp(-0.05 * t[i]) * cdf(d - 0.2 * math.sqrt(t[i]))
    return out

## iir
def setup():
    return (noise(100000, 1),)
def run(x):
    y = np.zeros_like(x)
    for i in range(1, len(x)):
        y[i] = 0.5 * y[i - 1] + x[i]
    return y

## count_above
def setup():
    return (noise(100000, 1),)
def run(x):
    n, total = 0, 0.0
    for v in x:
        if v > 0.5:
            n += 1
            total += v
    return total / n

## monte_carlo
def setup():
    return (20000,)
def run(n):
    rng = np.random.default_rng(1)
    inside, x = 0, 0.0
    for _ in range(n):
        if rng.random() ** 2 + rng.uniform(-1, 1) ** 2 < 1:
            inside += 1
        x += rng.normal()
    return inside + x

## lorenz
def setup():
    return (5000,)
def slope(s):
    x, y, z = s
    return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])
def run(n):
    path = np.empty((n, 3))
    s = np.ones(3)
    for i in range(n):
        s = s + 0.001 * slope(s + 0.0005 * slope(s))
        path[i] = s
    return path

## kalman
def setup():
    return (noise(3000, 1),)
def run(z):
    f = np.array([[1, 0.1], [0, 0.9]])
    x = np.zeros(2)
    out = np.empty(len(z))
    for t in range(len(z)):
        x = f @ x
        x[0] += 0.2 * (z[t] - x[0])
        out[t] = x[0]
    return out

## rolling_std
def setup():
    return (noise(3000, 1),)
def run(x):
    out = np.zeros(len(x) - 20)
    for i in range(len(out)):
        w = x[i:i + 20]
        out[i] = (x[i + 20] - w.mean()) / w.std()
    return out

## floyd
def setup():
    return (noise((60, 60), 1),)
def run(w):
    d = w.copy()
    for k in range(60):
        for i in range(60):
            d[i, :] = np.minimum(d[i, :], d[i, k] + d[k, :])
    return d

## heat_steps
def setup():
    return (noise(200, 1),)
def run(start):
    u = start.copy()
    for _ in range(2000):
        u[1:-1] = u[1:-1] + 0.1 * (u[2:] - 2 * u[1:-1] + u[:-2])
    return u

## descent
def setup():
    return noise(300, 1), noise(300, 2)
def run(x, y):
    w = np.zeros(300)
    for _ in range(2000):
        g = (w * x - y) * x
        w = w - 0.1 * g / (1 + np.abs(g))
    return w

## find_recursive
def setup():
    return ((noise((20000, 2), 1) * 30000).astype(np.int64),)
def find(parent, i):
    if parent[i] != i:
        parent[i] = find(parent, parent[i])
    return parent[i]
def run(edges):
    parent = np.arange(30000)
    for a, b in edges:
        parent[find(parent, a)] = find(parent, b)
    return parent

## list_append
def setup():
    return (100000,)
def run(n):
    out = []
    for i in range(n):
        out.append(i * 0.5)
    return out[-1]

## list_count
def setup():
    return ((noise(50000, 1) * 500).astype(int).tolist(),)
def run(keys):
    c = [0] * 500
    for k in keys:
        c[k] += 1000
    return c

## dict_words
def setup():
    return ([f"w{k}" for k in (noise(50000, 1) * 500).astype(int).tolist()],)
def run(keys):
    c = {}
    for k in keys:
        c[k] = c.get(k, 0) + 1
    return max(c.values())

## add_8
def setup():
    return noise(8, 1), noise(8, 2)
def run(a, b):
    for i in range(1000):
        a = a + b
    return a

## add_in_place_1e3
def setup():
    return noise(1000, 1), noise(1000, 2)
def run(a, b):
    for i in range(1000):
        a += b
    return a

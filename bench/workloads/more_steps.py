# More loops over small and medium arrays, of other kinds than in steps.py.
# target: geomean 10, floor 2

## k_means
def setup():
    return noise((200, 3), 1), noise((5, 3), 2)
def run(points, centres):
    centres = centres.copy()
    for _ in range(40):
        distances = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
        labels = distances.argmin(axis=1)
        for k in range(len(centres)):
            members = points[labels == k]
            if len(members):
                centres[k] = members.mean(axis=0)
    return centres

## adam_logistic
def setup():
    return noise((120, 12), 1) - 0.5, (noise(120, 2) > 0.5).astype(np.float64)
def run(X, y):
    w, m, v = np.zeros(12), np.zeros(12), np.zeros(12)
    losses = []
    for t in range(1, 301):
        p = 1 / (1 + np.exp(-X @ w))
        losses.append(-np.mean(y * np.log(p) + (1 - y) * np.log1p(-p)))
        g = X.T @ (p - y) / len(y)
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g ** 2
        w -= 0.05 * (m / (1 - 0.9 ** t)) / (np.sqrt(v / (1 - 0.999 ** t)) + 1e-8)
    return np.array(losses)

## split_step
def setup():
    x = np.linspace(-8, 8, 128)
    return np.exp(-(x - 1) ** 2).astype(np.complex128), 0.5 * x ** 2, np.fft.fftfreq(128, 0.02) ** 2
def run(psi, potential, k2):
    kick = np.exp(-0.005j * k2)
    for _ in range(200):
        psi = psi * np.exp(-0.01j * (potential + np.abs(psi) ** 2))
        psi = np.fft.ifft(kick * np.fft.fft(psi))
    return psi

## genetic
def setup():
    return (noise((40, 16), 1),)
def run(population):
    rng = np.random.default_rng(3)
    for _ in range(100):
        fitness = -np.sum((population - 0.3) ** 2, axis=1)
        parents = population[np.argsort(fitness)[-10:]]
        mothers, fathers = parents[rng.integers(0, 10, 40)], parents[rng.integers(0, 10, 40)]
        population = np.where(rng.random((40, 16)) < 0.5, mothers, fathers) + rng.normal(0, 0.01, (40, 16))
    return population

## value_iteration
def setup():
    moves = noise((4, 30, 30), 1)
    return moves / moves.sum(axis=2, keepdims=True), noise((30, 4), 2)
def run(moves, rewards):
    value = np.zeros(30)
    while True:
        q = rewards + 0.95 * np.einsum("ast,t->sa", moves, value)
        best = q.max(axis=1)
        if np.max(np.abs(best - value)) < 1e-6:
            return q
        value = best

## lattice_boltzmann
def setup():
    return (1 + 0.01 * noise((9, 16, 24), 1),)
def run(f):
    cx, cy = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1]), np.array([0, 0, 1, 0, -1, 1, 1, -1, -1])
    weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1]) / 36
    f = f.copy()
    for _ in range(30):
        rho = f.sum(axis=0)
        ux = np.sum(f * cx[:, None, None], axis=0) / rho
        uy = np.sum(f * cy[:, None, None], axis=0) / rho
        for i in range(9):
            cu = 3 * (cx[i] * ux + cy[i] * uy)
            f[i] += 0.8 * (rho * weights[i] * (1 + cu + 0.5 * cu ** 2 - 1.5 * (ux ** 2 + uy ** 2)) - f[i])
            f[i] = np.roll(np.roll(f[i], cx[i], axis=1), cy[i], axis=0)
    return f

## attention
def setup():
    return noise((100, 12, 16), 1) - 0.5, noise((3, 16, 16), 2) - 0.5
def softmax(x):
    e = np.exp(x - np.max(x, axis=-1, keepdims=True))
    return e / np.sum(e, axis=-1, keepdims=True)
def layer_norm(x):
    return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
def run(batches, W):
    out = np.zeros((12, 16))
    for x in batches:
        q, k, v = [(x @ w).reshape(12, 2, 8).transpose(1, 0, 2) for w in W]
        scores = q @ k.transpose(0, 2, 1) / np.sqrt(8) + np.triu(np.full((12, 12), -1e9), 1)
        out += layer_norm(x + (softmax(scores) @ v).transpose(1, 0, 2).reshape(12, 16))
    return out

## metropolis
def setup():
    a = noise((5, 5), 1)
    return (a @ a.T + np.eye(5),)
def run(precision):
    np.random.seed(5)
    x, chain = np.zeros(5), np.empty((1000, 5))
    energy = 0.0
    for i in range(1000):
        proposal = x + 0.4 * np.random.randn(5)
        new = 0.5 * proposal @ precision @ proposal
        if np.random.rand() < np.exp(energy - new):
            x, energy = proposal, new
        chain[i] = x
    return chain

## two_opt
def setup():
    return (noise((40, 2), 1),)
def length(cities, tour):
    return np.sqrt(np.sum((cities[tour] - cities[np.roll(tour, -1)]) ** 2, axis=1)).sum()
def run(cities):
    tour = np.arange(len(cities))
    best = length(cities, tour)
    for i in range(1, 38):
        for j in range(i + 2, 40):
            other = np.concatenate([tour[:i], tour[i:j][::-1], tour[j:]])
            cost = length(cities, other)
            if cost < best:
                tour, best = other, cost
    return tour

## mixture_em
def setup():
    return (noise(300, 1) + (noise(300, 2) > 0.6) * 2.0,)
def run(x):
    mu, sigma, share = np.array([0.0, 1.0, 2.0]), np.ones(3), np.ones(3) / 3
    for _ in range(100):
        density = share * np.exp(-0.5 * ((x[:, None] - mu) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
        r = density / density.sum(axis=1, keepdims=True)
        n = r.sum(axis=0)
        mu = r.T @ x / n
        sigma = np.sqrt((r * (x[:, None] - mu) ** 2).sum(axis=0) / n)
        share = n / len(x)
    return np.stack([mu, sigma, share])

## gram_schmidt
def setup():
    return (noise((50, 30), 1),)
def run(A):
    Q, R = A.copy(), np.zeros((30, 30))
    for j in range(30):
        for i in range(j):
            R[i, j] = np.dot(Q[:, i], Q[:, j])
            Q[:, j] -= R[i, j] * Q[:, i]
        R[j, j] = np.linalg.norm(Q[:, j])
        Q[:, j] /= R[j, j]
    return R

## ray_spheres
def setup():
    return noise((6, 3), 1) * 4 - 2 + np.array([0, 0, 6]), 0.5 + noise(6, 2) / 2
def unit(v):
    return v / np.linalg.norm(v)
def hit(direction, centre, radius):
    b = np.dot(direction, centre)
    d = b * b - np.dot(centre, centre) + radius * radius
    return b - np.sqrt(d) if d > 0 else np.inf
def run(centres, radii):
    image, light = np.zeros((20, 20, 3)), unit(np.array([1.0, 1.0, -1.0]))
    for i, y in enumerate(np.linspace(-0.5, 0.5, 20)):
        for j, x in enumerate(np.linspace(-0.5, 0.5, 20)):
            direction = unit(np.array([x, y, 1]))
            times = [hit(direction, c, r) for c, r in zip(centres, radii)]
            k = np.argmin(times)
            if times[k] < np.inf:
                normal = unit(times[k] * direction - centres[k])
                image[i, j] = np.clip(np.array([1, 0.5, 0.2]) * max(normal.dot(light), 0) + 0.1, 0, 1)
    return image

## nelder_mead
def setup():
    return (noise((7, 6), 1),)
def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)
def run(simplex):
    values = np.array([rosenbrock(p) for p in simplex])
    for _ in range(300):
        order = np.argsort(values)
        simplex, values = simplex[order], values[order]
        centre = simplex[:-1].mean(axis=0)
        trial = centre + (centre - simplex[-1])
        value = rosenbrock(trial)
        if value < values[0]:
            further = centre + 2 * (centre - simplex[-1])
            if rosenbrock(further) < value:
                trial, value = further, rosenbrock(further)
        elif value >= values[-2]:
            trial = centre + 0.5 * (simplex[-1] - centre)
            value = rosenbrock(trial)
        simplex[-1], values[-1] = trial, value
    return values

## spiking_neurons
def setup():
    return (noise((200, 200), 1) - 0.4, noise((300, 200), 2) * 8)
def run(synapses, drive):
    v, u, counts = np.full(200, -65.0), np.full(200, -13.0), np.zeros(200, np.int64)
    for t in range(len(drive)):
        fired = np.where(v >= 30)[0]
        v[fired] = -65
        u[fired] += 8
        counts[fired] += 1
        current = drive[t] + synapses[:, fired].sum(axis=1)
        v += 0.5 * (0.04 * v ** 2 + 5 * v + 140 - u + current)
        u += 0.02 * (0.2 * v - u)
    return counts

## particle_in_cell
def setup():
    return noise(600, 1) * 32, noise(600, 2) - 0.5
def run(x, v):
    for _ in range(100):
        cell = np.floor(x).astype(int)
        part = x - cell
        charge = np.bincount(cell, weights=1 - part, minlength=32) + np.bincount((cell + 1) % 32, weights=part, minlength=32)
        field = np.cumsum(charge - charge.mean())
        field -= field.mean()
        v = v + 0.001 * np.interp(x, np.arange(32), field)
        x = np.mod(x + 0.1 * v, 32)
    return v

## finite_elements
def setup():
    corners = np.array([[i * 13 + j, i * 13 + j + 1, i * 13 + j + 13] for i in range(12) for j in range(12)])
    return np.array([[i, j] for i in range(13) for j in range(13)]) + 0.2 * noise((169, 2), 1), corners
def run(nodes, triangles):
    K = np.zeros((len(nodes), len(nodes)))
    for corners in triangles:
        M = np.hstack([np.ones((3, 1)), nodes[corners]])
        G = np.linalg.inv(M)[1:]
        K[np.ix_(corners, corners)] += 0.5 * abs(np.linalg.det(M)) * G.T @ G
    return K

## bootstrap
def setup():
    return noise(80, 1), noise(80, 2)
def run(x, y):
    rng = np.random.default_rng(7)
    out = np.empty((200, 3))
    for b in range(200):
        pick = rng.choice(len(x), size=len(x))
        a, c = x[pick], y[pick]
        out[b] = np.corrcoef(a, c)[0, 1], np.percentile(a - c, 90), np.sort(a)[8:-8].mean()
    return out

## adaptive_filter
def setup():
    signal = noise(1200, 1) - 0.5
    return signal, np.convolve(signal, noise(24, 2))[:1200]
def run(signal, wanted):
    taps, window, errors = np.zeros(32), np.zeros(32), np.zeros(len(signal))
    for n, sample in enumerate(signal):
        window[1:] = window[:-1]
        window[0] = sample
        errors[n] = wanted[n] - taps @ window
        taps += 0.5 * errors[n] * window / (1e-6 + window @ window)
    return errors

## american_option
def setup():
    return (400,)
def run(steps):
    up = np.exp(0.2 / np.sqrt(steps))
    p = (np.exp(0.05 / steps) - 1 / up) / (up - 1 / up)
    prices = 100 * up ** np.arange(-steps, steps + 1, 2)
    value = np.maximum(100 - prices, 0)
    while len(value) > 1:
        prices = prices[1:] / up
        value = np.maximum(np.exp(-0.05 / steps) * (p * value[1:] + (1 - p) * value[:-1]), 100 - prices)
    return value

## decision_stump
def setup():
    return noise((150, 6), 1), (noise(150, 2) * 3).astype(np.int64)
def gini(labels):
    share = np.bincount(labels, minlength=3) / len(labels)
    return 1 - np.sum(share ** 2)
def run(X, y):
    scores = []
    for feature in range(X.shape[1]):
        for threshold in np.unique(np.round(X[:, feature], 2))[1:-1]:
            left = X[:, feature] < threshold
            if left.any() and not left.all():
                scores.append(left.mean() * gini(y[left]) + (~left).mean() * gini(y[~left]))
    return np.array(scores)

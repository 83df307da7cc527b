# Whole programs in the style of public benchmark sets: stencils, solvers, filters, steppers and small networks. There is no target.

## covariance_rows
def setup():
    return (noise((600, 500), 1),)
def run(data):
    data = data - np.mean(data, axis=0)
    n, m = data.shape
    cov = np.zeros((m, m), dtype=data.dtype)
    for i in range(m):
        cov[i:m, i] = cov[i, i:m] = data[:, i] @ data[:, i:m] / (n - 1.0)
    return cov

## lu_in_place
def setup():
    return (noise((90, 90), 1) + 90 * np.eye(90),)
def run(source):
    a = source.copy()
    for i in range(a.shape[0]):
        for j in range(i):
            a[i, j] -= a[i, :j] @ a[:j, j]
            a[i, j] /= a[j, j]
        for j in range(i, a.shape[0]):
            a[i, j] -= a[i, :i] @ a[:i, j]
    return a

## levinson
def setup():
    return (0.5 ** np.arange(1, 1001) + noise(1000, 1) * 1e-4,)
def run(r):
    y = np.empty_like(r)
    alpha, beta = -r[0], 1.0
    y[0] = -r[0]
    for k in range(1, r.shape[0]):
        beta *= 1.0 - alpha * alpha
        alpha = -(r[k] + np.dot(np.flip(r[:k]), y[:k])) / beta
        y[:k] += alpha * np.flip(y[:k])
        y[k] = alpha
    return y

## maxwell_grid
def setup():
    return noise((260, 300), 1), noise((260, 300), 2), noise((260, 300), 3)
def run(ex, ey, hz):
    ex, ey, hz = ex.copy(), ey.copy(), hz.copy()
    for t in range(20):
        ey[0, :] = t
        ey[1:, :] -= 0.5 * (hz[1:, :] - hz[:-1, :])
        ex[:, 1:] -= 0.5 * (hz[:, 1:] - hz[:, :-1])
        hz[:-1, :-1] -= 0.7 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1])
    return hz

## sliding_convolution
def convolve(images, weights):
    k = weights.shape[0]
    out = np.empty((images.shape[0], images.shape[1] - k + 1, images.shape[2] - k + 1, weights.shape[3]), dtype=np.float32)
    for i in range(out.shape[1]):
        for j in range(out.shape[2]):
            out[:, i, j, :] = np.sum(images[:, i:i + k, j:j + k, :, np.newaxis] * weights[np.newaxis, :, :, :], axis=(1, 2, 3))
    return out
def pool(x):
    out = np.empty([x.shape[0], x.shape[1] // 2, x.shape[2] // 2, x.shape[3]], dtype=x.dtype)
    for i in range(x.shape[1] // 2):
        for j in range(x.shape[2] // 2):
            out[:, i, j, :] = np.max(x[:, 2 * i:2 * i + 2, 2 * j:2 * j + 2, :], axis=(1, 2))
    return out
def setup():
    return [(noise(s, i) - 0.4).astype(np.float32) for i, s in enumerate([(4, 28, 28, 1), (5, 5, 1, 6), (5, 5, 6, 16)])]
def run(x, first, second):
    x = pool(np.maximum(convolve(x, first) + 0.1, 0))
    return pool(np.maximum(convolve(x, second) + 0.1, 0))

## shrinking_mandelbrot
def setup():
    return 200, 200, 40
def run(width, height, turns):
    ix, iy = np.mgrid[0:width, 0:height]
    c = np.linspace(-2, 0.5, width)[ix] + np.linspace(-1.25, 1.25, height)[iy] * 1j
    counts = np.zeros(c.shape, dtype=np.int64)
    ix, iy, c = ix.ravel(), iy.ravel(), c.ravel()
    z = np.zeros(c.shape, np.complex128)
    for i in range(turns):
        if not len(z):
            break
        np.multiply(z, z, z)
        np.add(z, c, z)
        gone = abs(z) > 2.0
        counts[ix[gone], iy[gone]] = i + 1
        np.logical_not(gone, gone)
        z, c = z[gone], c[gone]
        ix, iy = ix[gone], iy[gone]
    return counts.T

## gravity_matrix
def pull(pos, mass):
    x, y, z = pos[:, 0:1], pos[:, 1:2], pos[:, 2:3]
    dx, dy, dz = x.T - x, y.T - y, z.T - z
    inverse = dx**2 + dy**2 + dz**2 + 0.01
    inverse[inverse > 0] = inverse[inverse > 0] ** (-1.5)
    return np.hstack(((dx * inverse) @ mass, (dy * inverse) @ mass, (dz * inverse) @ mass))
def setup():
    return noise((50, 3), 1), noise((50, 3), 2), np.ones((50, 1)) / 50
def run(pos, vel, mass):
    pos, vel, energy = pos.copy(), vel.copy(), np.ndarray(61, dtype=np.float64)
    energy[0], acc = 0, pull(pos, mass)
    for i in range(60):
        vel += acc * 0.005
        pos += vel * 0.01
        acc = pull(pos, mass)
        vel += acc * 0.005
        r = np.sqrt(((pos[:, None] - pos) ** 2).sum(-1))
        r[r > 0] = 1.0 / r[r > 0]
        energy[i + 1] = 0.5 * np.sum(np.sum(mass * vel**2)) + np.sum(np.triu(-(mass * mass.T) * r, 1))
    return energy

## radial_profile
def setup():
    return noise(200000, 1), noise(200000, 2)
def run(data, radius):
    top, profile = radius.max(), np.zeros(100)
    for i in range(100):
        ring = np.logical_and(top * i / 100 <= radius, radius < top * (i + 1) / 100)
        profile[i] = data[ring].mean()
    return profile

## mode_products
def setup():
    return noise((40, 40, 64), 1), noise((64, 64), 2), noise((8, 8, 6, 6), 3) * (1 + 1j), noise((8, 3, 6, 6), 4) * 1j
def run(a, c, g, h):
    b = np.reshape(np.reshape(a, (40, 40, 1, 64)) @ c, (40, 40, 64))
    sigma = np.zeros_like(g)
    for k in range(8):
        for e in range(8):
            for w in range(3):
                for i in range(3):
                    if e - w >= 0:
                        sigma[k, e] += (g[k, e - w] @ h[k, i]) @ (h[e, w] * g[i, w, 0, 0])
    return np.append(b[0, 0], sigma.ravel())

## grow_cut
def setup():
    state = np.zeros((24, 24, 2))
    state[0, 0], state[-1, -1] = (1, 1), (2, 1)
    return noise((24, 24, 3), 1), state
def run(image, state):
    state, following = state.copy(), np.empty_like(state)
    for sweep in range(2):
        for i in range(24):
            for j in range(24):
                winner, strength = state[i, j]
                for ii in range(max(i - 2, 0), min(i + 3, 24)):
                    for jj in range(max(j - 2, 0), min(j + 3, 24)):
                        attack = (1.0 - np.sqrt(np.sum((image[i, j] - image[ii, jj]) ** 2) / 3)) * state[ii, jj, 1]
                        if attack > strength:
                            winner, strength = state[ii, jj, 0], attack
                following[i, j] = winner, strength
        state, following = following, state
    return state

## dormand_prince
A = [np.array(row) for row in ([0.2], [0.075, 0.225], [44 / 45, -56 / 15, 32 / 9], [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
                               [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656], [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84])]
E = np.array([-71 / 57600, 0, 71 / 16695, -71 / 1920, 17253 / 339200, -22 / 525, 1 / 40])
class Stepper:
    def __init__(self, f, y):
        self.f, self.t, self.y, self.h, self.k = f, 0.0, np.asarray(y, dtype=float), 0.01, np.empty((7, len(y)))
    def step(self):
        while True:
            self.k[0] = self.f(self.t, self.y)
            for s, a in enumerate(A, start=1):
                y = self.y + np.dot(self.k[:s].T, a) * self.h
                self.k[s] = self.f(self.t, y)
            scale = 1e-9 + np.maximum(np.abs(y), np.abs(self.y)) * 1e-7
            error = np.linalg.norm(np.dot(self.k.T, E) * self.h / scale) / y.size**0.5
            h, self.h = self.h, self.h * min(5, max(0.2, 0.9 * error**-0.2))
            if error < 1:
                self.t, self.y = self.t + h, y
                return
def setup():
    return (lambda t, y: np.array([y[1], 2 * (1 - y[0] ** 2) * y[1] - y[0]]),)
def run(f):
    stepper, path = Stepper(f, [2.0, 0.0]), []
    while stepper.t < 30:
        stepper.step()
        path.append(stepper.y)
    return np.vstack(path)

## lstm_dicts
def sigmoid(x):
    return 1 / (1 + np.exp(-x))
def setup():
    weights = {name: (noise((32, 52), i) - 0.5) * 0.3 for i, name in enumerate(["forget", "input", "candidate", "output"])}
    return weights, (noise(25, 9) * 20).astype(int).tolist()
def run(weights, text):
    grads = {name: np.zeros_like(w) for name, w in weights.items()}
    for epoch in range(6):
        h, c, z, gates = {-1: np.zeros((32, 1))}, {-1: np.zeros((32, 1))}, {}, {}
        for t, letter in enumerate(text):
            x = np.zeros((20, 1))
            x[letter] = 1
            z[t] = np.vstack((h[t - 1], x))
            gates[t] = g = {name: (np.tanh if name == "candidate" else sigmoid)(w @ z[t]) for name, w in weights.items()}
            c[t] = g["forget"] * c[t - 1] + g["input"] * g["candidate"]
            h[t] = g["output"] * np.tanh(c[t])
        dh = np.ones((32, 1))
        for t in reversed(range(len(text))):
            g = gates[t]
            dc = dh * g["output"] * (1 - np.tanh(c[t]) ** 2)
            deltas = {"forget": dc * c[t - 1], "input": dc * g["candidate"], "candidate": dc * g["input"], "output": dh * np.tanh(c[t])}
            dz = 0
            for name, delta in deltas.items():
                grads[name] += np.dot(delta, z[t].T)
                dz = dz + np.dot(weights[name].T, delta)
            dh = dz[:32] + 0.1
        for grad in grads.values():
            np.clip(grad, -5, 5, out=grad)
    return np.array(list(grads.values()))

## autograd
class Tensor:
    def __init__(self, data, parents=(), backward=None):
        self.data, self.grad, self.parents, self.backward = data, np.zeros_like(data), parents, backward
    def __matmul__(self, other):
        return Tensor(self.data @ other.data, (self, other), lambda g: (g @ other.data.T, self.data.T @ g))
    def __add__(self, other):
        return Tensor(self.data + other.data, (self, other), lambda g: (g, g.sum(axis=0)))
    def relu(self):
        return Tensor(np.maximum(self.data, 0), (self,), lambda g: (g * (self.data > 0),))
    def propagate(self):
        if self.backward:
            for parent, g in zip(self.parents, self.backward(self.grad)):
                parent.grad += g
                parent.propagate()
def setup():
    return noise((32, 10), 1), noise((32, 2), 2)
def run(x, y):
    params = [Tensor(noise(shape, i) - 0.5) for i, shape in enumerate([(10, 24), (24,), (24, 2), (2,)])]
    for step in range(200):
        out = (Tensor(x) @ params[0] + params[1]).relu() @ params[2] + params[3]
        out.grad = (out.data - y) / len(x)
        out.propagate()
        for p in params:
            p.data -= 0.05 * p.grad
            p.grad.fill(0)
    return out.data

## overlap_add
def setup():
    taps = np.sinc(np.arange(-16, 17) / 4) * np.hamming(33)
    return noise(40000, 1) - 0.5, taps / taps.sum(), np.hanning(256)
def run(signal, taps, window):
    out, pitches, floor = np.zeros(len(signal) + 512), [], np.full(257, 0.1)
    for start in range(0, len(signal) - 256, 128):
        frame = np.convolve(signal[start:start + 256], taps, mode="same") * window
        spectrum = np.fft.rfft(frame, 512)
        size = np.abs(spectrum)
        floor = 0.95 * floor + 0.05 * size
        out[start:start + 512] += np.fft.irfft(np.maximum(size - floor, 0) * np.exp(1j * np.angle(spectrum)), 512)
        lags = np.correlate(frame, frame, "full")[255:]
        pitches.append(np.argmax(lags[20:]) + np.count_nonzero(np.diff(np.signbit(frame))))
    return np.append(out, pitches)

## levenberg
def model(p, t):
    return p[0] * np.exp(-p[1] * t) * np.cos(p[2] * t + p[3])
def setup():
    t = np.linspace(0, 5, 80)
    return t, [model([2, 0.5, 3, 0.2], t) + 0.05 * noise(80, seed) for seed in range(12)]
def run(t, series):
    fits = []
    for y in series:
        p, damping = np.array([1.5, 0.4, 2.9, 0.0]), 0.01
        for step in range(12):
            residual = y - model(p, t)
            jacobian = np.array([(model(p + d, t) - model(p - d, t)) / 2e-6 for d in np.eye(4) * 1e-6]).T
            normal = jacobian.T @ jacobian
            p = p + np.linalg.lstsq(normal + damping * np.diag(np.diag(normal)), jacobian.T @ residual, rcond=None)[0]
            damping /= 2
        fits.append(np.r_[p, np.sqrt(np.linalg.eigvalsh(np.linalg.pinv(normal))), np.polyval(np.polyfit(t, residual, 2), 1.0)])
    return np.array(fits)

## phase_field
def setup():
    return (noise((64, 64), 1) - 0.5,)
def run(u):
    for step in range(60):
        gy, gx = np.gradient(u)
        curvature = np.gradient(gx, axis=1) + np.gradient(gy, axis=0)
        u = u + 0.05 * (curvature + u - u**3)
        u = np.select([u > 1, u < -1], [1.0, -1.0], u)
        u[[0, -1], :] = u[[1, -2], :]
    return np.append(u, np.histogram(u, 10, (-1, 1))[0])

## nearest_votes
def setup():
    return noise((500, 8), 1), (noise(500, 2) * 5).astype(int), noise((200, 8), 3)
def run(train, labels, queries):
    answers = []
    for q in queries:
        distance = np.sqrt(np.sum((train - q) ** 2, axis=1))
        near = np.argpartition(distance, 7)[:7]
        classes, votes = np.unique(labels[near], return_counts=True)
        answers.append(classes[np.argmax(votes)] + np.percentile(distance, 10) + np.isin(near, [1, 2, 3]).sum())
    return np.array(answers)

## baum_welch
def setup():
    return noise((5, 5), 1), noise((5, 8), 2), (noise(300, 3) * 8).astype(int)
def run(moves, emits, seen):
    n = len(seen)
    for sweep in range(3):
        moves, emits = moves / moves.sum(1)[:, None], emits / emits.sum(1)[:, None]
        ahead, behind = np.zeros((n, 5)), np.zeros((n, 5))
        ahead[0] = np.log(emits[:, seen[0]] / 5)
        for t in range(1, n):
            ahead[t] = np.logaddexp.reduce(ahead[t - 1][:, None] + np.log(moves), axis=0) + np.log(emits[:, seen[t]])
        for t in range(n - 2, -1, -1):
            terms = np.log(moves) + np.log(emits[:, seen[t + 1]]) + behind[t + 1]
            top = terms.max(axis=1, keepdims=True)
            behind[t] = (top + np.log(np.exp(terms - top).sum(axis=1, keepdims=True))).squeeze()
        total = np.logaddexp.reduce(ahead[-1])
        moves = sum(np.exp(ahead[t][:, None] + behind[t + 1] - total) * moves * emits[:, seen[t + 1]] for t in range(n - 1))
        share = np.exp(ahead + behind - total)
        emits = np.stack([share[seen == k].sum(axis=0) for k in range(8)], axis=1)
    return emits

## rank_updates
def setup():
    return noise((70, 50), 1), noise((70, 50), 2), noise((70, 70), 3)
def run(a, b, c):
    c = c.copy()
    for i in range(a.shape[0]):
        c[i, :i + 1] *= 1.2
        for k in range(a.shape[1]):
            c[i, :i + 1] += a[:i + 1, k] * 1.5 * b[i, k] + b[:i + 1, k] * 1.5 * a[i, k]
    return c

## record_particles
def setup():
    particles = np.zeros(200, dtype=[("position", float, 2), ("velocity", float, 2), ("mass", float), ("alive", bool)])
    particles["position"], particles["velocity"], particles["mass"] = noise((200, 2), 1), noise((200, 2), 2) - 0.5, noise(200, 3) + 1
    return (particles,)
def run(start):
    p = start.copy()
    for step in range(300):
        p["velocity"][:, 1] -= 0.01 / p["mass"]
        p["position"] += p["velocity"] * 0.01
        outside = (p["position"] < 0) | (p["position"] > 1)
        p["velocity"][outside] *= -0.9
        p["alive"] = ~outside.any(axis=1)
    return p["position"][p["alive"]]

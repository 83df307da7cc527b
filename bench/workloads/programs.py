# Programs in the style of public NumPy code, with classes, lists of arrays and helper functions. There is no target.

## dense_network
class Dense:
    def __init__(self, inputs, outputs, seed):
        self.weights = (noise((inputs, outputs), seed) - 0.5) / np.sqrt(inputs)
        self.bias = np.zeros((1, outputs))
    def forward(self, x):
        self.x = x
        return x.dot(self.weights) + self.bias
    def backward(self, grad, optimiser):
        back = grad.dot(self.weights.T)
        self.weights = optimiser.step((id(self), "w"), self.weights, self.x.T.dot(grad))
        self.bias = optimiser.step((id(self), "b"), self.bias, np.sum(grad, axis=0, keepdims=True))
        return back
class Tanh:
    def forward(self, x):
        self.y = np.tanh(x)
        return self.y
    def backward(self, grad, optimiser):
        return grad * (1 - np.power(self.y, 2))
class Momentum:
    def __init__(self):
        self.velocity = {}
    def step(self, key, value, grad):
        if key not in self.velocity:
            self.velocity[key] = np.zeros(np.shape(value))
        self.velocity[key] = 0.9 * self.velocity[key] + 0.1 * grad
        return value - 0.05 * self.velocity[key]
def minibatches(x, y, size):
    for i in np.arange(0, x.shape[0], size):
        yield x[i:i + size], y[i:i + size]
def setup():
    return noise((256, 8), 1), noise((256, 3), 2)
def run(x, y):
    layers, optimiser, losses = [Dense(8, 16, 3), Tanh(), Dense(16, 16, 4), Tanh(), Dense(16, 3, 5)], Momentum(), []
    for epoch in range(10):
        for out, target in minibatches(x, y, 16):
            for layer in layers:
                out = layer.forward(out)
            losses.append(np.mean(np.square(out - target)))
            grad = (out - target) / len(target)
            for layer in reversed(layers):
                grad = layer.backward(grad, optimiser)
    return np.array(losses)

## unscented_filter
class Filter:
    def __init__(self, n):
        self.n, self.x, self.P = n, np.array([0.0, 0.0, 0.1, 1.0]), np.eye(n)
        self.Q, self.R = np.diag([0.1, 0.1, np.deg2rad(1.0), 1.0]) ** 2, np.eye(2)
        self.w = np.full(2 * n + 1, 1 / (2 * n + 1))
    def points(self):
        root = np.linalg.cholesky((self.n + 0.5) * self.P)
        points = [self.x]
        for column in root.T:
            points.extend([self.x + column, self.x - column])
        return np.array(points)
    def update(self, z):
        moved = np.array([move(p) for p in self.points()])
        self.x = np.average(moved, axis=0, weights=self.w)
        d = moved - self.x
        self.P = sum(w * np.outer(r, r) for w, r in zip(self.w, d)) + self.Q
        H = np.eye(2, self.n)
        K = np.linalg.multi_dot([self.P, H.T, np.linalg.inv(H @ self.P @ H.T + self.R)])
        self.x = self.x + K @ (np.atleast_1d(z) - H @ self.x)
        self.P = (np.identity(self.n) - K @ H) @ self.P
def move(p):
    x, y, yaw, v = p
    return np.array([x + 0.1 * v * np.cos(yaw), y + 0.1 * v * np.sin(yaw), yaw + 0.01, v])
def setup():
    return (np.cumsum(noise((100, 2), 1) * 0.2, axis=0),)
def run(track):
    f, history = Filter(4), []
    for z in track:
        f.update(z)
        history.append(f.x.copy())
    return np.vstack(history)

## ray_tracer
def unit(v):
    return v / np.linalg.norm(v)
def hit(sphere, origin, direction):
    offset = origin - sphere["centre"]
    b = 2 * np.dot(direction, offset)
    delta = b ** 2 - 4 * (np.dot(offset, offset) - sphere["radius"] ** 2)
    if delta > 0:
        t = (-b - np.sqrt(delta)) / 2
        if t > 0:
            return t
    return np.inf
def setup():
    return ([{"centre": np.array([x, 0.1 * x, -2.0]), "radius": 0.45, "colour": noise(3, i)} for i, x in enumerate([-1.0, 0.0, 1.0])],)
def run(spheres):
    image, light = np.zeros((24, 32, 3)), np.array([5, 5, 5])
    for i, y in enumerate(np.linspace(0.4, -0.4, 24)):
        for j, x in enumerate(np.linspace(-0.8, 0.8, 32)):
            origin, direction, colour, strength = np.zeros(3), unit(np.array([x, y, -1])), np.zeros(3), 1.0
            for depth in range(3):
                distances = [hit(s, origin, direction) for s in spheres]
                k = np.argmin(distances)
                if np.isinf(distances[k]):
                    break
                point = origin + distances[k] * direction
                normal = unit(point - spheres[k]["centre"])
                colour += strength * spheres[k]["colour"] * max(np.dot(normal, unit(light - point)), 0)
                origin, direction, strength = point + 1e-5 * normal, direction - 2 * np.dot(direction, normal) * normal, strength / 2
            image[i, j] = np.clip(colour, 0, 1)
    return image

## decision_tree
class Node:
    def __init__(self, feature=None, threshold=None, left=None, right=None, value=None):
        self.feature, self.threshold, self.left, self.right, self.value = feature, threshold, left, right, value
def entropy(y):
    _, counts = np.unique(y, return_counts=True)
    p = counts / counts.sum()
    return -np.sum(p * np.log2(p))
def grow(x, y, depth):
    if depth == 0 or len(np.unique(y)) == 1:
        return Node(value=np.bincount(y).argmax())
    best, choice = -1, None
    for feature in range(x.shape[1]):
        column = x[:, feature]
        for threshold in np.percentile(column, [20, 35, 50, 65, 80]):
            left, right = np.argwhere(column <= threshold).flatten(), np.where(column > threshold)[0]
            gain = round(entropy(y) - (len(left) * entropy(y[left]) + len(right) * entropy(y[right])) / len(y), 9)
            if gain > best:
                best, choice = gain, (feature, threshold, left, right)
    feature, threshold, left, right = choice
    return Node(feature, threshold, grow(x[left, :], y[left], depth - 1), grow(x[right, :], y[right], depth - 1))
def predict(node, row):
    while node.value is None:
        node = node.left if row[node.feature] <= node.threshold else node.right
    return node.value
def setup():
    x = noise((300, 5), 1)
    return x, (x[:, 0] * 2 + x[:, 3] + noise(300, 2)).astype(int)
def run(x, y):
    tree = grow(x, y, 4)
    return np.array([predict(tree, row) for row in x])

## genetic_search
class Individual:
    def __init__(self, genes):
        self.genes = genes
        self.fitness = 10 * genes.size + np.sum(genes ** 2 - 10 * np.cos(2 * np.pi * genes))
def tournament(population):
    picks = np.random.choice(len(population), 3, replace=False)
    return min((population[i] for i in picks), key=lambda p: p.fitness)
def breed(a, b):
    cut = np.random.randint(1, len(a.genes))
    genes = np.r_[a.genes[:cut], b.genes[cut:]]
    mutate = np.random.random(genes.shape) < 0.1
    genes[mutate] += np.random.normal(0, 0.3, mutate.sum())
    return Individual(genes.clip(-5.12, 5.12))
def setup():
    return (np.full(10, -5.12), np.full(10, 5.12))
def run(low, high):
    np.random.seed(1)
    population, best = [Individual(np.random.uniform(low, high)) for _ in range(30)], []
    for generation in range(15):
        population = [breed(tournament(population), tournament(population)) for _ in population]
        best.append(np.min([p.fitness for p in population]))
    return best

## policy_gradient
def softmax(x):
    e = np.exp(x - np.max(x))
    return e / e.sum()
class Cart:
    def reset(self):
        self.state = np.random.uniform(low=-0.05, high=0.05, size=(4,))
        return self.state
    def step(self, action):
        x, v, angle, spin = self.state
        push = (10.0 if action == 1 else -10.0) / 1.1
        turn = (9.8 * np.sin(angle) - np.cos(angle) * push) / 0.62
        self.state = np.array([x + 0.02 * v, v + 0.02 * push, angle + 0.02 * spin, spin + 0.02 * turn], dtype=np.float32)
        return self.state, 1.0, bool(abs(x) > 2.4 or abs(angle) > 0.21)
def discounted(rewards):
    out, running = np.zeros_like(rewards), 0
    for t in reversed(range(len(rewards))):
        running = running * 0.99 + rewards[t]
        out[t] = running
    return (out - out.mean()) / (out.std() + 1e-8)
def setup():
    return (noise((4, 2), 1),)
def run(start):
    np.random.seed(1)
    w, env = start.copy(), Cart()
    for episode in range(20):
        state, grads, rewards, done = env.reset(), [], [], False
        while not done:
            p = softmax(state @ w)
            action = np.random.choice(2, p=p)
            grads.append(state[:, np.newaxis] * (np.eye(2)[action] - p))
            state, reward, done = env.step(action)
            rewards.append(reward)
        w += 0.01 * np.tensordot(discounted(rewards), np.stack(grads), axes=1)
    return w

## mixture_model
class Gaussian:
    def __init__(self, mean):
        self.mean, self.cov, self.weight = mean, np.eye(len(mean)), 1 / 3
    def log_density(self, x):
        d = x - self.mean
        _, logdet = np.linalg.slogdet(self.cov)
        return np.log(self.weight) - 0.5 * (np.einsum("ij,jk,ik->i", d, np.linalg.pinv(self.cov), d) + logdet + x.shape[1] * np.log(2 * np.pi))
    def fit(self, x, r):
        self.weight, self.mean = r.mean(), np.average(x, axis=0, weights=r)
        self.cov = np.cov(x.T, aweights=r, bias=True) + 1e-6 * np.eye(x.shape[1])
def setup():
    return (noise((150, 3), 1) + np.repeat(np.eye(3), 50, axis=0),)
def run(x):
    parts, trail = [Gaussian(x[i]) for i in (0, 60, 120)], []
    for step in range(30):
        logs = np.column_stack([g.log_density(x) for g in parts])
        total = np.logaddexp.reduce(logs, axis=1)
        r = np.nan_to_num(np.exp(logs - total[:, None]))
        for k, g in enumerate(parts):
            g.fit(x, r[:, k])
        trail.append(total.sum())
    return trail

## flock
class Boid:
    def __init__(self, position, velocity):
        self.position, self.velocity, self.force = position, velocity, np.zeros(2)
    def steer(self, others):
        near = [b for b in others if b is not self and np.linalg.norm(b.position - self.position) < 0.3]
        if near:
            self.force += 0.1 * (np.mean([b.velocity for b in near], axis=0) - self.velocity)
            self.force += 0.05 * (sum(b.position for b in near) / len(near) - self.position)
    def move(self):
        self.velocity = limited(self.velocity + self.force, 0.05)
        self.position = np.mod(self.position + self.velocity, 1.0)
        self.force = np.zeros(2)
def limited(v, most):
    speed = np.hypot(*v)
    return v if speed <= most else v / speed * most
def setup():
    return noise((20, 2), 1), (noise((20, 2), 2) - 0.5) * 0.1
def run(positions, velocities):
    boids = [Boid(p, v) for p, v in zip(positions, velocities)]
    for step in range(10):
        for b in boids:
            b.steer(boids)
        for b in boids:
            b.move()
    return np.array([b.position for b in boids])

## truss
class Bar:
    def __init__(self, nodes, ends):
        self.ends, self.span = ends, nodes[ends[1]] - nodes[ends[0]]
        self.freedoms = np.ravel([[2 * e, 2 * e + 1] for e in ends])
    def stiffness(self, area):
        length = np.sqrt(self.span @ self.span)
        k = np.outer(self.span, self.span) / length ** 3 * area
        return np.block([[k, -k], [-k, k]])
    def strain(self, u):
        return np.dot(np.kron([-1, 1], self.span), u[self.freedoms]) / np.sum(self.span ** 2)
def setup():
    return np.array([[i // 2, i % 2] for i in range(24)], dtype=float), [(i, i + step) for step in (1, 2) for i in range(24 - step)]
def run(nodes, links):
    bars, areas = [Bar(nodes, ends) for ends in links], np.ones(len(links))
    load, free = np.zeros(nodes.size), np.setdiff1d(np.arange(nodes.size), [0, 1, 2, 3])
    load[-1] = -1
    for step in range(8):
        K, u = np.zeros((nodes.size, nodes.size)), np.zeros(nodes.size)
        for bar, area in zip(bars, areas):
            K[np.ix_(bar.freedoms, bar.freedoms)] += bar.stiffness(area)
        u[free] = np.linalg.solve(K[free][:, free], load[free])
        areas = np.clip(areas * np.sqrt(np.abs([bar.strain(u) for bar in bars])), 0.1, None)
    return areas

## convolution_layer
class Convolution:
    def __init__(self, count):
        self.filters = (noise((count, 3, 3), 2) - 0.5) / 3
    def regions(self, image):
        h, w = image.shape
        for i in range(h - 2):
            for j in range(w - 2):
                yield image[i:i + 3, j:j + 3], i, j
    def forward(self, image):
        self.image = image
        out = np.zeros((image.shape[0] - 2, image.shape[1] - 2, len(self.filters)))
        for region, i, j in self.regions(image):
            out[i, j] = np.sum(region * self.filters, axis=(1, 2))
        return out
    def backward(self, grad):
        change = np.zeros(self.filters.shape)
        for region, i, j in self.regions(self.image):
            for f in range(len(self.filters)):
                change[f] += grad[i, j, f] * region
        self.filters -= 0.001 * change
def pooled_gradient(x):
    grad = np.zeros_like(x)
    for i, j in np.ndindex(x.shape[0] // 2, x.shape[1] // 2):
        for f in range(x.shape[2]):
            window = x[2 * i:2 * i + 2, 2 * j:2 * j + 2, f]
            row, column = np.unravel_index(np.argmax(window), window.shape)
            grad[2 * i + row, 2 * j + column, f] = np.amax(window)
    return grad
def setup():
    return (list(noise((3, 16, 16), 1)),)
def run(images):
    layer = Convolution(4)
    for image in images:
        layer.backward(pooled_gradient(layer.forward(np.rot90(image))))
    return layer.filters

"""Decodes tokens with a small random language model, in float32."""

import time

import ml_dtypes
import numpy as np


def make_model(vocabulary: int, width: int, hidden: int, layers: int) -> dict[str, np.ndarray]:
    rng = np.random.RandomState(1)
    weights = {}

    def draw(name: str, low: float, high: float, *shape: int) -> None:
        weights[name] = rng.uniform(low, high, shape).astype(ml_dtypes.bfloat16).astype(np.float32)

    def matrix(name: str, rows: int, cols: int) -> None:
        draw(name, -3 / cols**0.5, 3 / cols**0.5, rows, cols)

    matrix("embedding", vocabulary, width)
    draw("norm", 0.5, 1.5, width)
    for layer in range(layers):
        draw(f"{layer}.attention_norm", 0.5, 1.5, width)
        draw(f"{layer}.forward_norm", 0.5, 1.5, width)
        for name in ("query", "key", "value", "output"):
            matrix(f"{layer}.{name}", width, width)
        matrix(f"{layer}.gate", hidden, width)
        matrix(f"{layer}.up", hidden, width)
        matrix(f"{layer}.down", width, hidden)
    return weights


def normalise(x: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return np.asarray(x / np.sqrt(np.square(x).mean() + 1e-5) * gain)


def rotate(x: np.ndarray, cos: np.ndarray, sin: np.ndarray) -> np.ndarray:
    a, b = x[:, : len(cos)], x[:, len(cos) :]
    return np.concatenate([a * cos - b * sin, a * sin + b * cos], axis=1)


def decode(w: dict[str, np.ndarray], layers: int, heads: int, steps: int) -> list[np.ndarray]:
    """Returns the logits of each step."""
    width = w["embedding"].shape[1] // heads
    keys, values = np.zeros((2, layers, heads, steps, width), np.float32)
    frequencies = 10000.0 ** (np.arange(0, width, 2) / -width)
    token, logits = 1, []
    for at in range(steps):
        x = w["embedding"][token]
        cos, sin = np.cos(frequencies * at).astype(np.float32), np.sin(frequencies * at).astype(np.float32)
        for i in range(layers):
            h = normalise(x, w[f"{i}.attention_norm"])
            query, key, value = ((w[f"{i}.{name}"] @ h).reshape(heads, -1) for name in ("query", "key", "value"))
            keys[i, :, at], values[i, :, at] = rotate(key, cos, sin), value
            scores = np.matvec(keys[i, :, : at + 1], rotate(query, cos, sin)) / width**0.5
            shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
            shares /= shares.sum(axis=-1, keepdims=True)
            x = x + w[f"{i}.output"] @ np.vecmat(shares, values[i, :, : at + 1]).reshape(-1)

            h = normalise(x, w[f"{i}.forward_norm"])
            gate = w[f"{i}.gate"] @ h
            x = x + w[f"{i}.down"] @ (gate / (1 + np.exp(-gate)) * (w[f"{i}.up"] @ h))
        logits.append(w["embedding"] @ normalise(x, w["norm"]))
        token = int(logits[-1].argmax())
    return logits


def benchmark() -> None:
    model = make_model(vocabulary=8192, width=1024, hidden=2816, layers=8)
    for _ in range(4):
        start = time.perf_counter()
        decode(model, layers=8, heads=16, steps=32)
        print(f"{(time.perf_counter() - start) / 32 * 1e3:.2f} ms a token")


if __name__ == "__main__":
    for row in decode(make_model(vocabulary=256, width=192, hidden=512, layers=2), layers=2, heads=4, steps=12):
        print(f"{row.argmax():3d} {row.max():.3f} | {row[0]:.3f} {row[1]:.3f} {row[2]:.3f}")

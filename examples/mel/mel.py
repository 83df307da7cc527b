"""Computes the log-mel spectrogram and the cepstral coefficients of a noisy rising tone."""
import numpy as np

RATE, N_FFT, HOP, N_MELS = 16000, 400, 160, 40


def chirp(seconds):
    t = np.arange(seconds * RATE) / RATE
    noise = np.random.default_rng(0).normal(0, 0.01, size=len(t))
    return (np.sin(2 * np.pi * (200 + 1500 * t) * t) + noise).astype(np.float32)


def filterbank():
    top = 2595 * np.log10(1 + RATE / 2 / 700)
    edges = 700 * (10 ** (np.linspace(0, top, N_MELS + 2) / 2595) - 1)
    ramps = np.subtract.outer(edges, np.fft.rfftfreq(N_FFT, d=1 / RATE))
    widths = np.diff(edges)[:, None]
    rising, falling = -ramps[:-2] / widths[:-1], ramps[2:] / widths[1:]
    weights = np.maximum(0, np.minimum(rising, falling))
    weights *= 2 / (edges[2:] - edges[:-2])[:, None]
    return weights.astype(np.float32)


def log_mel(signal):
    padded = np.pad(signal, N_FFT // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, N_FFT)[::HOP]
    window = np.hanning(N_FFT + 1)[:-1].astype(np.float32)
    power = np.abs(np.fft.rfft(frames * window)) ** 2
    decibels = 10 * np.log10(np.clip(power @ filterbank().T, 1e-10, None))
    return np.maximum(decibels, decibels.max() - 80)


def cepstrum(mel, n):
    angles = np.outer(np.arange(N_MELS) + 0.5, np.arange(n)) * (np.pi / N_MELS)
    basis = np.cos(angles) * np.sqrt(2 / N_MELS)
    basis[:, 0] /= np.sqrt(2)
    return mel @ basis


mel = log_mel(chirp(2))
print(mel.dtype, *mel.shape)
print("loudest band:", mel[::20].argmax(axis=1))
print("its level:", np.array_str(mel[::20].max(axis=1), precision=1))
print("mean cepstrum:", np.array_str(cepstrum(mel, 6).mean(axis=0), precision=2, suppress_small=True))

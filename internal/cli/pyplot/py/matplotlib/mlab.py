"""Spectra, by Welch's method."""

import numpy as np


def window_hanning(x):
    return np.hanning(len(x)) * x


def window_none(x):
    return x


def detrend_none(x, axis=None):
    return x


def detrend_mean(x, axis=None):
    return x - np.mean(x, axis, keepdims=True)


def detrend_linear(y):
    at = np.arange(len(y)) - (len(y) - 1) / 2
    return y - np.mean(y) - at * (at @ y) / (at @ at)


def detrend(x, key=None, axis=None):
    function = {None: detrend_mean, "default": detrend_mean, "constant": detrend_mean, "mean": detrend_mean, "linear": detrend_linear, "none": detrend_none}.get(key, key)
    return function(np.asarray(x)) if axis is None else np.apply_along_axis(function, axis, x)


def _transforms(x, NFFT, Fs, detrend, window, noverlap, pad_to, sides):
    """Returns the transform of each segment as a column, the frequencies, the times, the window, and which rows stand for two."""
    x, NFFT, Fs, step = np.asarray(x), NFFT or 256, Fs or 2, (NFFT or 256) - (noverlap or 0)
    if x.ndim != 1 or step < 1:
        raise ValueError("a spectrum needs a vector, and noverlap less than NFFT")
    x, pad_to = np.pad(x, (0, max(NFFT - len(x), 0))), pad_to or NFFT
    segments = x[np.arange(0, len(x) - NFFT + 1, step)[:, None] + np.arange(NFFT)]
    if detrend not in (None, "none", detrend_none):
        segments = np.array([{"mean": detrend_mean, "linear": detrend_linear}.get(detrend, detrend)(row) for row in segments])
    window = window_hanning if window is None else window
    window = np.asarray(window(np.ones(NFFT)) if callable(window) else window)
    spectra, freqs = np.fft.fft(segments * window, pad_to).T, np.fft.fftfreq(pad_to, 1 / Fs)
    times = (np.arange(len(segments)) * step + NFFT / 2) / Fs
    if sides == "twosided" or sides != "onesided" and x.dtype.kind == "c":
        return np.fft.fftshift(spectra, 0), np.fft.fftshift(freqs), times, window, slice(0)
    return spectra[: pad_to // 2 + 1], abs(freqs[: pad_to // 2 + 1]), times, window, slice(1, None if NFFT % 2 else -1)


def _densities(x, y, NFFT=None, Fs=None, detrend=None, window=None, noverlap=None, pad_to=None, sides=None, scale_by_freq=None):
    (a, freqs, times, weights, doubled), (b, *_) = [_transforms(d, NFFT, Fs, detrend, window, noverlap, pad_to, sides) for d in (x, y)]
    power = a.conj() * b / (weights.sum() ** 2 if scale_by_freq is False else (Fs or 2) * (weights**2).sum())
    power[doubled] *= 2
    return power, freqs, times


def csd(x, y, *args, **settings):
    power, freqs, _ = _densities(x, y, *args, **settings)
    return power.mean(1), freqs


def psd(x, *args, **settings):
    power, freqs = csd(x, x, *args, **settings)
    return power.real, freqs


def cohere(x, y, *args, **settings):
    both, freqs = csd(x, y, *args, **settings)
    return abs(both) ** 2 / (psd(x, *args, **settings)[0] * psd(y, *args, **settings)[0]), freqs


def _formed(spectra, mode, window):
    if mode in ("angle", "phase"):
        return np.angle(spectra) if mode == "angle" else np.unwrap(np.angle(spectra), axis=0)
    return (abs(spectra) if mode == "magnitude" else spectra) / window.sum()


def specgram(x, NFFT=None, Fs=None, detrend=None, window=None, noverlap=128, pad_to=None, sides=None, scale_by_freq=None, mode=None):
    if mode in (None, "default", "psd"):
        power, freqs, times = _densities(x, x, NFFT, Fs, detrend, window, noverlap, pad_to, sides, scale_by_freq)
        return power.real, freqs, times
    spectra, freqs, times, window, _ = _transforms(x, NFFT, Fs, detrend, window, noverlap, pad_to, sides)
    return _formed(spectra, mode, window), freqs, times


def _spectrum(mode):
    def spectrum(x, Fs=None, window=None, pad_to=None, sides=None):
        values, freqs, _ = specgram(x, len(x), Fs, None, window, 0, pad_to, sides, mode=mode)
        return values[:, 0], freqs

    return spectrum


complex_spectrum, magnitude_spectrum, angle_spectrum, phase_spectrum = map(_spectrum, ("complex", "magnitude", "angle", "phase"))

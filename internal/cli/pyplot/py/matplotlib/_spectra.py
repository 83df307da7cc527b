"""Plots of spectra and correlations."""

import numpy as np
from matplotlib import mlab
from matplotlib.artist import first, take

_WELCH = "detrend", "window", "noverlap", "pad_to", "sides", "scale_by_freq"


def _line(ax, freqs, values, name, style):
    ax.set(xlabel="Frequency", ylabel=name)
    return ax.plot(freqs, values, **style)[0]


def _welch(estimate, name, decibels):
    def plot(ax, *signals, NFFT=None, Fs=None, Fc=0, return_line=False, **style):
        count = 1 if estimate is mlab.psd else 2
        values, freqs = estimate(*signals[:count], *(*signals[count:], *(NFFT, Fs)[len(signals) - count :]), **take(style, *_WELCH))
        line = _line(ax, freqs + Fc, 10 * np.log10(abs(values)) if decibels else values, name, style)
        ax.grid(True)
        return (values, freqs + Fc, [line])[: 2 + return_line]

    return plot


psd, csd = _welch(mlab.psd, "Power Spectral Density (dB/Hz)", True), _welch(mlab.csd, "Cross Spectrum Magnitude (dB)", True)
cohere = _welch(mlab.cohere, "Coherence", False)


def _whole(estimate, name):
    def plot(ax, x, Fs=None, Fc=0, *, scale=None, **style):
        values, freqs = estimate(x, Fs, **take(style, "window", "pad_to", "sides"))
        return values, freqs + Fc, _line(ax, freqs + Fc, *((20 * np.log10(values), "Magnitude (dB)") if scale == "dB" else (values, name)), style)

    return plot


magnitude_spectrum, angle_spectrum = _whole(mlab.magnitude_spectrum, "Magnitude (energy)"), _whole(mlab.angle_spectrum, "Angle (radians)")
phase_spectrum = _whole(mlab.phase_spectrum, "Phase (radians)")


def specgram(ax, x, NFFT=256, Fs=2, Fc=0, *, mode=None, scale=None, xextent=None, **style):
    pad = (NFFT - style.get("noverlap", 128)) / Fs / 2
    values, freqs, times = mlab.specgram(x, NFFT, Fs, mode=mode, **take(style, *_WELCH))
    shown = values if scale == "linear" or mode in ("angle", "phase") else (20 if mode == "magnitude" else 10) * np.log10(values)
    extent = (*first(xextent, (times[0] - pad, times[-1] + pad)), freqs[0] + Fc, freqs[-1] + Fc)
    return values, freqs + Fc, times, ax.imshow(shown, extent=extent, origin="lower", aspect="auto", **style)


def xcorr(ax, x, y, normed=True, detrend=mlab.detrend_none, usevlines=True, maxlags=10, **style):
    x, y = detrend(np.asarray(x)), detrend(np.asarray(y))
    most = first(maxlags, len(x) - 1)
    if len(x) != len(y) or not 1 <= most < len(x):
        raise ValueError(f"x and y must be equal length, and maxlags None or strictly positive < {len(x)}")
    lags = np.arange(-most, most + 1)
    values = np.correlate(x, y, "full")[lags + len(x) - 1] / (np.sqrt(np.dot(x, x) * np.dot(y, y)) if normed else 1)
    if not usevlines:
        return lags, values, ax.plot(lags, values, **{"marker": "o", "linestyle": "None", **style})[0], None
    return lags, values, ax.vlines(lags, 0, values, **style), ax.axhline(**style | {"label": ""})


def acorr(ax, x, **style):
    return xcorr(ax, x, x, **style)

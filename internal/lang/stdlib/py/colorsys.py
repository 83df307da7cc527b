"""Conversions between RGB and the cylindrical colour spaces. All coordinates go from 0 to 1."""


def _hue(r, g, b):
    top = max(r, g, b)
    red, green, blue = [(top - c) / (top - min(r, g, b)) for c in (r, g, b)]
    return (blue - green if r == top else 2.0 + red - blue if g == top else 4.0 + green - red) / 6.0 % 1.0


def rgb_to_hsv(r, g, b):
    low, top = min(r, g, b), max(r, g, b)
    return (0.0, 0.0, top) if low == top else (_hue(r, g, b), (top - low) / top, top)


def rgb_to_hls(r, g, b):
    low, top = min(r, g, b), max(r, g, b)
    light = (top + low) / 2.0
    return (0.0, light, 0.0) if low == top else (_hue(r, g, b), light, (top - low) / (top + low if light <= 0.5 else 2.0 - top - low))


def hsv_to_rgb(h, s, v):
    if s == 0:
        return v, v, v
    sector = int(h * 6.0)
    along = h * 6.0 - sector
    low, falling, rising = [v * (1.0 - s * share) for share in (1, along, 1.0 - along)]
    profile = v, falling, low, low, rising, v
    return tuple(profile[(sector - lag) % 6] for lag in (0, 2, 4))


def hls_to_rgb(h, l, s):
    if s == 0:
        return l, l, l
    top = l * (1.0 + s) if l <= 0.5 else l + s - l * s
    low = 2.0 * l - top
    hues = [(h + lead) % 1.0 for lead in (1 / 3, 0, -1 / 3)]
    return tuple(low + (top - low) * at * 6.0 if at < 1 / 6 else top if at < 0.5 else low + (top - low) * (2 / 3 - at) * 6.0 if at < 2 / 3 else low for at in hues)

"""Summarises a day of simulated trades, held in a record array: by symbol, and as hourly bars."""
import numpy as np

TRADE = np.dtype([("time", "M8[ms]"), ("symbol", "U4"), ("price", "f8"), ("size", "i4")])


def simulate(n):
    rng = np.random.default_rng(2024)
    trades = np.zeros(n, dtype=TRADE)
    trades["time"] = np.datetime64("2024-03-15T09:30") + rng.integers(0, 23_400_000, size=n).astype("m8[ms]")
    trades.sort(order="time")
    which = rng.choice(3, size=n, p=[0.5, 0.3, 0.2])
    trades["symbol"] = np.array(["ACME", "BOLT", "COG"])[which]
    drift = np.exp(rng.normal(0, 4e-4, size=n).cumsum())
    trades["price"] = (np.array([180.0, 42.5, 9.75])[which] * drift).round(2)
    trades["size"] = rng.geometric(0.3, size=n) * 100
    trades["price"][rng.random(size=n) < 0.01] = np.nan
    return trades


def by_symbol(trades):
    symbols, group = np.unique(trades["symbol"], return_inverse=True)
    volume = np.bincount(group, weights=trades["size"])
    vwap = np.bincount(group, weights=trades["price"] * trades["size"]) / volume
    for i, symbol in enumerate(symbols):
        price = trades["price"][group == i]
        spread = np.diff(np.log(price)).std(ddof=1) * 1e4
        drawdown = (1 - price / np.maximum.accumulate(price)).max()
        print("%-4s volume %7.0f  vwap %8.4f  spread %.3f bp  drawdown %.2f%%" % (symbol, volume[i], vwap[i], spread, drawdown * 100))


def bars(trades):
    hours, first = np.unique(trades["time"].astype("M8[h]"), return_index=True)
    price = trades["price"]
    last = np.append(first[1:], len(price)) - 1
    print(hours[0], "to", hours[-1], "(open, high, low, close)")
    print(np.column_stack([price[first], np.maximum.reduceat(price, first), np.minimum.reduceat(price, first), price[last]]))


trades = simulate(5000)
priced = trades[~np.isnan(trades["price"])]
print(len(trades) - len(priced), "trades have no price; sizes:", np.percentile(priced["size"], [50, 90, 99]))
by_symbol(priced)
bars(priced[priced["symbol"] == "ACME"])
for t in priced[np.argsort(-priced["price"] * priced["size"], stable=True)[:3]]:
    print(t["time"], t["symbol"], t["size"], "at %.2f" % t["price"])

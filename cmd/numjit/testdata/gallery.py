"""Draws docs/reference/plots.png, to the file that the first argument names."""

import sys

import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(0)
t = np.linspace(0, 6, 60)
x, y = np.meshgrid(np.linspace(-2, 2, 30), np.linspace(-2, 2, 24))
z = x * np.exp(-(x**2) - y**2)
fig = plt.figure(figsize=(12, 10), dpi=80, layout="tight")
ax = [fig.add_subplot(4, 4, i + 1) for i in range(14)]

ax[0].plot(t, np.sin(t), "r--", label=r"$\sin \omega t$")
ax[0].plot(t[::5], np.cos(t[::5]), "o-", label="$x_0^2$")
ax[0].fill_between(t, np.sin(t) - 0.2, np.sin(t) + 0.2, alpha=0.3)
ax[0].set(title="plot", xlabel="time", ylabel="height")
ax[0].legend()
fig.colorbar(ax[1].scatter(*rng.normal(size=(2, 80)), c=rng.random(80)), label="weight")
ax[2].hist(rng.normal(size=500), 20, edgecolor="k")
ax[2].axvline(0, color="C3", ls=":")
ax[3].bar(["a", "b", "c"], [3, 5, 2], yerr=0.5, capsize=3, color=["C0", "C1", "C2"])
ax[3].annotate("most", (1, 5), (1.7, 4.5), arrowprops={"arrowstyle": "->"})
ax[4].semilogy(t, np.exp(-2 * t))
ax[4].grid()
ax[4].twinx().step(t[::6], t[::6], "g")
fig.colorbar(ax[5].imshow(z + y / 9, cmap="RdBu"))
fig.colorbar(ax[6].contourf(x, y, z))
ax[6].contour(x, y, z, colors="k", linewidths=0.5)
ax[7].pcolormesh(x, y, z, cmap="coolwarm")
ax[7].quiver(x[::3, ::3], y[::3, ::3], -y[::3, ::3], x[::3, ::3])
ax[8].streamplot(x, y, y, -np.sin(x) - y / 2, density=0.6)
ax[9].boxplot(rng.normal(size=(100, 3)))
ax[10].violinplot(rng.normal(size=(100, 3)), showmedians=True)
ax[11].hexbin(*rng.normal(size=(2, 2000)), gridsize=12)
ax[12].pie([3, 5, 2], labels=["a", "b", "c"], autopct="%.0f%%")
ax[13].stem(t[::4], np.sinc(t[::4] - 3))
fig.add_subplot(4, 4, 15, polar=True).plot(t * 2, t)
fig.add_subplot(4, 4, 16, projection="3d").plot_surface(x, y, z, cmap="viridis")
fig.savefig(sys.argv[1])

// Kmeans clusters random points by k-means, started by k-means++. It is a port of
// kmeans.py, and prints the same.
//
//	go run ./examples/kmeans
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

func blobs(rng *random.Generator, k, n int) *np.Array {
	centres := rng.Uniform(-10, 10, random.WithSize(k, 3))
	return centres.Index(rng.Integers(0, k, random.WithSize(n))).Add(rng.Normal(0, 2.5, random.WithSize(n, 3)))
}

// squaredDistances is lazy, so the differences are summed without ever being stored.
func squaredDistances(x, centres *np.Array) *np.Array {
	return x.Lazy().Index(np.Whole, np.NewAxis).Sub(centres).Pow(2).Sum(np.Axis(2))
}

func start(rng *random.Generator, x *np.Array, k int) *np.Array {
	centres := x.Index(rng.Integers(0, x.Len(), random.WithSize(1)))
	for centres.Len() < k {
		nearest := squaredDistances(x, centres).Min(np.Axis(1)).Eval()
		chosen := rng.Choice(x.Len(), random.WithP(nearest.Div(nearest.Sum())))
		centres = np.VStack([]*np.Array{centres, x.Index(chosen)})
	}
	return centres
}

func kmeans(rng *random.Generator, x *np.Array, k int) (centres, labels *np.Array, steps int) {
	centres = start(rng, x, k)
	for steps < 100 {
		steps++
		labels = squaredDistances(x, centres).ArgMin(np.Axis(1))
		sums := np.ZerosLike(centres)
		np.At(np.OpAdd, sums, labels, x)
		counts := np.BinCount(labels, np.WithMinLength(k)).Index(np.Whole, np.NewAxis)
		moved := np.Where(counts.Greater(0), sums.Div(np.Maximum(counts, 1)), centres)
		if np.AllClose(moved, centres, np.WithATol(1e-9)) {
			break
		}
		centres = moved
	}
	return centres, labels, steps
}

func run(out io.Writer) {
	rng := random.DefaultRNG(7)
	x := blobs(rng, 5, 2000)
	centres, labels, steps := kmeans(rng, x, 5)
	order := centres.Index(np.Whole, 0).ArgSort()
	fmt.Fprintln(out, "steps:", steps)
	fmt.Fprintln(out, "sizes:", np.BinCount(labels, np.WithMinLength(5)).Index(order))
	fmt.Fprintln(out, np.ArrayStr(centres.Index(order), np.WithPrecision(4), np.WithSuppressSmall()))
	fmt.Fprintf(out, "inertia: %.4f\n", x.Sub(centres.Index(labels)).Pow(2).Sum())
}

func main() { run(os.Stdout) }

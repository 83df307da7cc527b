package random

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// order returns a random order of n positions.
func (d *distributions) order(c *call, n int) *np.Array {
	order := c.Alloc(dtype.Int64, n)
	d.sampler().Order(c.Env, elements[int](order))
	return order
}

// Permutation returns a copy of the array x whose slices along the first axis are in random
// order. For an integer x it returns [0, x) in random order.
//
// Options of a Generator: np.Axis.
func (d *distributions) Permutation(x any, opts ...np.Option) *np.Array {
	c := beginUnsized("permutation", opts, d.newer("axis")...)
	a := c.array(x)
	if a.NDim() == 0 && a.DType().IsInteger() {
		n, _ := core.AsInt(a)
		return d.order(c, max(n, 0))
	}
	if a.NDim() == 0 && d.sampler().Legacy {
		c.Fail(fault.Index, "x must be an integer or at least 1-dimensional")
	}
	axis := c.Axis(0, a.NDim())
	if a.NDim() > 1 {
		return np.Take(a, d.order(c, npcall.Header(a).Shape()[axis]), c.With(np.Axis(axis))...)
	}
	a = a.Copy(c.Pass()...)
	d.shuffle(c, a, 0)
	return a
}

// Shuffle puts the slices of x along its first axis in random order, in place. To shuffle a Go
// slice, pass np.Wrap of it. It fails if x has no axes or is read-only.
//
// Options of a Generator: np.Axis.
func (d *distributions) Shuffle(x *np.Array, opts ...np.Option) {
	c := beginUnsized("shuffle", opts, d.newer("axis")...)
	c.checkAxes(c.array(x))
	npcall.Header(x).CheckWritable()
	axis := c.Axis(0, x.NDim())
	if x.Size() > 0 {
		d.shuffle(c, x, axis)
	}
}

func (c *call) checkAxes(a *np.Array) {
	if a.NDim() == 0 {
		c.Fail(fault.Type, "x must have at least one axis")
	}
}

func (d *distributions) shuffle(c *call, x *np.Array, axis int) {
	n := npcall.Header(x).Shape()[axis]
	if x.Size() != n || !d.shuffleRows(c, x, n) {
		np.CopyTo(x, np.Take(x, d.order(c, n), c.With(np.Axis(axis))...), c.Pass()...)
	}
}

// shuffleRows shuffles each run of n elements in x's own memory, if Go has a type for them.
func (d *distributions) shuffleRows(c *call, x *np.Array, n int) bool {
	if !npcall.Header(x).IsSlice() || x.DType().Alignment() != x.ItemSize() || x.DType().HasObject() {
		return false
	}
	switch x.ItemSize() {
	case 1:
		shuffleEach(c, d.sampler(), elements[uint8](x), n)
	case 2:
		shuffleEach(c, d.sampler(), elements[uint16](x), n)
	case 4:
		shuffleEach(c, d.sampler(), elements[uint32](x), n)
	case 8:
		shuffleEach(c, d.sampler(), elements[uint64](x), n)
	default:
		return false
	}
	return true
}

func shuffleEach[T any](c *call, s *sample.Sampler, x []T, n int) {
	eachRow(c, x, n, func(_ int, row []T) { sample.Shuffle(c.Env, s, row) })
}

// eachRow calls f on each run of n in x, unless the run is canceled.
func eachRow[T any](c *call, x []T, n int, f func(i int, row []T)) {
	for i, work := 0, 0; len(x) > 0; i, x = i+1, x[n:] {
		if work += n; work > 1<<12 {
			c.Env.Poll()
			work = 0
		}
		f(i, x[:n])
	}
}

// Permuted returns a copy of x with all its elements in random order.
//
// Options: np.Axis, to shuffle each lane along that axis by itself; np.Out, which may be x.
func (g *Generator) Permuted(x any, opts ...np.Option) *np.Array {
	c := beginUnsized("permuted", opts, "axis", "out")
	a, out := c.array(x), c.Out()
	c.checkAxes(a)
	axis := c.Axis(-1, a.NDim())
	switch {
	case out == nil:
		out = a.Copy(c.With(np.WithOrder("K"))...)
	case !core.SameShape(npcall.Header(a), npcall.Header(out)):
		c.Fail(fault.Shape, "out must have the same shape as x, %s", layout.Format(a.Shape()))
	case out != a:
		np.CopyTo(out, a, c.With(np.WithCasting(dtype.Safe))...)
	}
	lanes, n := out, out.Size()
	if h := npcall.Header(out); c.Has("axis") {
		lanes, n = np.MoveAxis(out, axis, -1), h.Shape()[axis]
	} else if h.Is(core.FContiguous) && !h.Is(core.CContiguous) {
		lanes = out.T()
	}
	rows := c.dense(lanes, lanes.DType())
	if !g.shuffleRows(c, rows, n) {
		order := c.Alloc(dtype.Int64, rows.Shape()...)
		shuffleEach(c, g.sampler(), sample.Count(elements[int](order)), n)
		rows = np.Take(rows, order, c.Pass()...)
	}
	if rows != lanes {
		np.CopyTo(lanes, rows, c.Pass()...)
	}
	return out
}

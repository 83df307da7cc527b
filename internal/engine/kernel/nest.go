package kernel

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit/ir"
)

// tileNanos is about how long one call of a kernel runs before it returns to Go.
const tileNanos = parallel.PerChunk

// An axis is one loop of a nest.
type axis struct {
	n, tile int   // its length, and how much of that one call of the kernel covers
	reduced bool  // it must run in order, on one thread
	strides []int // of each operand, and last of the array that guides the nest
}

func (a *axis) tiles() int { return arith.CeilDiv(a.n, a.tile) }

// continues reports whether outer and inner can be one axis for the operands from first on.
func continues(outer, inner *axis, first int) bool {
	for i := first; i < len(inner.strides); i++ {
		if outer.strides[i] != inner.strides[i]*inner.n {
			return false
		}
	}
	return outer.reduced == inner.reduced
}

// A nest is the loops around a kernel, outermost first. The kernel runs the last
// two, its rows and its columns, a tile at a time.
type nest struct{ axes []axis }

func (n *nest) clone() nest {
	axes, storage := slices.Clone(n.axes), make([]int, 0, len(n.axes)*len(n.axes[0].strides))
	for i := range axes {
		storage = append(storage, axes[i].strides...)
		axes[i].strides = storage[len(storage)-len(axes[i].strides):]
	}
	return nest{axes}
}

// width returns the number of operands.
func (n *nest) width() int { return len(n.axes[0].strides) - 1 }

func (n *nest) cols() *axis { return &n.axes[len(n.axes)-1] }
func (n *nest) rows() *axis { return &n.axes[len(n.axes)-2] }

// arrange builds the nest over a non-empty shape, in the order of guide's memory. It
// drops axes of length 1 and merges those that step as one.
func (b *builder) arrange(shape []int, guide *core.Array, reduced layout.AxisSet) {
	width, ndim := len(b.operands)+1, len(shape)
	b.storage = append(b.storage[:0], make([]int, width*(ndim+2))...)
	strides := func(i int) []int { return b.storage[i*width : (i+1)*width] }
	b.axes = append(b.axes[:0], axis{n: 1, tile: 1, strides: strides(ndim)}, axis{n: 1, tile: 1, strides: strides(ndim + 1)})

	var order layout.Order
	if !guide.Is(core.CContiguous) {
		order = layout.Common(make(layout.Order, 0, 8), ndim, guide.Strided())
	}
	for i := range ndim {
		if order != nil {
			i = order[i]
		}
		if shape[i] == 1 {
			continue
		}
		inner := axis{n: shape[i], tile: 1, reduced: reduced.Has(i), strides: strides(i)}
		for k, a := range b.operands {
			inner.strides[k] = a.Strided().Stride(i, ndim)
		}
		inner.strides[width-1] = guide.Strided().Stride(i, ndim)
		b.nestInside(inner)
	}
	if b.cols().n == 1 { // one element: any step will do, so choose the usual one
		for k, a := range b.operands {
			b.cols().strides[k] = a.DType().ItemSize()
		}
	}
}

// nestInside adds an inner axis, in the place of one of length 1 or as part of the last if it can.
func (n *nest) nestInside(inner axis) {
	outer := n.cols()
	switch {
	case outer.n == 1:
		*outer = inner
	case continues(outer, &inner, 0):
		inner.n *= outer.n
		*outer = inner
	case n.rows().n == 1:
		*n.rows(), *outer = *outer, inner
	default:
		n.axes = append(n.axes, inner)
	}
}

// moveAxis puts axis from at position to, keeping the order of the others.
func (n *nest) moveAxis(from, to int) {
	a := n.axes[from]
	n.axes = slices.Insert(slices.Delete(n.axes, from, from+1), to, a)
}

// tile sizes the tiles, at most maxCols wide, for elements that take nanos each.
func (n *nest) tile(nanos float64, maxCols int) {
	const vectors = 64 // tiles end on whole vectors
	elements := max(vectors, n.grain(nanos))
	rows, cols := n.rows(), n.cols()
	cols.tile = cols.n
	if widest := min(elements, maxCols); cols.n > widest {
		cols.tile = arith.RoundUp(arith.CeilDiv(cols.n, arith.CeilDiv(cols.n, widest)), vectors)
	}
	rows.tile = max(1, min(rows.n, elements/cols.tile))
}

// grain returns how many elements, which take nanos each, one call of the kernel should cover.
func (n *nest) grain(nanos float64) int { return int(parallel.Grain(nanos*float64(n.size())) / nanos) }

// count returns the number of tiles along the kept axes and along the reduced ones.
func (n *nest) count() (kept, reduced int) {
	kept, reduced = 1, 1
	for i := range n.axes {
		if a := &n.axes[i]; a.reduced {
			reduced *= a.tiles()
		} else {
			kept *= a.tiles()
		}
	}
	return kept, reduced
}

func (n *nest) size() int {
	size := 1
	for i := range n.axes {
		size *= n.axes[i].n
	}
	return size
}

// argSpace is stack memory for a kernel's arguments.
type argSpace [8]ir.Arg

// start returns the arguments for the nest's first element.
func (n *nest) start(args []ir.Arg, origins []unsafe.Pointer) []ir.Arg {
	rows, cols := n.rows().strides, n.cols().strides
	for i, origin := range origins {
		args = append(args, ir.Arg{Ptr: origin, Row: rows[i], Step: cols[i]})
	}
	return args
}

func (a *axis) advance(args []ir.Arg, by int) {
	for i := range args {
		args[i].Ptr = unsafe.Add(args[i].Ptr, by*a.strides[i])
	}
}

// runTile runs the tile with the given numbers among the kept and the reduced tiles.
func (n *nest) runTile(c *compiled, args []ir.Arg, origins []unsafe.Pointer, kept, reduced int) {
	args = n.start(args[:0], origins)
	var extent [2]int // columns, rows
	for depth := range n.axes {
		a, number := &n.axes[len(n.axes)-1-depth], &kept
		if a.reduced {
			number = &reduced
		}
		first := 0
		if *number > 0 && a.tile < a.n {
			tiles := a.tiles()
			first, *number = *number%tiles*a.tile, *number/tiles
			a.advance(args, first)
		}
		if depth < len(extent) {
			extent[depth] = min(a.tile, a.n-first)
		}
	}
	c.run(args, extent[1], extent[0])
}

func (c *compiled) run(args []ir.Arg, rows, cols int) {
	if status := c.Run(args, rows, cols); status != 0 {
		c.report(status)
	}
}

func (c *compiled) report(status uint64) {
	if err := ops.StatusError(status); err != nil {
		panic(err)
	} else if c.status != nil {
		c.status.Or(status)
	}
}

// run runs every tile. Threads share out the kept ones.
func (n nest) run(env *core.Env, c *compiled, origins []unsafe.Pointer, nanos float64) {
	kept, reduced := n.count()
	parallel.For(env, kept, nanos*float64(n.size()/kept), func(lo, hi int) {
		n, args := n, slices.Grow(new(argSpace)[:0], len(origins))
		for k := lo; k < hi; k++ {
			for r := range reduced {
				if r > 0 {
					env.Poll()
				}
				n.runTile(c, args, origins, k, r)
			}
		}
	})
}

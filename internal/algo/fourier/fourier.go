// Package fourier computes discrete Fourier transforms of the lines of an array.
//
// A transform is planned once, as a routine: a list of calls to compiled kernels. The
// routine copies some lines, its lanes, into a tile that has a plane for the real parts
// and one for the imaginary parts, runs Stockham passes between two such tiles, and copies
// the result out. Vectors run across the lanes, or along a single line. A length too long
// for a tile is split in two, and one with a large prime factor becomes a convolution.
//
// The arithmetic depends on the length and the precision alone, so a line gives the same
// bits whatever its neighbours, its strides, the back end and the number of threads.
package fourier

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Transform says what to compute of each line.
type Transform struct {
	N       int     // the length of the signal
	Scale   float64 // multiplies the result
	Inverse bool    // the exponent's sign is positive
	Real    bool    // the signal is real, and its spectrum has only the first N/2+1 terms
}

// An axis is one along which the lines of the source and the target lie side by side.
type axis struct{ count, src, dst int }

// Run stores in dst the transform of each line of src along an axis. The arrays are of
// native floats or complex numbers of one precision, and have the lengths that t needs.
// They may be the very same elements, and otherwise must not overlap.
func (t Transform) Run(env *core.Env, dst, src *core.Array, along int) {
	if dst.Size() > 0 {
		plan := t.Plan(env, dst, src, along)
		plan.Run(env, dst, src)
	}
}

// A Plan is a transform that is ready to run on any arrays with the layouts that it was made for.
type Plan struct {
	tiles batch
	stack []axis // the axes along which the batch is repeated
}

// Plan prepares Run, for a dst that is not empty. If dst is src, that must hold for every run.
func (t Transform) Plan(env *core.Env, dst, src *core.Array, along int) Plan {
	var room [4]axis
	others, lanes := otherAxes(room[:0], dst, src, along), axis{count: 1}
	if last := len(others) - 1; last >= 0 {
		others, lanes = others[:last], others[last]
	}
	j := job{Transform: t, inPlace: dst.Data() == src.Data(), level: cpu.Active}
	j.src, j.width = gridOf(src, source, along, lanes.src)
	j.dst, _ = gridOf(dst, target, along, lanes.dst)
	return Plan{j.batch(env, lanes.count), append([]axis(nil), others...)}
}

// Run stores the transform of src in dst.
func (p *Plan) Run(env *core.Env, dst, src *core.Array) {
	core.Guard(func() {
		if len(p.stack) == 0 {
			p.tiles.run(env, frame{source: src.Data(), target: dst.Data()})
		} else {
			runStack(env, p.tiles, p.stack, dst, src)
		}
	}, dst, src)
}

// runStack runs a batch at each position along the axes.
func runStack(env *core.Env, tiles batch, axes []axis, dst, src *core.Array) {
	each := tiles.count()
	total := each
	for _, a := range axes {
		total *= a.count
	}
	parallel.For(env, total, tiles.full.nanos, func(lo, hi int) {
		for lo < hi {
			from, to, position := src.Data(), dst.Data(), lo/each
			for i := len(axes) - 1; i >= 0; i-- {
				a := axes[i]
				from, to = unsafe.Add(from, position%a.count*a.src), unsafe.Add(to, position%a.count*a.dst)
				position /= a.count
			}
			first := lo % each
			n := min(hi-lo, each-first)
			tiles.runRange(env, frame{source: from, target: to}, first, first+n)
			lo += n
		}
	})
}

// otherAxes appends the axes that are not transformed, merged where they can be, and
// with the one that varies fastest last.
func otherAxes(axes []axis, dst, src *core.Array, along int) []axis {
	if dst.NDim() == 1 {
		return axes
	}
	for _, i := range layout.ByStride(dst.Strides()) {
		a := axis{dst.Shape()[i], src.Strides()[i], dst.Strides()[i]}
		switch last := len(axes) - 1; {
		case i == along || a.count == 1:
		case last >= 0 && axes[last].src == a.count*a.src && axes[last].dst == a.count*a.dst:
			axes[last] = axis{axes[last].count * a.count, a.src, a.dst}
		default:
			axes = append(axes, a)
		}
	}
	return axes
}

// gridOf describes lines of a, and returns the bytes in one of its real numbers.
func gridOf(a *core.Array, in memory, along, lane int) (g grid, width int) {
	g, width = grid{address: address{memory: in}, point: a.Strides()[along], lane: lane}, a.DType().ItemSize()
	if a.DType().Kind() != dtype.KindComplex {
		return g.realPart(), width
	}
	g.imag = width / 2
	return g, width / 2
}

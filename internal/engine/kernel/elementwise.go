package kernel

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
)

const (
	cacheLine   = 64
	shortAxis   = 8        // fewer columns than this waste a vector
	shortPeriod = 48       // rows up to this length are joined, if broadcasting allows
	crossCols   = 512      // the width of a tile that runs across the rows of memory
	blockCols   = 128      // the width of a tile of a transposition
	streamBytes = 24 << 20 // results from this size bypass the cache
)

// runMap runs a formula that ends in stores, over the shape of the destination out.
func (f *formula) runMap(env *core.Env, out *core.Array) {
	if out.Size() == 0 || f.runAsRow(env, out.Size()) {
		return
	}
	f.arrange(out.Shape(), out, 0)
	f.stream()
	if f.cols().n <= shortPeriod && f.rows().n >= 256 && f.periodic() {
		f.runPeriodic(env)
		return
	}
	maxCols := math.MaxInt
	if long := f.longAxis(); f.cols().n < shortAxis && long != none {
		f.moveAxis(long, len(f.axes)-1)
		maxCols = crossCols
	} else if near := f.transposedAxis(); near != none {
		f.moveAxis(near, len(f.axes)-2)
		maxCols = blockCols
	}
	nanos := f.nanos()
	f.tile(nanos, maxCols)
	f.run(env, ir.Map, nanos)
}

// stream marks the stores of results too large for the cache, unless they are also read.
func (f *formula) stream() {
	for i := len(f.terms) - 1; f.terms[i].kind == kindStore; i-- {
		t := &f.terms[i]
		size, cols := t.dtype.ItemSize(), f.cols()
		t.stream = f.operands[t.operand].Size()*size >= streamBytes && cols.strides[t.operand] == size && cols.n*size >= 4096 &&
			!slices.ContainsFunc(f.terms[:i], func(u term) bool { return u.kind == kindLoad && u.operand == t.operand })
	}
}

// longAxis returns the innermost kept axis, columns aside, that fills vectors, or none.
func (n *nest) longAxis() int {
	for i := len(n.axes) - 2; i >= 0; i-- {
		if a := &n.axes[i]; !a.reduced && a.n >= 2*shortAxis {
			return i
		}
	}
	return none
}

// transposedAxis returns the axis along which an operand is dense although each of
// its columns is in another cache line, or none.
func (n *nest) transposedAxis() int {
	for k := range n.origins {
		if n.cols().n <= blockCols || layout.Abs(n.cols().strides[k]) < cacheLine {
			continue
		}
		for i := len(n.axes) - 2; i >= 0; i-- {
			if stride := layout.Abs(n.axes[i].strides[k]); stride > 0 && stride < cacheLine {
				return i
			}
		}
	}
	return none
}

// repeats reports whether operand k has one row, which every row of the nest reads.
func (n *nest) repeats(k int) bool {
	return n.cols().strides[k] != 0 && !slices.ContainsFunc(n.axes[:len(n.axes)-1], func(a axis) bool { return a.strides[k] != 0 })
}

// periodic reports whether only inputs that repeat keep the rows from merging with the columns.
func (f *formula) periodic() bool {
	rows, cols := f.rows(), f.cols()
	for _, t := range f.terms {
		k := int(t.operand)
		if (t.kind == kindLoad || t.kind == kindStore) && rows.strides[k] != cols.strides[k]*cols.n && (t.kind == kindStore || !f.repeats(k)) {
			return false
		}
	}
	return true
}

// runPeriodic fills the vectors although rows are short, as in image - mean: it writes
// each repeating input out many times, so that as many rows can run as one.
func (f *formula) runPeriodic(env *core.Env) {
	const joined = 128 // rows; a whole number of vectors for any period
	rows, cols := f.rows(), f.cols()
	period, total := cols.n, rows.n
	repeated := make([]byte, 0, 16*period*joined)
	for k, a := range f.operands {
		if size := a.DType().ItemSize(); f.repeats(k) {
			row := repeated[len(repeated):]
			core.Guard(func() {
				for i := range period {
					row = append(row, unsafe.Slice((*byte)(a.At(i*cols.strides[k])), size)...)
				}
			}, a)
			for len(row) < period*size*joined {
				row = append(row, row...)
			}
			f.origins[k], cols.strides[k], repeated = unsafe.Pointer(&row[0]), size, row
		}
		rows.strides[k] *= joined
	}
	nanos := f.nanos()
	rows.n, cols.n = total/joined, period*joined
	f.runWholeRows(env, nanos)
	if total%joined > 0 {
		for k := range f.origins {
			f.origins[k] = unsafe.Add(f.origins[k], rows.n*rows.strides[k])
		}
		rows.n, cols.n, f.quiet = 1, period*(total%joined), true
		f.runWholeRows(env, nanos)
	}
}

func (f *formula) runWholeRows(env *core.Env, nanos float64) {
	f.tile(nanos, math.MaxInt)
	f.run(env, ir.Map, nanos)
}

// Copy assigns src, broadcast, to dst. If kernels do not handle both dtypes, the two
// must have one size, and the bytes are copied.
func Copy(env *core.Env, dst, src *core.Array) {
	if !Handles(dst.DType()) || !Handles(src.DType()) {
		dst, src = asWords(dst), asWords(src)
	}
	if src.Is(core.Lazy) || clobbers(dst, src) {
		Assign(env, []*core.Array{dst}, []*core.Array{src})
		return
	}
	copyApart(env, dst, src, false)
}

// copyApart is Copy for arrays in memory that do not overlap.
func copyApart(env *core.Env, dst, src *core.Array, quiet bool) {
	p := newPlan(env)
	p.quiet = quiet
	p.store(p.load(src), dst)
	p.runMap(env, dst)
	p.release()
}

// asWords views each element as a last axis of the widest integers that divide it.
func asWords(a *core.Array) *core.Array {
	size, word := a.DType().ItemSize(), dtype.Uint64
	for _, narrower := range [...]dtype.DType{dtype.Uint32, dtype.Uint16, dtype.Uint8} {
		if size%word.ItemSize() != 0 {
			word = narrower
		}
	}
	return a.View(word, 0, append(slices.Clone(a.Shape()), size/word.ItemSize()), append(slices.Clone(a.Strides()), word.ItemSize()))
}

package kernel

import (
	"math"
	"slices"
	"unsafe"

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

// storeAndMap ends a kernel with a store of x to out, records it, and starts the next.
func (b *builder) storeAndMap(x ref, out *core.Array) {
	b.store(x, out)
	b.recordMap(out)
	b.reset()
}

// copy records a copy between arrays that do not overlap, and leaves the kernel being built alone.
func (b *builder) copy(dst, src *core.Array) {
	c := builder{recorder: b.recorder, auxiliary: true}
	c.storeAndMap(c.load(src), dst)
}

// recordMap records a kernel that ends in stores, over the shape of the destination out.
func (b *builder) recordMap(out *core.Array) {
	if out.Size() == 0 {
		return
	}
	b.arrange(out.Shape(), out, 0)
	if out == b.tiled {
		b.recordWholeRows(b.nanos())
		return
	}
	b.stream()
	if b.cols().n <= shortPeriod && b.rows().n >= 256 && b.periodic() {
		b.recordPeriodic()
		return
	}
	maxCols := math.MaxInt
	if long := b.longAxis(); b.cols().n < shortAxis && long != none {
		b.moveAxis(long, len(b.axes)-1)
		maxCols = crossCols
	} else if near := b.transposedAxis(); near != none {
		b.moveAxis(near, len(b.axes)-2)
		maxCols = blockCols
	}
	nanos := b.nanos()
	b.tile(nanos, maxCols)
	b.recordLoops(ir.Map, nanos)
}

// stream marks the stores of results too large for the cache, unless they are also read.
func (b *builder) stream() {
	for i := len(b.terms) - 1; b.terms[i].kind == kindStore; i-- {
		t := &b.terms[i]
		size, cols := t.dtype.ItemSize(), b.cols()
		t.stream = b.operands[t.operand].Size()*size >= streamBytes && cols.strides[t.operand] == size && cols.n*size >= 4096 &&
			!slices.ContainsFunc(b.terms[:i], func(u term) bool { return u.kind == kindLoad && u.operand == t.operand })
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
	for k := range n.width() {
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
func (b *builder) periodic() bool {
	rows, cols := b.rows(), b.cols()
	for _, t := range b.terms {
		k := int(t.operand)
		if (t.kind == kindLoad || t.kind == kindStore) && rows.strides[k] != cols.strides[k]*cols.n && (t.kind == kindStore || !b.repeats(k)) {
			return false
		}
	}
	return true
}

// joinedRows short rows run as one. They are a whole number of vectors for any period.
const joinedRows = 128

// recordPeriodic fills the vectors although rows are short, as in image - mean: it writes
// each repeating input out many times, so that as many rows can run as one.
func (b *builder) recordPeriodic() {
	rows, cols := b.rows(), b.cols()
	period, total, nanos := cols.n, rows.n, b.nanos()
	for k, a := range b.operands {
		if size := a.DType().ItemSize(); b.repeats(k) {
			b.operands[k] = b.temporary(a.DType(), []int{period * joinedRows}, nil)
			b.record(stage{routine: &repetition{period, cols.strides[k], size}}, a, b.operands[k])
			cols.strides[k] = size
		}
		rows.strides[k] *= joinedRows
	}
	rows.n, cols.n = total/joinedRows, period*joinedRows
	b.recordWholeRows(nanos)
	if total%joinedRows > 0 {
		for k, a := range b.operands {
			b.operands[k] = a.View(a.DType(), rows.n*rows.strides[k], nil, nil)
		}
		rows.n, cols.n, b.auxiliary = 1, period*(total%joinedRows), true
		b.recordWholeRows(nanos)
	}
}

// A repetition writes a row of elements, which lie step bytes apart, joinedRows times over.
type repetition struct{ period, step, size int }

func (r *repetition) run(_ *core.Env, _ *stage, origins []unsafe.Pointer) {
	repeated := unsafe.Slice((*byte)(origins[1]), r.period*r.size*joinedRows)
	for i := range r.period {
		copy(repeated[i*r.size:], unsafe.Slice((*byte)(unsafe.Add(origins[0], i*r.step)), r.size))
	}
	for done := r.period * r.size; done < len(repeated); {
		done += copy(repeated[done:], repeated[:done])
	}
}

func (b *builder) recordWholeRows(nanos float64) {
	b.tile(nanos, math.MaxInt)
	b.recordLoops(ir.Map, nanos)
}

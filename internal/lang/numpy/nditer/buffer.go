package nditer

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// DefaultBufferSize is NumPy's, in elements.
const DefaultBufferSize = 8192

// A chunk is the elements that a buffered iterator has at hand. They form a box, so that each
// operand's are one strided view, and filling a buffer is one copy.
type chunk struct {
	start, length int
	boxes         []*core.Array // in each operand
	buffers       []*core.Array // of the same shape, or nil for an operand that is used in place
	strides       []int         // between successive elements, in the buffer or in place
}

// span returns how many loops, from the fastest, a chunk may extend over, and its greatest length.
// A longer chunk saves turns of the script's loop, but may cost a copy of each uneven operand.
func (it *iterator) span() (loops, limit int) {
	if limit = it.bufferSize; limit <= 0 {
		limit = DefaultBufferSize
	}
	size, bestSize, bestCost := 1, 0, 0
	for n := 1; n <= len(it.axes) && !it.crossesReduction(n); n++ {
		cost := 1
		for i, o := range it.operands {
			if o.staged || !isEven(it.axes[:n], i) {
				cost++
			}
		}
		grows := cost == 1 && it.flags.has(growInner)
		if size >= limit && n > 1 && !grows {
			break
		}
		size *= it.axes[n-1].length
		if useful := min(size, limit); n == 1 || grows || float64(cost)*float64(bestSize) <= float64(bestCost)*float64(useful) {
			loops, bestSize, bestCost = n, size, cost
		}
	}
	if bestCost == 1 && it.flags.has(growInner) {
		return loops, bestSize
	}
	return loops, limit
}

// isEven reports whether one stride takes operand i through all the loops.
func isEven(loops []axis, i int) bool {
	for k := 1; k < len(loops); k++ {
		if loops[k].strides[i] != loops[k-1].strides[i]*loops[k-1].length {
			return false
		}
	}
	return true
}

// crossesReduction reports whether an output moves along some of the first n loops and not along others.
// A buffer would then hold several copies of one sum.
func (it *iterator) crossesReduction(n int) bool {
	for i, o := range it.operands {
		if o.reduced && (it.axes[0].strides[i] == 0) != (it.axes[n-1].strides[i] == 0) {
			return true
		}
	}
	return false
}

// nextBox returns the loops of the largest box that starts at the current element.
func (it *iterator) nextBox() (box []axis) {
	loops, limit := it.span()
	room := min(limit, it.end-it.at)
	for k, a := range it.axes[:loops] {
		whole := a.length
		if a.length = min(room, whole-it.coords[k]); a.length == 0 {
			break
		}
		if box, room = append(box, a), room/a.length; a.length < whole {
			break
		}
	}
	return slices.DeleteFunc(box, func(a axis) bool { return a.length == 1 })
}

// fill loads the chunk that starts at the current element.
func (it *iterator) fill(r *value.Run) {
	box, n := it.nextBox(), len(it.operands)
	c := &chunk{start: it.at, length: 1, boxes: make([]*core.Array, n), buffers: make([]*core.Array, n), strides: make([]int, n)}
	shape, strides := []int{}, make([]int, len(box))
	for _, a := range slices.Backward(box) {
		shape, c.length = append(shape, a.length), c.length*a.length
	}
	for i := range it.operands {
		o := &it.operands[i]
		for k, a := range box {
			strides[len(box)-1-k] = a.strides[i]
		}
		c.boxes[i] = o.array.View(o.array.DType(), it.offset(i), shape, strides)
		if len(box) > 0 {
			c.strides[i] = box[0].strides[i]
		}
		if !o.staged && isEven(box, i) {
			continue
		}
		if isEven(box, i) && c.strides[i] == 0 && (o.reduced || !o.flags.has(contig)) { // one element throughout
			c.boxes[i] = o.array.View(o.array.DType(), it.offset(i), nil, nil)
		} else {
			c.strides[i] = o.dtype.ItemSize()
		}
		if c.buffers[i] = core.Zeros(r.Env, o.dtype, c.boxes[i].Shape(), nil).Escape(); o.reads() {
			cast := np.AsType((*np.Array)(c.boxes[i]), o.dtype, np.WithCopy(false), bind.Env(r))
			assign(r, element.Expand(c.buffers[i].Alias()), (*core.Array)(cast))
		}
	}
	it.chunk = c
}

// drain writes the buffers back, and lets go of them.
func (it *iterator) drain(r *value.Run) {
	c := it.chunk
	if c == nil {
		return
	}
	it.chunk = nil
	r.Flush()
	for i, buffer := range c.buffers {
		if o := &it.operands[i]; buffer != nil && o.writes() {
			var where np.Option
			if o.flags.has(writeMasked) {
				mask := c.boxes[it.mask()]
				if staged := c.buffers[it.mask()]; staged != nil {
					mask = staged
				}
				where = np.WithWhere(np.NotEqual((*np.Array)(mask), 0, bind.Env(r)))
			}
			assign(r, c.boxes[i], buffer, where)
		}
	}
}

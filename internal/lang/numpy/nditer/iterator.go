package nditer

import (
	"slices"
	"weak"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An iterator stands at an element, or at a run of them, which a for loop or iternext moves on from.
type iterator struct {
	flags      flags
	operands   []operand
	axes       []axis // from the fastest
	firstIndex int    // the flat index of the first element
	size       int
	bufferSize int
	needsAPI   bool

	begin, end int   // the range
	at         int   // the number of the current element
	coords     []int // and its position in each loop
	chunk      *chunk
	child      *iterator // the next of np.nested_iters

	started bool // whether a for loop has had the current element
	delayed bool // whether buffers wait for a reset
	entered bool // by a with statement
	closed  bool
}

func (it *iterator) finished() bool { return it.closed || it.at >= it.end }

// live returns it, which must not be closed.
func (it *iterator) live() *iterator {
	if it.closed {
		refuse("Iterator is invalid")
	}
	return it
}

// standing returns it, which must be at an element.
func (it *iterator) standing() *iterator {
	if it.finished() {
		refuse("Iterator is past the end")
	} else if it.delayed {
		refuse("Iterator construction used delayed buffer allocation, and no reset has been done yet")
	}
	return it
}

// offset returns how far the current element lies from the first of operand i.
func (it *iterator) offset(i int) int {
	return it.operands[i].origin + it.operands[i].base + it.distance(i)
}

func (it *iterator) distance(i int) (sum int) {
	for k, a := range it.axes {
		sum += it.coords[k] * a.strides[i]
	}
	return sum
}

// seek goes to element number n.
func (it *iterator) seek(r *value.Run, n int) {
	it.at, it.coords = n, slices.Grow(it.coords[:0], len(it.axes))
	for _, a := range it.axes {
		length := max(a.length, 1)
		it.coords, n = append(it.coords, n%length), n/length
	}
	it.arrive(r)
}

// arrive brings the buffers and the nested iterators up to the current element.
func (it *iterator) arrive(r *value.Run) {
	if c := it.chunk; c != nil && (it.at < c.start || it.at >= c.start+c.length) {
		it.drain(r)
	}
	if it.finished() {
		return
	}
	if it.chunk == nil && it.flags.has(buffered) && !it.delayed {
		it.fill(r)
	}
	if child := it.child; child != nil && !child.closed {
		child.drain(r)
		for i := range child.operands {
			child.operands[i].base = it.offset(i)
		}
		child.reset(r)
	}
}

// jump goes to element number n at the script's request.
func (it *iterator) jump(r *value.Run, n int) {
	if it.flags.has(externalLoop) {
		refuse("Cannot move an iterator which has the flag EXTERNAL_LOOP")
	} else if n < it.begin || n >= it.end {
		value.Raise(value.IndexError, "Iterator moved outside the iteration range")
	}
	it.started = false
	it.seek(r, n)
}

func (it *iterator) reset(r *value.Run) {
	it.drain(r)
	it.started, it.delayed = false, false
	it.seek(r, it.begin)
}

// run returns the number of elements that one turn of the script's loop gets.
func (it *iterator) run() int {
	switch {
	case !it.flags.has(externalLoop):
		return 1
	case it.chunk != nil:
		return it.chunk.length
	}
	return it.inner().length
}

// advance is iternext.
func (it *iterator) advance(r *value.Run) bool {
	if it.finished() {
		return false
	} else if it.flags.has(externalLoop) {
		it.seek(r, it.at+it.run())
		return !it.finished()
	}
	it.at++
	for k := range it.coords {
		if it.coords[k]++; it.coords[k] < it.axes[k].length {
			break
		}
		it.coords[k] = 0
	}
	it.arrive(r)
	return !it.finished()
}

// Next implements value.Iterator.
func (it *iterator) Next(r *value.Run) (any, bool) {
	if it.finished() {
		return nil, false
	} else if it.started && !it.advance(r) {
		if !it.entered && it.child == nil { // NumPy writes back when it frees an iterator that was not closed
			it.writeBack(r)
		}
		return nil, false
	}
	it.started = true
	return it.current(), true
}

// item returns the current view of operand i.
func (it *iterator) item(i int) *np.Array {
	o, c := &it.standing().operands[i], it.chunk
	of, offset, stride := o.array, it.offset(i), 0
	if c == nil && it.flags.has(buffered) {
		refuse("Iterator has no buffers, as filling them failed")
	} else if c != nil && c.buffers[i] != nil {
		of, offset = c.buffers[i], (it.at-c.start)*c.strides[i]
	}
	if !it.flags.has(externalLoop) {
		return o.view(of, offset, nil, nil)
	} else if stride = it.inner().strides[i]; c != nil {
		stride = c.strides[i]
	}
	return o.view(of, offset, []int{it.run()}, []int{stride})
}

// each returns a tuple with an entry for each operand.
func each[T any](it *iterator, get func(i int) T) value.Tuple {
	all := make(value.Tuple, len(it.live().operands))
	for i := range all {
		all[i] = get(i)
	}
	return all
}

func (it *iterator) current() any {
	if len(it.operands) == 1 {
		return it.item(0)
	}
	return each(it.standing(), it.item)
}

func (it *iterator) tracking(some flags, what string) *iterator {
	if !it.flags.has(some) {
		refuse("Iterator is not tracking %s", what)
	}
	return it
}

// position converts between a place in loop a and one along the operands' axis.
func (a axis) position(n int) int {
	if a.flipped {
		return a.length - 1 - n
	}
	return n
}

func (it *iterator) multiIndex() value.Tuple {
	index := make(value.Tuple, len(it.standing().tracking(multiIndex, "a multi-index").axes))
	for k, a := range it.axes {
		index[a.source] = a.position(it.coords[k])
	}
	return index
}

func (it *iterator) setMultiIndex(r *value.Run, index []int) {
	if it.tracking(multiIndex, "a multi-index").unbuffered(); len(index) != len(it.axes) {
		refuse("Wrong number of indices")
	}
	n := 0
	for _, a := range slices.Backward(it.axes) {
		if index[a.source] < 0 || index[a.source] >= a.length {
			value.Raise(value.IndexError, "Iterator GotoMultiIndex called with an out-of-bounds multi-index")
		}
		n = n*a.length + a.position(index[a.source])
	}
	it.jump(r, n)
}

func (it *iterator) unbuffered() *iterator {
	if it.live().flags.has(buffered) {
		refuse("This cannot be done with an iterator which is buffered")
	}
	return it
}

func (it *iterator) flatIndex() int {
	return it.standing().tracking(cIndex|fIndex, "an index").firstIndex + it.distance(len(it.operands))
}

func (it *iterator) setFlatIndex(r *value.Run, index int) {
	if it.tracking(cIndex|fIndex, "an index").unbuffered(); index < 0 || index >= it.size {
		value.Raise(value.IndexError, "Iterator GotoIndex called with an out-of-bounds index")
	}
	n := 0
	for _, a := range slices.Backward(it.axes) {
		stride := a.strides[len(it.operands)]
		a.flipped = stride < 0
		n = n*a.length + a.position(index/max(layout.Abs(stride), 1)%a.length)
	}
	it.jump(r, n)
}

func (it *iterator) setRange(r *value.Run, begin, end int) {
	if !it.flags.has(ranged) {
		refuse("Cannot set the range of an iterator without requesting ranged iteration support in the constructor")
	} else if begin < 0 || end > it.size || end < begin {
		refuse("Invalid iteration range [%d, %d) for an iterator of %d elements", begin, end, it.size)
	}
	it.begin, it.end = begin, end
	it.reset(r)
}

// shape has the operands' order of axes if there is a multi-index, and else that of the loops.
func (it *iterator) shape() []int {
	shape := make([]int, len(it.standing().axes))
	for k, a := range it.axes {
		if it.flags.has(multiIndex) {
			k = a.source
		}
		shape[k] = a.length
	}
	return shape
}

// wholeView returns operand i with an axis for each loop, so that C order is that of the iteration.
func (it *iterator) wholeView(i int) *np.Array {
	shape, strides := []int{}, []int{}
	for _, a := range slices.Backward(it.unbuffered().axes) {
		shape, strides = append(shape, a.length), append(strides, a.strides[i])
	}
	o := &it.operands[i]
	return o.view(o.array, o.origin+o.base, shape, strides)
}

func (it *iterator) removeAxis(r *value.Run, source int) {
	k := slices.IndexFunc(it.axes, func(a axis) bool { return a.source == source })
	if it.live().flags&(multiIndex|cIndex|fIndex|buffered) != multiIndex {
		value.Raise(value.RuntimeError, "An axis can be removed only from an iterator that has a multi-index, and no index or buffers")
	} else if k < 0 {
		refuse("axis out of bounds in iterator RemoveAxis")
	} else if it.axes[k].length == 0 {
		refuse("cannot remove a zero-sized axis from an iterator")
	} else if it.axes[k].flipped {
		it.reverse(it.axes[k])
	}
	it.size /= it.axes[k].length
	it.axes = slices.Delete(it.axes, k, k+1)
	for k := range it.axes {
		if it.axes[k].source > source {
			it.axes[k].source--
		}
	}
	it.begin, it.end = 0, it.size
	it.reset(r)
}

func (it *iterator) removeMultiIndex(r *value.Run) {
	it.live().flags &^= multiIndex
	it.coalesce()
	it.reset(r)
}

func (it *iterator) enableExternalLoop(r *value.Run) {
	(&request{flags: it.live().flags | externalLoop}).check()
	it.flags |= externalLoop
	it.reset(r)
}

// clone returns an iterator at the same element, with buffers of its own.
func (it *iterator) clone(r *value.Run) *iterator {
	twin := *it.live()
	twin.operands, twin.axes, twin.coords, twin.child = slices.Clone(it.operands), slices.Clone(it.axes), slices.Clone(it.coords), nil
	for k := range twin.axes {
		twin.axes[k].strides = slices.Clone(twin.axes[k].strides)
	}
	if it.chunk != nil {
		twin.chunk = new(*it.chunk)
		twin.chunk.buffers = slices.Clone(it.chunk.buffers)
		for i, buffer := range it.chunk.buffers {
			if buffer != nil {
				twin.chunk.buffers[i] = core.Zeros(r.Env, buffer.DType(), buffer.Shape(), nil).Escape()
				assign(r, element.Expand(twin.chunk.buffers[i].Alias()), element.Expand(buffer.Alias()))
			}
		}
	}
	return &twin
}

// close writes back the buffers and the copies.
func (it *iterator) close(r *value.Run) {
	if it.closed {
		return
	}
	it.closed = true
	it.drain(r)
	it.writeBack(r)
}

func (it *iterator) writeBack(r *value.Run) {
	for _, o := range it.operands {
		if o.original != nil {
			r.Flush()
			assign(r, o.original, o.array)
			o.locked.SetWritable(true)
			delete(*pendingCopies(r), weak.Make((*core.Array)(o.object.(*np.Array))))
		}
	}
}

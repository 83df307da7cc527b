package nditer

import (
	"slices"
	"strconv"
	"strings"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An axis is one loop of an iterator.
type axis struct {
	length  int
	strides []int // of each operand, and last of the flat index
	source  int   // its place in a multi-index
	flipped bool  // whether it runs backwards there
}

// newIterator broadcasts the operands, orders the axes, makes the outputs and copies, and merges what axes it can.
func newIterator(r *value.Run, q *request) *iterator {
	q.check()
	q.chooseDTypes()
	it := &iterator{flags: q.flags, operands: q.operands, bufferSize: q.bufferSize}
	for i := range it.operands {
		o := &it.operands[i]
		if it.needsAPI = it.needsAPI || o.holdsObjects(); it.needsAPI && !it.flags.has(refsOK) {
			value.Raise(value.TypeError, "Iterator operand or requested dtype holds references, but the REFS_OK flag was not enabled")
		}
		if o.array != nil {
			o.checkCasts(i, q.casting)
		}
	}
	shape := q.broadcast()
	it.size = layout.Bytes(shape, 1)
	for i := range it.operands {
		it.checkRepeats(&it.operands[i], shape)
	}
	allocates := slices.ContainsFunc(it.operands, func(o operand) bool { return o.array == nil })
	order := it.axisOrder(q.order, len(shape))
	flipped := make([]bool, len(shape))
	for d := range flipped {
		flipped[d] = q.order == 'K' && !allocates && it.runsBackwards(d)
	}
	it.makeArrays(r, shape, order)
	it.setAxes(shape, order, flipped)
	if !it.flags.has(multiIndex) {
		it.coalesce()
	}
	it.checkInnerLoop()
	it.end, it.delayed = it.size, it.flags.has(buffered) && it.flags.has(delayBufalloc)
	it.seek(r, 0)
	return it
}

// broadcast returns the shape of the iteration, and gives each operand its list of axes.
func (q *request) broadcast() []int {
	ndim := max(q.ndim, 0)
	for _, o := range q.operands {
		if q.ndim < 0 && o.array != nil {
			ndim = max(ndim, o.array.NDim())
		}
	}
	shape := slices.Repeat([]int{1}, ndim)
	for d, n := range q.shape {
		if n >= 0 {
			shape[d] = n
		}
	}
	for i := range q.operands {
		o := &q.operands[i]
		o.mapAxes(i, ndim)
		for d := range shape {
			if n := o.length(d); shape[d] == 1 {
				shape[d] = n
			} else if n != 1 && n != shape[d] {
				refuse("operands could not be broadcast together with shapes %s", q.shapes())
			}
		}
	}
	return shape
}

func compact(shape []int) string { return strings.ReplaceAll(layout.Format(shape), " ", "") }

func (q *request) shapes() string {
	var all []string
	for _, o := range q.operands {
		if o.array != nil {
			all = append(all, compact(o.array.Shape())+o.remapped(q.ndim >= 0))
		}
	}
	if q.shape != nil {
		all = append(all, "and requested shape", compact(q.shape))
	}
	return strings.Join(all, " ") + " "
}

// remapped shows the shape that the axes of the request make of the operand.
func (o *operand) remapped(hasAxes bool) string {
	if !hasAxes || o.axes == nil || slices.ContainsFunc(o.axes, func(a int) bool { return a >= o.array.NDim() }) {
		return ""
	}
	lengths := make([]string, len(o.axes))
	for d, a := range o.axes {
		if lengths[d] = "newaxis"; a >= 0 {
			lengths[d] = strconv.Itoa(o.length(d))
		}
	}
	return "->(" + strings.Join(lengths, ",") + ")"
}

// mapAxes checks the axes that were given for operand i, or else aligns its own with the last of the iterator's.
func (o *operand) mapAxes(i, ndim int) {
	own := ndim
	if o.array != nil {
		own = o.array.NDim()
	} else if o.axes != nil {
		own = o.rank()
	}
	if o.axes == nil {
		if own > ndim {
			refuse("input operand has more dimensions than allowed by the axis remapping")
		}
		o.axes = append(slices.Repeat([]int{-1}, ndim-own), layout.Identity(own)...)
	}
	for d, a := range o.axes {
		if a < -1 || a >= own || a >= 0 && slices.Contains(o.axes[:d], a) {
			refuse("The 'op_axes' provided for operand %d contained the invalid or duplicate value %d", i, a)
		}
	}
	for a := 0; o.array != nil && a < own; a++ {
		if o.array.Shape()[a] == 0 && !slices.Contains(o.axes, a) {
			refuse("Operand %d has a length 0 axis which the iterator does not use", i)
		}
	}
}

// rank counts the operand's axes that the iterator runs along.
func (o *operand) rank() int {
	return len(slices.DeleteFunc(slices.Clone(o.axes), func(a int) bool { return a < 0 }))
}

// length returns the operand's extent along the iterator's axis d.
func (o *operand) length(d int) int {
	if o.array == nil || o.axes[d] < 0 {
		return 1
	}
	return o.array.Shape()[o.axes[d]]
}

func (o *operand) stride(d int) int {
	if o.length(d) == 1 {
		return 0
	}
	return o.array.Strides()[o.axes[d]]
}

// checkRepeats fails if o is broadcast where it may not be. Writing to such an operand is a reduction.
func (it *iterator) checkRepeats(o *operand, shape []int) {
	for d, n := range shape {
		repeats := n != 1 && (o.axes[d] < 0 || o.array != nil && o.length(d) == 1)
		if o.flags.has(noBroadcast) && o.array != nil && (repeats || o.axes[d] < 0) {
			refuse("non-broadcastable operand with shape %s doesn't match the broadcast shape %s", compact(o.array.Shape()), compact(shape))
		}
		if !repeats || !o.writes() {
			continue
		}
		if o.reduced = true; !it.flags.has(reduceOK) {
			refuse("output operand requires a reduction along dimension %d, but the reduction is not enabled", d)
		} else if !o.reads() {
			refuse("output operand requires a reduction, but is flagged as write-only, not read-write")
		} else if o.flags.has(arrayMask) {
			refuse("output operand requires a reduction, but is flagged as the ARRAYMASK operand")
		} else if mask := it.mask(); o.flags.has(writeMasked) && it.operands[mask].stride(d) != 0 {
			refuse("Iterator reduction operand is WRITEMASKED, but also broadcasts to multiple mask values")
		}
	}
}

// mask returns the number of the operand that is flagged arraymask, or -1.
func (it *iterator) mask() int {
	return slices.IndexFunc(it.operands, func(o operand) bool { return o.flags.has(arrayMask) })
}

// axisOrder returns the axes from the slowest to the fastest.
func (it *iterator) axisOrder(letter byte, ndim int) layout.Order {
	var layouts []layout.Strided
	fortran := true
	for _, o := range it.operands {
		if o.array == nil {
			continue
		}
		s := layout.Strided{Shape: make([]int, ndim), Strides: make([]int, ndim)}
		for d := range ndim {
			s.Shape[d], s.Strides[d] = o.length(d), o.stride(d)
		}
		layouts, fortran = append(layouts, s), fortran && o.array.Is(core.FContiguous)
	}
	if letter == 'F' || letter == 'A' && fortran {
		return layout.Fortran(ndim)
	} else if letter == 'K' {
		return layout.Common(nil, ndim, layouts...)
	}
	return layout.Identity(ndim)
}

// runsBackwards reports whether every operand that moves along axis d does so towards lower addresses.
func (it *iterator) runsBackwards(d int) bool {
	return slices.ContainsFunc(it.operands, func(o operand) bool { return o.stride(d) < 0 }) &&
		!slices.ContainsFunc(it.operands, func(o operand) bool { return o.stride(d) > 0 })
}

// makeArrays allocates the outputs, and copies the operands that cannot be used as they are.
func (it *iterator) makeArrays(r *value.Run, shape []int, order layout.Order) {
	class := it.outputClass(r)
	for i := range it.operands {
		o := &it.operands[i]
		if o.array == nil {
			own := make([]int, o.rank())
			for d, a := range o.axes {
				if a >= 0 {
					own[a] = shape[d]
				}
			}
			if o.adopt(o.newArray(r, own, order)); class != value.ArrayType && !o.flags.has(noSubtype) {
				o.object = bind.Send(r, o.object, "view", class)
			}
			continue
		}
		convert := o.mustConvert()
		switch {
		case it.flags.has(copyIfOverlap) && it.isOverlapping(r, i),
			convert && (o.flags.has(mayCopy|updateIfCopy) || o.array.NDim() == 0 && !o.writes()):
			o.copy(r, order)
		case convert && !it.flags.has(buffered):
			value.Raise(value.TypeError, "Iterator operand required copying or buffering, but neither copying nor buffering was enabled")
		default:
			o.staged = convert
		}
	}
}

func (it *iterator) isOverlapping(r *value.Run, i int) bool {
	for k := range it.operands {
		r.Tick()
		if other := &it.operands[k]; k != i && other.array != nil && it.operands[i].overlaps(other) {
			return true
		}
	}
	return false
}

// outputClass returns the class of the input with the highest __array_priority__.
func (it *iterator) outputClass(r *value.Run) *value.Type {
	class, highest := value.ArrayType, 0.0
	for _, o := range it.operands {
		if t := value.TypeOf(o.object); o.array != nil && o.reads() && t != value.ArrayType {
			if priority, ok := value.LookupAttr(r, o.object, "__array_priority__"); ok && value.Float(r, priority) > highest {
				class, highest = t, value.Float(r, priority)
			}
		}
	}
	return class
}

// newArray returns zeros of the loop's dtype, laid out in the order of the iteration.
func (o *operand) newArray(r *value.Run, shape []int, order layout.Order) *core.Array {
	own := slices.DeleteFunc(layout.Identity(len(shape)), func(a int) bool { return slices.Contains(o.axes, a) })
	for _, d := range order {
		if o.axes[d] >= 0 {
			own = append(own, o.axes[d])
		}
	}
	return core.Zeros(r.Env, o.dtype, shape, own).Emptied()
}

// copy replaces the operand by a copy, which is written back at the end if the loop writes to it.
func (o *operand) copy(r *value.Run, order layout.Order) {
	from, given := o.array, (*core.Array)(bind.ToArray(r, o.object))
	if o.adopt(o.newArray(r, o.array.Shape(), order)); o.reads() {
		assign(r, o.array, from)
	}
	if o.writes() {
		o.original, o.locked = from, given.Mark(core.ReadOnly)
		(*pendingCopies(r))[weak.Make((*core.Array)(o.object.(*np.Array)))] = true
	}
}

// setAxes lists the loops from the fastest on.
func (it *iterator) setAxes(shape []int, order layout.Order, flipped []bool) {
	numbering := make([]int, len(shape))
	if it.flags.has(cIndex) {
		layout.Order(nil).Fill(numbering, shape, 1)
	} else if it.flags.has(fIndex) {
		layout.Fortran(len(shape)).Fill(numbering, shape, 1)
	}
	for _, d := range slices.Backward(order) {
		a := axis{length: shape[d], source: d, flipped: flipped[d]}
		for i := range it.operands {
			a.strides = append(a.strides, it.operands[i].stride(d))
		}
		if a.strides = append(a.strides, numbering[d]); a.length == 1 {
			clear(a.strides)
		} else if a.flipped {
			it.reverse(a)
		}
		it.axes = append(it.axes, a)
	}
}

// reverse makes a loop start from its other end.
func (it *iterator) reverse(a axis) {
	for i, stride := range a.strides {
		if a.strides[i] = -stride; i < len(it.operands) {
			it.operands[i].origin += stride * max(a.length-1, 0)
		} else {
			it.firstIndex += stride * max(a.length-1, 0)
		}
	}
}

// coalesce merges neighbouring loops that step evenly through every operand.
func (it *iterator) coalesce() {
	var merged []axis
	for _, outer := range it.axes {
		last := len(merged) - 1
		switch {
		case last >= 0 && merged[last].length == 1:
			merged[last] = outer
		case last >= 0 && (outer.length == 1 || slices.EqualFunc(merged[last].strides, outer.strides, func(in, out int) bool { return in*merged[last].length == out })):
			merged[last].length *= outer.length
		default:
			merged = append(merged, outer)
		}
	}
	it.axes = merged
}

func (it *iterator) checkInnerLoop() {
	for i := range it.operands {
		o := &it.operands[i]
		if inner := it.inner(); o.flags.has(contig) && inner.length > 1 && inner.strides[i] != o.array.DType().ItemSize() {
			if !it.flags.has(buffered) {
				value.Raise(value.TypeError, "Iterator operand required buffering, to be contiguous as requested, but buffering is not enabled")
			}
			o.staged = true
		}
	}
	if mask := it.mask(); mask >= 0 && it.flags.has(buffered) && it.operands[mask].dtype != dtype.Bool && it.operands[mask].dtype != dtype.Uint8 &&
		slices.ContainsFunc(it.operands, func(o operand) bool { return o.staged && o.flags.has(writeMasked) }) {
		value.Raise(value.TypeError, "Only bool and uint8 masks are supported.")
	}
}

// inner returns the fastest loop. An iterator without axes has one of a single turn.
func (it *iterator) inner() axis {
	if len(it.axes) == 0 {
		return axis{length: 1, strides: make([]int, len(it.operands)+1)}
	}
	return it.axes[0]
}

// view returns some of the operand's elements as the script sees them.
func (o *operand) view(of *core.Array, offset int, shape, strides []int) *np.Array {
	v := of.View(o.dtype, offset, shape, strides)
	if !o.writes() {
		v.Mark(core.ReadOnly)
	}
	return (*np.Array)(element.Expand(v))
}

package nditer

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// flags is a set of the flags of an iterator, or of those of an operand.
type flags uint32

// The flags, in the order of flagNames.
const (
	buffered flags = 1 << iota
	cIndex
	fIndex
	multiIndex
	commonDType
	copyIfOverlap
	delayBufalloc
	externalLoop
	growInner
	ranged
	refsOK
	reduceOK
	zerosizeOK

	readonly
	readwrite
	writeonly
	noBroadcast
	contig
	aligned
	nbo
	mayCopy
	updateIfCopy
	allocate
	noSubtype
	arrayMask
	writeMasked
	assumeElementwise
)

var flagNames = strings.Fields(`buffered c_index f_index multi_index common_dtype copy_if_overlap delay_bufalloc external_loop
	grow_inner ranged refs_ok reduce_ok zerosize_ok readonly readwrite writeonly no_broadcast contig aligned nbo copy updateifcopy
	allocate no_subtype arraymask writemasked overlap_assume_elementwise`)

// has reports whether any of some is set.
func (f flags) has(some flags) bool { return f&some != 0 }

func refuse(format string, args ...any) { value.Raise(value.ValueError, format, args...) }

// parseFlags reads a list of names, each of which must be among allowed.
func parseFlags(r *value.Run, x any, allowed flags, kind string) (set flags) {
	names, ok := value.Items(x)
	if !ok {
		refuse("Iterator %s flags must be a list or tuple of strings", kind)
	}
	for _, name := range names {
		text, _ := value.AsString(r, name)
		if ascii, ok := name.(value.Bytes); ok {
			text = string(ascii)
		}
		i := slices.Index(flagNames, strings.Replace(text, "growinner", "grow_inner", 1))
		if i < 0 || !allowed.has(1<<i) {
			refuse("Unexpected iterator %s flag %s", kind, value.Repr(r, name))
		}
		set |= 1 << i
	}
	return set
}

// A request is the arguments of np.nditer.
type request struct {
	flags      flags
	operands   []operand
	order      byte
	casting    dtype.Casting
	ndim       int   // as op_axes or itershape set it, or -1
	shape      []int // itershape, where -1 leaves a length open
	bufferSize int
}

// operandSize is about the memory that an iterator takes for each operand.
const operandSize = 1 << 10

func parseRequest(r *value.Run, op, names, opFlags, opDTypes, order, casting, bufferSize any) *request {
	c := core.Begin("nditer", []np.Option{bind.AsGiven(r, "order", order), bind.AsGiven(r, "casting", casting)}, "order", "casting")
	q := &request{order: c.OrderLetter('K'), casting: c.Casting(dtype.Safe), ndim: -1, bufferSize: bind.IntOr(bufferSize, 0)}
	if value.Given(names) {
		q.flags = parseFlags(r, names, readonly-1, "global")
	}
	given, several := value.Items(op)
	if !several {
		given = []any{op}
	}
	if len(given) == 0 {
		refuse("Must provide at least one operand")
	}
	r.Reserve(len(given), operandSize)
	q.operands = make([]operand, len(given))
	for i, x := range slices.Clone(given) {
		q.operands[i].object, q.operands[i].flags = x, readonly
		if x == nil {
			q.operands[i].flags = writeonly | allocate
		}
	}
	q.parseOperandFlags(r, opFlags)
	q.parseDTypes(r, opDTypes)
	for i := range q.operands {
		q.operands[i].convert(r)
	}
	return q
}

// parseOperandFlags takes a list for each operand, or one for all.
func (q *request) parseOperandFlags(r *value.Run, x any) {
	if !value.Given(x) {
		return
	}
	lists, _ := value.Items(x)
	if len(lists) == 0 || bind.IsLone(lists[0]) {
		lists = slices.Repeat([]any{x}, len(q.operands))
	} else if len(lists) != len(q.operands) {
		refuse("op_flags must be a tuple or array of per-op flag-tuples")
	}
	for i, list := range lists {
		q.operands[i].flags = parseFlags(r, list, ^(readonly - 1), "per-op")
	}
}

// parseDTypes takes a dtype or None for each operand, or one dtype for all.
func (q *request) parseDTypes(r *value.Run, x any) {
	if !value.Given(x) {
		return
	}
	assign := func(each []any) {
		for i, spec := range each {
			if spec != nil {
				q.operands[i].dtype = bind.Arrays.DType(r, spec)
			}
		}
	}
	if each, _ := value.Items(x); len(each) == len(q.operands) && r.Catch(value.TypeError, func() { assign(each) }) == nil {
		return
	}
	assign(slices.Repeat([]any{x}, len(q.operands)))
}

// parseAxes reads op_axes and itershape.
func (q *request) parseAxes(r *value.Run, opAxes, shape any) {
	if value.Given(opAxes) {
		lists, ok := value.Items(opAxes)
		if !ok || len(lists) != len(q.operands) {
			refuse("op_axes must be a tuple/list matching the number of ops")
		}
		for i, list := range slices.Clone(lists) {
			if list != nil {
				q.operands[i].axes = axisList(r, list)
				q.setRank(len(q.operands[i].axes), "Each entry of op_axes must have the same size")
			}
		}
		if q.ndim < 0 {
			refuse("If op_axes is provided, at least one list of axes must be contained within it")
		}
	}
	if value.Given(shape) {
		if bind.IsLone(shape) {
			shape = value.Tuple{shape}
		}
		q.shape = bind.Ints(value.Collect(r, shape))
		q.setRank(len(q.shape), "'op_axes' and 'itershape' must have the same number of entries equal to the iterator ndim")
	}
}

// axisList reads the axes of an operand, where None is -1.
func axisList(r *value.Run, x any) []int {
	if bind.IsLone(x) {
		refuse("Each entry of op_axes must be None or a sequence")
	}
	axes := []int{}
	for item := range value.Each(r, x) {
		axes = append(axes, bind.IntOr(item, -1))
		layout.CheckAxes(len(axes))
	}
	return axes
}

func (q *request) setRank(ndim int, conflict string) {
	if layout.CheckAxes(ndim); q.ndim >= 0 && q.ndim != ndim {
		refuse("%s", conflict)
	}
	q.ndim = ndim
}

// check refuses flags that contradict each other.
func (q *request) check() {
	switch f := q.flags; {
	case f.has(cIndex) && f.has(fIndex):
		refuse("Iterator flags C_INDEX and F_INDEX cannot both be specified")
	case f.has(externalLoop) && f.has(cIndex|fIndex|multiIndex):
		refuse("Iterator flag EXTERNAL_LOOP cannot be used if an index or multi-index is being tracked")
	case f.has(externalLoop) && f.has(ranged) && !f.has(buffered):
		refuse("Iterator flag RANGED cannot be used with the flag EXTERNAL_LOOP unless BUFFERED is also enabled")
	}
	masks, masked := 0, false
	for i := range q.operands {
		o := &q.operands[i]
		o.check(q.flags)
		if masked = masked || o.flags.has(writeMasked); o.flags.has(arrayMask) {
			masks++
		}
	}
	if masks > 1 || masked != (masks == 1) {
		refuse("WRITEMASKED operands need exactly one operand that is flagged ARRAYMASK, which needs them")
	}
}

// chooseDTypes settles the dtype in which the loop sees each operand.
func (q *request) chooseDTypes() {
	var common dtype.DType
	for i := range q.operands {
		o := &q.operands[i]
		if o.array != nil && o.dtype.IsZero() {
			o.dtype = o.array.DType()
		} else if o.dtype.IsZero() && o.flags.has(arrayMask) {
			o.dtype = dtype.Bool
		} else if o.array != nil && (o.dtype.IsUnsized() || o.dtype.IsTime()) {
			o.dtype = np.Zeros(o.array.DType(), 0).AsType(o.dtype).DType()
		}
		if o.flags.has(nbo) && !o.dtype.IsZero() {
			o.dtype = o.dtype.Native()
		}
	}
	needed := q.flags.has(commonDType) || slices.ContainsFunc(q.operands, func(o operand) bool { return o.dtype.IsZero() })
	for _, o := range q.operands {
		switch {
		case !needed || o.dtype.IsZero() || !q.flags.has(commonDType) && o.flags.has(writeonly):
		case common.IsZero():
			common = o.dtype
		default:
			common = fault.Must(dtype.Promote(common, o.dtype))
		}
	}
	if needed && common.IsZero() {
		value.Raise(value.TypeError, "no arrays or types available to calculate result type")
	}
	for i := range q.operands {
		o := &q.operands[i]
		if o.dtype.IsZero() || q.flags.has(commonDType) {
			o.dtype = common
		}
		if o.flags.has(nbo) {
			o.dtype = o.dtype.Native()
		}
	}
}

package nditer

import (
	"math/bits"
	"slices"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An operand is one of the arrays that an iterator walks.
type operand struct {
	object   any         // as the attribute operands shows it
	array    *core.Array // a header of the iterator's own; nil until an output is allocated
	original *core.Array // what array is a copy of, and is written back to at the end
	locked   *core.Array // the script's header of that, read-only until then, as writes to it would be lost
	dtype    dtype.DType // as the loop sees it
	flags    flags
	axes     []int // its axis for each of the iterator's, or -1 for none

	origin  int  // the offset of the first element visited
	base    int  // a further offset, from an enclosing iterator
	reduced bool // whether an element is written more than once
	staged  bool // whether it goes through a buffer whatever its layout
}

func (o *operand) reads() bool  { return o.flags.has(readonly | readwrite) }
func (o *operand) writes() bool { return o.flags.has(writeonly | readwrite) }

// hold makes a the operand's array. The header is copied, as the script may reshape its own.
func (o *operand) hold(a *np.Array) {
	o.object, o.array = a, (*core.Array)(a).Escape().Alias()
}

// adopt is hold for a new array, whose dtype may have axes of its own. The script sees those.
func (o *operand) adopt(a *core.Array) {
	o.hold((*np.Array)(a))
	o.object = (*np.Array)(element.Expand(a))
}

// copies is the set of a run's arrays that are yet to be written back.
type copies map[weak.Pointer[core.Array]]bool

func pendingCopies(r *value.Run) *copies { return value.Local(r, func() *copies { return &copies{} }) }

// IsWriteBackCopy reports whether a stands in for an operand of an iterator, which will write it back.
func IsWriteBackCopy(r *value.Run, a *np.Array) bool {
	pending := *pendingCopies(r)
	return len(pending) > 0 && pending[weak.Make((*core.Array)(a))]
}

func (o *operand) convert(r *value.Run) {
	given := o.object
	if given == nil {
		return
	}
	isArray := value.TypeOf(given).IsSubclass(value.ArrayType)
	if o.writes() && !isArray {
		value.Raise(value.TypeError, "Iterator operand is flagged as writeable, but is an object which cannot be written back to")
	}
	if o.hold(bind.ToArray(r, given)); isArray {
		o.object = given
	}
}

func (o *operand) check(global flags) {
	switch f := o.flags; {
	case bits.OnesCount32(uint32(f&(readonly|readwrite|writeonly))) != 1:
		refuse("Exactly one of the iterator flags READWRITE, READONLY, and WRITEONLY must be specified for an operand")
	case o.writes() && f.has(mayCopy) && !f.has(updateIfCopy):
		refuse("If an iterator operand is writeable, must use the flag UPDATEIFCOPY instead of COPY")
	case f.has(allocate) && !o.writes():
		refuse("Automatic allocation was requested for an iterator operand, but it wasn't flagged for writing")
	case f.has(writeMasked) && (!o.writes() || f.has(arrayMask)):
		refuse("The iterator flag WRITEMASKED may only be used with READWRITE or WRITEONLY, and not with ARRAYMASK")
	case o.array == nil && !f.has(allocate):
		refuse("Iterator operand was NULL, but the ALLOCATE flag was not specified")
	case o.array == nil && o.reads() && global.has(buffered) && !global.has(delayBufalloc):
		refuse("Automatic allocation was requested for an iterator operand, and it was flagged as readable, but buffering without delayed allocation was enabled")
	case o.array == nil:
	case o.writes() && o.array.Is(core.ReadOnly):
		refuse("operand array with iterator write flag set is read-only")
	case o.array.Size() == 0 && !global.has(zerosizeOK):
		refuse("Iteration of zero-sized operands is not enabled")
	}
}

func (o *operand) holdsObjects() bool {
	return o.dtype.HasObject() || o.array != nil && o.array.DType().HasObject()
}

// checkCasts fails unless the operand may be cast in the directions that it is used in.
func (o *operand) checkCasts(i int, casting dtype.Casting) {
	own := o.array.DType()
	for _, cast := range []struct {
		needed   bool
		from, to dtype.DType
	}{{o.reads(), own, o.dtype}, {o.writes(), o.dtype, own}} {
		if cast.needed && !dtype.CanCast(cast.from, cast.to, casting) {
			value.Raise(value.TypeError, "Iterator operand %d dtype could not be cast from %s to %s according to the rule '%s'",
				i, cast.from.Repr(), cast.to.Repr(), casting)
		}
	}
}

// mustConvert reports whether the loop cannot be given the operand's own elements.
func (o *operand) mustConvert() bool {
	return !o.array.DType().Equal(o.dtype) || o.flags.has(aligned) && !o.array.Aligned()
}

// overlaps reports whether writing to o could change what the loop has yet to read of other.
func (o *operand) overlaps(other *operand) bool {
	a, b := o.array, other.array
	if !o.writes() || !other.reads() || !core.MayOverlap(a, b) {
		return false
	}
	if o.flags.has(assumeElementwise) && other.flags.has(assumeElementwise) && a.Data() == b.Data() && a.DType() == b.DType() &&
		slices.Equal(a.Shape(), b.Shape()) && slices.Equal(a.Strides(), b.Strides()) && !slices.Contains(a.Strides(), 0) {
		return false
	}
	shares := true
	_ = np.Try(func() { shares = np.SharesMemory((*np.Array)(a), (*np.Array)(b), np.WithMaxWork(1000)) }) // undecided counts as shared
	return shares
}

func assign(r *value.Run, to, from *core.Array, opts ...np.Option) {
	np.CopyTo((*np.Array)(to), (*np.Array)(from), append(opts, np.WithCasting(dtype.Unsafe), bind.Env(r))...)
}

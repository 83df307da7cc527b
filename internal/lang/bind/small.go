package bind

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/kernel"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/ops"
	"github.com/numjit/numjit/np"
)

// Loops over small arrays spend their time on the way to the kernel, so the plainest
// cases take short cuts here. Each declines whatever needs a decision or an error.

// applySmall calls a ufunc on numbers and on small contiguous arrays of one shape that
// need no cast. The result goes to out, or to a new array if that is nil.
func applySmall(r *value.Run, u *ops.Ufunc, operands []any, out *core.Array, limit int) *core.Array {
	var (
		in   [2]ops.Operand
		args [2]*core.Array
		like = out
	)
	for i, x := range operands {
		a, ok := x.(*np.Array)
		if !ok {
			if in[i], ok = numberOperand(x); !ok {
				return nil
			}
			continue
		}
		if args[i], in[i].DType = header(a), a.DType(); like == nil {
			like = args[i]
		}
		if !in[i].DType.IsNumeric() || args[i] != like && !slices.Equal(args[i].Shape(), like.Shape()) {
			return nil
		}
	}
	if like == nil || like.Size() >= limit || like.NDim() == 0 || u == ops.Power || r.Env.PromotesByValue() {
		return nil
	}
	loop := u.Resolve(in[:len(operands)], dtype.DType{}, dtype.SameKind)
	for i, x := range operands {
		if args[i] != nil {
			continue
		}
		if mayNotFit(x, loop, i) {
			return nil
		}
		args[i] = value.Local(r, newScratch).hold(i, convertScalar(x, loop.In[i]))
	}
	if !kernel.Small(r.Env, loop, like.Shape(), args[:len(operands)]) {
		return nil
	}
	if out == nil {
		out = core.Uninitialised(r.Env, loop.Out[0], like.Shape(), nil)
	}
	if !kernel.Quick(loop, out, args[:len(operands)]) {
		return nil
	}
	return out
}

// scratch holds a run's 0-d arrays for the numbers among a ufunc's operands.
type scratch [2][dtype.NumLimit]*core.Array

func newScratch() *scratch { return new(scratch) }

func (s *scratch) hold(operand int, number value.Scalar) *core.Array {
	slot := &s[operand][number.DType.Num()]
	if *slot == nil {
		*slot = core.Zeros(nil, number.DType, nil, nil)
	}
	storeScalar(number, (*slot).Data())
	return *slot
}

// elementAt returns the address of the number that positions select, or nil.
func elementAt(h *core.Array, positions []any) unsafe.Pointer {
	if len(positions) != h.NDim() || !h.DType().IsNumeric() || !h.DType().IsNative() || h.Is(core.Mapped) {
		return nil
	}
	offset, strides := 0, h.Strides()
	for axis, n := range h.Shape() {
		i, ok := positionIn(positions[axis], n)
		if !ok {
			return nil
		}
		offset += i * strides[axis]
	}
	return h.At(offset)
}

func positionIn(index any, n int) (int, bool) {
	i, ok := asInt64(index)
	if i < 0 {
		i += n
	}
	return i, ok && uint(i) < uint(n)
}

// viewAt returns the view that integers and slices select, if it has an axis, or nil.
func viewAt(h *core.Array, parts []any) *core.Array {
	const most = 4
	if len(parts) > h.NDim() || h.NDim() > most {
		return nil
	}
	var shape, strides [most]int
	offset, ndim := 0, 0
	for axis, n := range h.Shape() {
		stride := h.Strides()[axis]
		if axis < len(parts) {
			s, ok := parts[axis].(value.Slice)
			if !ok {
				i, ok := positionIn(parts[axis], n)
				if !ok {
					return nil
				}
				offset += i * stride
				continue
			}
			at := s.Indices(n)
			if n = at.Len(); n > 0 {
				offset, stride = offset+at.Start*stride, stride*at.Step
			}
		}
		shape[ndim], strides[ndim] = n, stride
		ndim++
	}
	if ndim == 0 {
		return nil
	}
	return h.View(h.DType(), offset, shape[:ndim], strides[:ndim])
}

// loadScalar reads a native number or time.
func loadScalar(dt dtype.DType, p unsafe.Pointer) any {
	s := value.Scalar{DType: dt}
	moveElement(s.Data(), p, dt.ItemSize())
	if dt == dtype.Bool {
		return boolScalar(s.Bits != 0)
	}
	return s
}

func storeScalar(s value.Scalar, p unsafe.Pointer) { moveElement(p, s.Data(), s.DType.ItemSize()) }

func moveElement(to, from unsafe.Pointer, size int) {
	if size == 8 {
		*(*[8]byte)(to) = *(*[8]byte)(from)
		return
	}
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

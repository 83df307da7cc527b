package npy

import (
	"io"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// Write writes a as NumPy's save does.
func Write(env *core.Env, w io.Writer, a *core.Array) {
	checkWritable(a.DType())
	a = kernel.Value(env, a)
	h := Header{a.DType(), a.Shape(), a.Is(core.FContiguous) && !a.Is(core.CContiguous)}
	fault.Must(w.Write(h.Encode()))
	if h.Fortran {
		a = a.Permute(layout.Fortran(a.NDim()))
	}
	WriteElements(env, w, a, a.DType())
}

// WriteElements writes the elements of a in C order, as dt.
func WriteElements(env *core.Env, w io.Writer, a *core.Array, dt dtype.DType) {
	if checkWritable(a.DType()); dt.ItemSize() > 0 {
		Chunks(env, a, dt, func(chunk *core.Array) { fault.Must(w.Write(core.Elements[byte](chunk))) })
	}
}

// Chunks calls f with the elements of a in C order, cast to dt, as a series of small
// contiguous arrays that are safe to read. Only a number's dtype may differ from dt.
func Chunks(env *core.Env, a *core.Array, dt dtype.DType, f func(chunk *core.Array)) {
	if a.Size() == 0 {
		return
	}
	most := min(max(chunkSize/max(dt.ItemSize(), 1), 1), a.Size())
	var buffer *core.Array
	split(kernel.Value(env, a), 0, most, func(piece *core.Array) {
		env.Poll()
		if piece.IsPlain() && piece.DType() == dt {
			f(piece)
			return
		}
		if buffer == nil {
			buffer = core.Zeros(env, dt, []int{most}, nil)
		}
		chunk := buffer.View(dt, 0, piece.Shape(), nil)
		kernel.Copy(env, chunk, piece)
		f(chunk)
	})
}

// split cuts a, whose axes before the given one have length 1, into views of at most so
// many elements.
func split(a *core.Array, axis, most int, f func(piece *core.Array)) {
	if a.Size() <= most {
		f(a)
		return
	}
	n := a.Shape()[axis]
	step := max(most/(a.Size()/n), 1)
	for i := 0; i < n; i += step {
		split(a.Slice(axis, i, min(step, n-i), 1), axis+1, most, f)
	}
}

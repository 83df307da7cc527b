package npy

import (
	"io"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Pickler writes and reads the pickle that follows the header of an array of objects or strings.
type Pickler interface {
	Dump(env *core.Env, w io.Writer, a *core.Array)
	// Load reads one array, and nothing after it.
	Load(env *core.Env, r io.Reader) *core.Array
}

// CheckPlain fails if the elements are objects, which a file holds only as a pickle.
func (h Header) CheckPlain() {
	if h.DType.HasObject() {
		fault.Raise(fault.Format, "the array holds Python objects, which are pickled: Object arrays cannot be loaded when allow_pickle=False, and never mapped")
	}
}

// ReadWith is Read that leaves objects to p. If that is nil, it refuses them.
func ReadWith(env *core.Env, r io.Reader, size, headerLimit int, p Pickler) *core.Array {
	h, start := ReadHeader(r, headerLimit)
	if h.DType.HasObject() && p != nil {
		return p.Load(env, r)
	}
	if h.CheckPlain(); size >= 0 {
		h.CheckFits(size - start)
	}
	return h.Read(env, r)
}

// WriteWith is Write that leaves objects and strings to p. If that is nil, it refuses them.
func WriteWith(env *core.Env, w io.Writer, a *core.Array, p Pickler) {
	h := Header{a.DType(), a.Shape(), a.Is(core.FContiguous) && !a.Is(core.CContiguous)}
	if !h.DType.HasObject() || p == nil {
		Write(env, w, a)
		return
	}
	if h.DType.Kind() == dtype.KindString { // the pickle has the true dtype
		h.DType = dtype.Object
	}
	fault.Must(w.Write(h.Encode()))
	p.Dump(env, w, a)
}

func checkWritable(dt dtype.DType) {
	if dt.HasObject() {
		fault.Raise(fault.Value, "Object arrays cannot be saved when allow_pickle=False, nor as bytes: the dtype is %v", dt)
	}
}

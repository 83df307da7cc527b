package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// An array that something keeps must become a real one. Go allocates small ones in batches, and
// the trace fills them. It pauses for a larger one, whose memory may be that of a dead array.

// maxPooledBytes is the size of the largest array that is allocated in batches.
const maxPooledBytes = 1 << 10

// isPooled reports whether real arrays of a shape are allocated in batches.
func (r Recorder) isPooled(dt dtype.DType, shape []ir.Ref) bool {
	return r.Native() && r.allConst(shape...) && r.now(r.Size(shape))*dt.ItemSize() <= maxPooledBytes
}

// newReal returns a real array, all of whose elements the caller must set.
func (r Recorder) newReal(dt dtype.DType, shape []ir.Ref, order layout.Order) Array {
	rt, order := r.rt, slices.Clone(order)
	if r.isPooled(dt, shape) {
		extents := r.allNow(shape)
		blank := r.Allocate(func() any { return (*np.Array)(core.Uninitialised(rt.env(), dt, extents, order)) })
		return r.dense(blank, dt, shape, order)
	}
	var fields []*tracer.Value
	for _, n := range shape {
		fields = append(fields, tracer.Scalar(n))
	}
	blank := tracer.Virtual(&tracer.VirtualType{Name: "array", Identity: true, Make: func(fields []jitcode.Value) any {
		var extents [MaxAxes]int
		for axis, n := range fields {
			extents[axis] = int(n.Int())
		}
		env := rt.env()
		return (*np.Array)(env.Recycler.Uninitialised(env, dt, extents[:len(fields)], order))
	}}, fields...)
	r.Force(blank)
	return r.dense(r.RefTo(blank.Word, (*np.Array)(nil)), dt, shape, order)
}

// keepExpression returns a real array with the elements of the expression v, or nil.
func (r Recorder) keepExpression(v *tracer.Value) *tracer.Value {
	return Try(func() *tracer.Value {
		e := expressionOf(v)
		result := r.newReal(e.root.dt, e.shape, e.order)
		r.runMap(result, e.open(v))
		return result.owner
	})
}

// keepOwner returns a real copy of the registers or the buffer v, or nil to leave that to Go.
func (r Recorder) keepOwner(v *tracer.Value) *tracer.Value {
	f := formOf(v)
	a := r.openVirtual(v, f)
	if !r.isPooled(a.DType, a.Shape) {
		return nil
	}
	return Try(func() *tracer.Value {
		result := r.newReal(a.DType, a.Shape, f.order())
		r.put(result, a)
		return result.owner
	})
}

package arrays

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// maxRegisters is the most values that hold the elements of a register array.
const maxRegisters = 16

type kind uint8

// The kinds of form, with the fields that their virtuals start with. The variable dims follow.
const (
	viewKind     kind = iota // the owner and the offset
	bufferKind               // the address and the bit; see buffer
	registerKind             // the parts of the elements, as memory would hold them
)

// variable marks one of a form's dims that is a field of the virtual.
const variable = math.MinInt

// A form is what is constant about a virtual array. A loop has a version for each combination of forms.
type form struct {
	kind     kind
	dt       dtype.DType
	rank     int
	dims     [2 * MaxAxes]int // the extents, and then the strides of a view
	axes     [MaxAxes]int     // the order of an owner
	pool     int              // of a buffer
	readOnly bool
}

func formOf(v *tracer.Value) (f *form) {
	if v.Type != nil {
		f, _ = v.Type.Data.(*form)
	}
	return f
}

func (f *form) order() layout.Order { return slices.Clone(f.axes[:f.rank]) }

func (f *form) numDims() int {
	if f.kind == viewKind {
		return 2 * f.rank
	}
	return f.rank
}

// pack sets f's dims, and returns the fields for those that are variable.
func (r Recorder) pack(f *form, dims ...[]ir.Ref) (fields []*tracer.Value) {
	for i, x := range slices.Concat(dims...) {
		if f.dims[i] = r.now(x); !r.IsConst(x) {
			f.dims[i], fields = variable, append(fields, tracer.Scalar(x))
		}
	}
	return fields
}

func (r Recorder) openVirtual(v *tracer.Value, f *form) Array {
	dims, next := make([]ir.Ref, f.numDims()), 2
	for i := range dims {
		if f.dims[i] == variable {
			dims[i], next = v.Fields[next].Word, next+1
		} else {
			dims[i] = r.Int(f.dims[i])
		}
	}
	if f.kind != viewKind {
		return r.dense(v, f.dt, dims, f.order())
	}
	return Array{DType: f.dt, Shape: dims[:f.rank:f.rank], Strides: dims[f.rank:], Offset: v.Fields[1].Word, owner: v.Fields[0], readOnly: f.readOnly}
}

// dense describes a virtual owner.
func (r Recorder) dense(owner *tracer.Value, dt dtype.DType, shape []ir.Ref, order layout.Order) Array {
	return Array{DType: dt, Shape: shape, Strides: r.denseStrides(dt, shape, order), Offset: r.Int(0), owner: owner, isOwner: true}
}

func (r Recorder) denseStrides(dt dtype.DType, shape []ir.Ref, order layout.Order) []ir.Ref {
	strides, step := make([]ir.Ref, len(shape)), r.Int(dt.ItemSize())
	for i, axis := range slices.Backward(orC(order, len(shape))) {
		if strides[axis] = step; i > 0 {
			step = r.mul(step, shape[axis])
		}
	}
	return strides
}

// orC spells out a nil order.
func orC(order layout.Order, rank int) layout.Order {
	if order == nil {
		return layout.Identity(rank)
	}
	return order
}

func (rt *Runtime) typeOf(f form) *tracer.VirtualType {
	t := rt.types[f]
	if t == nil {
		t = &tracer.VirtualType{Name: "array", Identity: true, Data: &f, Make: func(fields []jitcode.Value) any { return (*np.Array)(f.make(rt.env(), fields)) }}
		t.Reads = [...]ir.MemorySet{viewKind: 1 << ir.Headers, bufferKind: 1 << rt.memory, registerKind: 0}[f.kind]
		if f.kind != viewKind {
			t.Allocate = func(r *tracer.Recorder, v *tracer.Value) *tracer.Value { return rt.Recorder(r).keepOwner(v) }
		}
		rt.types[f] = t
	}
	return t
}

// make builds the real array for a virtual.
func (f *form) make(env *core.Env, fields []jitcode.Value) *core.Array {
	dims, next := f.dims, 2
	for i, n := range dims[:f.numDims()] {
		if n == variable {
			dims[i], next = int(fields[next].Int()), next+1
		}
	}
	if f.kind == viewKind {
		view := (*core.Array)(fields[0].Ref.(*np.Array)).View(f.dt, int(fields[1].Int()), dims[:f.rank], dims[f.rank:2*f.rank])
		if f.readOnly {
			view.Mark(core.ReadOnly)
		}
		return view
	}
	a := env.Recycler.Uninitialised(env, f.dt, dims[:f.rank], f.axes[:f.rank])
	if f.kind == bufferKind {
		bytes := a.Size() * f.dt.ItemSize()
		copy(unsafe.Slice((*byte)(a.Data()), bytes), unsafe.Slice((*byte)(block.Pointer(fields[0].Bits)), bytes))
		return a
	}
	t := ops.PartType(f.dt)
	for i, x := range fields {
		block.Write(t, uint64(uintptr(a.At(i*t.Size()))), x.Bits)
	}
	return a
}

// fitsRegisters reports whether a shape is constant, and has some elements but few.
func (r Recorder) fitsRegisters(dt dtype.DType, shape []ir.Ref) bool {
	if !r.allConst(shape...) {
		return false
	}
	size := r.now(r.bounded(shape, 0))
	return size > 0 && size*ops.NumParts(dt) <= maxRegisters
}

// allocate returns a new array, all of whose elements the caller must set.
func (r Recorder) allocate(dt dtype.DType, shape []ir.Ref, order layout.Order) Array {
	if !r.fitsRegisters(dt, shape) {
		return r.newBuffer(dt, shape, order, shape)
	}
	f := form{kind: registerKind, dt: dt, rank: len(shape)}
	copy(f.axes[:], orC(order, f.rank))
	r.pack(&f, shape)
	zeros := slices.Repeat([]*tracer.Value{tracer.Scalar(r.Const(ops.PartType(dt), 0))}, r.now(r.Size(shape))*ops.NumParts(dt))
	return r.dense(tracer.Virtual(r.rt.typeOf(f), zeros...), dt, shape, order)
}

// newBuffer is allocate for an array in memory, with room for the elements of another shape.
func (r Recorder) newBuffer(dt dtype.DType, shape []ir.Ref, order layout.Order, room []ir.Ref) Array {
	b := r.take(r.mul(r.bounded(room, 0), r.Int(dt.ItemSize())))
	return r.inBuffer(b, dt, shape, order)
}

func (r Recorder) inBuffer(b buffer, dt dtype.DType, shape []ir.Ref, order layout.Order) Array {
	f := form{kind: bufferKind, dt: dt, rank: len(shape), pool: b.pool}
	copy(f.axes[:], orC(order, f.rank))
	fields := append([]*tracer.Value{tracer.Scalar(b.address), tracer.Scalar(b.bit)}, r.pack(&f, shape)...)
	return r.dense(tracer.Virtual(r.rt.typeOf(f), fields...), dt, shape, order)
}

// store puts the elements of a's owner in memory.
func (r Recorder) store(a Array) {
	r.compute(a)
	if f := formOf(a.owner); f != nil && f.kind == registerKind {
		shape := r.openVirtual(a.owner, f).Shape
		spilled := r.newBuffer(f.dt, shape, f.order(), shape)
		p := r.Pointer(spilled, 0)
		for i, x := range a.owner.Fields {
			r.Write(p, uintptr(i*r.TypeOf(x.Word).Size()), x.Word, ir.Elements)
		}
		r.Replace(a.owner, spilled.owner)
	}
}

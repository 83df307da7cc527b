package kernel

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Call runs a loop with one result on arrays in memory, into out, or if that is nil into a
// new array. It fails if their shapes do not fit.
func Call(env *core.Env, loop *ops.Loop, out *core.Array, args ...*core.Array) *core.Array {
	arrays := append(make([]*core.Array, 0, maxArgs+1), args...)
	if out != nil {
		arrays = append(arrays, out)
	}
	var flat flatness
	for _, a := range arrays {
		flat.include(a)
	}
	length, destinations := flat.length(), len(arrays)-len(args)
	s := append(make(signature, 0, 24), callJob|uint64(len(arrays))<<8|uint64(destinations)<<16)
	for _, a := range arrays {
		s = s.withArray(a, length > 0)
	}
	special := loop
	if loop != nil && hasSpecialScalar(loop, args) {
		if special, arrays = specialise(loop, arrays[:len(args)]); out != nil {
			arrays = append(arrays, out)
		}
	}
	s = append(s, uint64(uintptr(unsafe.Pointer(special)))).withOverlaps(arrays, destinations)

	plan := findPlan(s, length)
	if plan == nil {
		plan = prepareCall(loop, args, out, special, arrays)
		plan.keep(s, length)
	}
	if out == nil {
		out = flat.allocate(env, plan.fresh[0])
		arrays = append(arrays, out)
	}
	plan.runOn(env, arrays, length)
	return out
}

// prepareCall plans a call of loop, which special carries out on the arrays.
func prepareCall(loop *ops.Loop, args []*core.Array, out *core.Array, special *ops.Loop, arrays []*core.Array) *Plan {
	var shape []int
	if loop != nil {
		shape = ResultShape(loop.Ufunc.Name, make([]int, 0, 8), args, out)
	}
	destinations := 0
	if out != nil {
		destinations = 1
	}
	p := borrow()
	arrays = p.begin(arrays, destinations)
	var loads [maxArgs]ref
	for i, a := range arrays[:len(arrays)-destinations] {
		loads[i] = p.load(a)
	}
	x := loads[0]
	if loop != nil {
		x = p.apply(special, 0, loads[:len(special.In)]...)
	}
	if out == nil {
		result := p.temporary(loop.Out[0], shape, ResultOrder(len(shape), args...))
		p.storeAndMap(x, result)
		p.yield(result)
	} else if dst := arrays[len(arrays)-1]; p.clobbers(dst) {
		staged := p.temporary(dst.DType(), dst.Shape(), dst.Order())
		p.storeAndMap(x, staged)
		p.copy(dst, staged)
	} else {
		p.storeAndMap(x, dst)
	}
	plan := p.finish()
	p.giveBack()
	return plan
}

// Copy assigns src, broadcast, to dst. If kernels do not handle both dtypes, the two
// must have one size, and the bytes are copied. Those that hold objects must be the same.
func Copy(env *core.Env, dst, src *core.Array) {
	const fewBytes = 64 << 10 // are moved before a plan would be found, or a thread woken
	if dt := dst.DType(); dt == src.DType() && dst.Size()*dt.ItemSize() <= fewBytes && dst.IsPlain() && src.IsPlain() && core.SameShape(dst, src) && Handles(dt) {
		copy(core.Elements[byte](dst), core.Elements[byte](src))
		return
	}
	if dt := dst.DType(); dt.HasObject() {
		if core.MayShareObjects(dst, src) {
			staged := core.Uninitialised(env, dt, src.Shape(), nil)
			Copy(env, staged, src)
			src = staged
		}
		if element.CopyObjects(env, dst, src); dt.Kind() != dtype.KindVoid {
			return
		}
	}
	if !Handles(dst.DType()) || !Handles(src.DType()) {
		dst, src = asWords(dst), asWords(src)
	}
	if loop := ops.CheckedCast(src.DType(), dst.DType(), env.Checked()); loop != nil {
		src = LazyCall(env, loop, src)
	}
	if src.Is(core.Lazy) {
		Eval(env, []*core.Array{dst}, []*core.Array{src})
	} else {
		Call(env, nil, dst, src)
	}
}

// asWords views each element as a last axis of the widest integers that divide it.
func asWords(a *core.Array) *core.Array {
	size, word := a.DType().ItemSize(), dtype.Uint64
	for _, narrower := range [...]dtype.DType{dtype.Uint32, dtype.Uint16, dtype.Uint8} {
		if size%word.ItemSize() != 0 {
			word = narrower
		}
	}
	return a.View(word, 0, append(slices.Clone(a.Shape()), size/word.ItemSize()), append(slices.Clone(a.Strides()), word.ItemSize()))
}

// perform runs a job on arrays, of which the last is its destination. The first time, record
// works it out on their placeholders. The words are all else that this depends on.
func perform(env *core.Env, words signature, arrays []*core.Array, record func(b *builder, arrays []*core.Array)) {
	s := append(make(signature, 0, 40), words...)
	for _, a := range arrays {
		s = s.withArray(a, false)
	}
	s = s.withOverlaps(arrays, 1)
	plan := findPlan(s, 0)
	if plan == nil {
		p := borrow()
		record(&p.builder, p.begin(arrays, 1))
		p.builder.reset()
		plan = p.finish()
		p.giveBack()
		plan.keep(s, 0)
	}
	plan.runOn(env, arrays, 0)
}

// ResultShape returns the shape of a ufunc's results, in the memory of space if that is enough.
// It fails unless the arguments broadcast together, and to the outputs that are not nil.
func ResultShape(name string, space []int, args []*core.Array, outs ...*core.Array) []int {
	shape, fit := append(space, args[0].Shape()...), true
	for _, arrays := range [...][]*core.Array{args[1:], outs} {
		for _, a := range arrays {
			if a != nil && fit && a.NDim() > 0 && !slices.Equal(shape, a.Shape()) {
				shape, fit = layout.Broadcast(shape, a.Shape())
			}
		}
	}
	if !fit {
		fault.Raise(fault.Shape, "%s: operands could not be broadcast together with shapes %s", name, FormatShapes(slices.Concat(args, outs)))
	}
	for _, out := range outs {
		if out != nil && !slices.Equal(shape, out.Shape()) {
			fault.Raise(fault.Shape, "%s: non-broadcastable output operand with shape %s doesn't match the broadcast shape %s",
				name, layout.Format(out.Shape()), layout.Format(shape))
		}
	}
	return shape
}

// FormatShapes lists the shapes of the arrays that are not nil, for a message.
func FormatShapes(arrays []*core.Array) string {
	var shapes []string
	for _, a := range arrays {
		if a != nil {
			shapes = append(shapes, layout.Format(a.Shape()))
		}
	}
	return strings.Join(shapes, " ")
}

// ResultOrder returns the layout that NumPy gives to the result of a ufunc.
func ResultOrder(ndim int, args ...*core.Array) layout.Order {
	if ndim < 2 || !slices.ContainsFunc(args, func(a *core.Array) bool { return !a.Is(core.CContiguous) }) {
		return nil
	}
	operands := make([]layout.Strided, 0, maxArgs)
	for _, a := range args {
		operands = append(operands, a.Strided())
	}
	return layout.Common(make(layout.Order, 0, ndim), ndim, operands...)
}

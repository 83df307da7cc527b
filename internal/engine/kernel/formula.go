package kernel

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A ref is the position of a term in its formula.
type ref uint8

// A term is one step of a formula. It names no array, so that terms are the key of
// the kernel cache. The terms after a kindReduce run once a row, on the row's result.
type term struct {
	loop    *ops.Loop
	dtype   dtype.DType // of the value, or of the memory that a load or a store touches
	step    int32       // an operand's ir.Operand.Step
	kind    kind
	operand uint8 // of a load or a store; which result, of a loop
	stream  bool
	indexed bool // a load or a store adds the byte offset args[1]
	args    [maxArgs]ref
}

// A formula is what one kernel computes, with the arrays that it runs on.
type formula struct {
	terms    []term
	operands []*core.Array
	quiet    bool // housekeeping, which explanations leave out
	nest
}

func (f *formula) reset() {
	f.rewind(mark{})
	f.quiet = false
	clear(f.origins)
}

// A mark is a length of the formula that it can go back to.
type mark struct{ terms, operands int }

func (f *formula) mark() mark { return mark{len(f.terms), len(f.operands)} }

func (f *formula) rewind(m mark) {
	clear(f.operands[m.operands:])
	f.terms, f.operands = f.terms[:m.terms], f.operands[:m.operands]
}

func (f *formula) push(t term) ref {
	f.terms = append(f.terms, t)
	return ref(len(f.terms) - 1)
}

func (f *formula) operand(a *core.Array) uint8 {
	for i, b := range f.operands {
		if a.Data() == b.Data() && a.DType() == b.DType() && core.SameShape(a, b) && slices.Equal(a.Strides(), b.Strides()) {
			return uint8(i)
		}
	}
	f.operands = append(f.operands, a)
	return uint8(len(f.operands) - 1)
}

func (f *formula) load(a *core.Array) ref {
	known := len(f.operands)
	operand := f.operand(a)
	if int(operand) < known {
		for i := range f.terms {
			if t := &f.terms[i]; t.kind == kindLoad && t.operand == operand {
				return ref(i)
			}
		}
	}
	return f.push(term{kind: kindLoad, dtype: a.DType(), operand: operand})
}

func (f *formula) apply(loop *ops.Loop, result uint8, args ...ref) ref {
	t := term{kind: kindApply, loop: loop, dtype: loop.Out[result], operand: result}
	copy(t.args[:], args)
	return f.push(t)
}

func (f *formula) cast(x ref, dt dtype.DType) ref {
	return f.push(term{kind: kindCast, dtype: dt.Native(), args: [maxArgs]ref{x}})
}

// fold combines x over each row.
func (f *formula) fold(loop *ops.Loop, x ref) ref {
	return f.push(term{kind: kindReduce, loop: loop, dtype: loop.Out[0], args: [maxArgs]ref{x}})
}

func (f *formula) store(x ref, dst *core.Array) {
	f.push(term{kind: kindStore, dtype: dst.DType(), operand: f.operand(dst), args: [maxArgs]ref{x}})
}

// clobbers reports whether storing to dst could change an element before it is read.
func (f *formula) clobbers(dst *core.Array) bool {
	return slices.ContainsFunc(f.operands, func(src *core.Array) bool { return clobbers(dst, src) })
}

func clobbers(dst, src *core.Array) bool {
	if dst.Is(core.CContiguous) && src.Is(core.CContiguous) {
		return shifted(dst, src)
	}
	if !core.MayOverlap(dst, src) {
		return false
	}
	if src.Data() != dst.Data() || src.DType().ItemSize() != dst.DType().ItemSize() {
		return true
	}
	for axis, n := range dst.Shape() {
		stride := dst.Strides()[axis]
		if n > 1 && (stride == 0 || src.Strided().Stride(axis, dst.NDim()) != stride) {
			return true
		}
	}
	return false
}

// nanos estimates the time that one element takes.
func (f *formula) nanos() float64 {
	hundredths := 0
	for i := range f.terms {
		if t := &f.terms[i]; t.loop != nil {
			hundredths += t.loop.Cost
		} else if t.kind != kindCast && f.operands[t.operand].Size() > 1 {
			hundredths += 2 * t.dtype.ItemSize()
		}
	}
	return float64(max(hundredths, 2)) / 100 * slowdown()
}

// classify writes into the terms how each operand moves along the columns.
func (f *formula) classify(mode ir.Mode) {
	cols := f.cols()
	for i := range f.terms {
		t := &f.terms[i]
		if t.kind != kindLoad && t.kind != kindStore {
			continue
		}
		size, stride := t.dtype.ItemSize(), cols.strides[t.operand]
		switch stride {
		case 0, size, -size, 2 * size, 3 * size, 4 * size:
			t.step = int32(stride)
		default:
			t.step = ir.AnyStep
		}
		if stride == 0 && t.kind == kindStore && mode == ir.Map {
			t.step = ir.AnyStep
		}
	}
}

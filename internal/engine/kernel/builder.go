package kernel

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A ref is the position of a term in its kernel.
type ref uint8

// A term is one step of a kernel. It names no array, so that terms are the key of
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

// A builder lists what one kernel computes and the placeholders that it runs on, arranges
// its loops, and records it as a stage.
type builder struct {
	*recorder
	terms     []term
	operands  []*core.Array
	tiled     *core.Array // the destination whose loops are left to Tiles
	auxiliary bool        // explanations leave the kernel out
	nest
	storage []int // for the nest's strides
}

func (b *builder) reset() {
	b.rewind(mark{})
	b.auxiliary = false
}

// A mark is a length of the kernel that it can go back to.
type mark struct{ terms, operands int }

func (b *builder) mark() mark { return mark{len(b.terms), len(b.operands)} }

func (b *builder) rewind(m mark) {
	clear(b.operands[m.operands:])
	b.terms, b.operands = b.terms[:m.terms], b.operands[:m.operands]
}

func (b *builder) push(t term) ref {
	b.terms = append(b.terms, t)
	return ref(len(b.terms) - 1)
}

func (b *builder) operand(a *core.Array) uint8 {
	for i, known := range b.operands {
		if a.Data() == known.Data() && a.DType() == known.DType() && core.SameShape(a, known) && slices.Equal(a.Strides(), known.Strides()) {
			return uint8(i)
		}
	}
	b.operands = append(b.operands, a)
	return uint8(len(b.operands) - 1)
}

func (b *builder) load(a *core.Array) ref {
	known := len(b.operands)
	operand := b.operand(a)
	if int(operand) < known {
		for i := range b.terms {
			if t := &b.terms[i]; t.kind == kindLoad && t.operand == operand {
				return ref(i)
			}
		}
	}
	return b.push(term{kind: kindLoad, dtype: a.DType(), operand: operand})
}

func (b *builder) apply(loop *ops.Loop, result uint8, args ...ref) ref {
	t := term{kind: kindApply, loop: loop, dtype: loop.Out[result], operand: result}
	copy(t.args[:], args)
	return b.push(t)
}

func (b *builder) cast(x ref, dt dtype.DType) ref {
	return b.push(term{kind: kindCast, dtype: dt.Native(), args: [maxArgs]ref{x}})
}

// fold combines x over each row.
func (b *builder) fold(loop *ops.Loop, x ref) ref {
	return b.push(term{kind: kindReduce, loop: loop, dtype: loop.Out[0], args: [maxArgs]ref{x}})
}

func (b *builder) store(x ref, dst *core.Array) {
	b.push(term{kind: kindStore, dtype: dst.DType(), operand: b.operand(dst), args: [maxArgs]ref{x}})
}

// clobbers reports whether storing to dst could change an element before it is read.
func (b *builder) clobbers(dst *core.Array) bool {
	return slices.ContainsFunc(b.operands, func(src *core.Array) bool { return clobbers(dst, src) })
}

func clobbers(dst, src *core.Array) bool {
	if dst.Is(core.CContiguous) && src.Is(core.CContiguous) {
		return shifted(dst, src)
	}
	if !core.MayOverlap(dst, src) {
		return false
	}
	if src.Data() != dst.Data() || src.DType().ItemSize() != dst.DType().ItemSize() || dst.Strided().MayRepeat(dst.DType().ItemSize()) {
		return true
	}
	for axis, n := range dst.Shape() {
		if n > 1 && src.Strided().Stride(axis, dst.NDim()) != dst.Strides()[axis] {
			return true
		}
	}
	return false
}

// shifted reports whether two contiguous arrays overlap other than element for element.
func shifted(a, b *core.Array) bool {
	aBytes, bBytes := a.Size()*a.DType().ItemSize(), b.Size()*b.DType().ItemSize()
	distance := int(uintptr(b.Data()) - uintptr(a.Data()))
	return distance < aBytes && -distance < bBytes && (distance != 0 || aBytes != bBytes || a.Size() != b.Size())
}

// compile returns the kernel for the nest as it stands.
func (b *builder) compile(mode ir.Mode) *compiled {
	b.classify(mode)
	return lookup(b.terms, mode)
}

// recordLoops records the kernel with its nest as it stands. An element takes nanos.
func (b *builder) recordLoops(mode ir.Mode, nanos float64) {
	kept, reduced := b.count()
	b.record(stage{code: b.compile(mode), nest: b.clone(), nanos: nanos, oneTile: kept == 1 && reduced == 1, auxiliary: b.auxiliary}, b.operands...)
}

// nanos estimates the time that one element takes.
func (b *builder) nanos() float64 {
	hundredths := 0
	for i := range b.terms {
		if t := &b.terms[i]; t.loop != nil {
			hundredths += t.loop.Cost
		} else if t.kind != kindCast && b.operands[t.operand].Size() > 1 {
			hundredths += 2 * t.dtype.ItemSize()
		}
	}
	return float64(max(hundredths, 2)) / 100 * slowdown()
}

// classify writes into the terms how each operand moves along the columns.
func (b *builder) classify(mode ir.Mode) {
	cols := b.cols()
	for i := range b.terms {
		t := &b.terms[i]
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

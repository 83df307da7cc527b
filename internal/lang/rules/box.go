package rules

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

func plainBox(name string, box func(a, b, c uint64) any, part ir.Type) *tracer.Box {
	b := pythonBox(name, box, part)
	b.Plain = part
	return b
}

func pythonBox(name string, box func(a, b, c uint64) any, parts ...ir.Type) *tracer.Box {
	return &tracer.Box{Name: name, Format: jitcode.Format{Box: box}, Parts: parts}
}

// Python's own numbers, and its ranges. A natural is an int that may be 2^63 or more.
var (
	boolBox    = pythonBox("bool", func(a, _, _ uint64) any { return uint8(a) != 0 }, ir.Bool)
	intBox     = plainBox("int", func(a, _, _ uint64) any { return int(a) }, ir.I64)
	naturalBox = &tracer.Box{Name: "int", Format: jitcode.Format{Box: func(a, _, _ uint64) any { return value.FromUint(a) }}, Parts: []ir.Type{ir.U64}}
	floatBox   = plainBox("float", func(a, _, _ uint64) any { return math.Float64frombits(a) }, ir.F64)
	complexBox = pythonBox("complex", func(a, b, _ uint64) any {
		return complex(math.Float64frombits(a), math.Float64frombits(b))
	}, ir.F64, ir.F64)
	rangeBox = pythonBox("range", func(a, b, c uint64) any {
		return value.Range{Start: int(a), Stop: int(b), Step: int(c)}
	}, ir.I64, ir.I64, ir.I64)
)

// A scalarBox is the box of a NumPy scalar, whose parts are the element's memory.
type scalarBox struct {
	tracer.Box
	dt dtype.DType
}

var scalarBoxes = sync.OnceValue(func() (boxes []*scalarBox) {
	for _, dt := range []dtype.DType{
		dtype.Float64, dtype.Int64, dtype.Bool, dtype.Float32, dtype.Int32, dtype.Uint8, dtype.Int8, dtype.Int16,
		dtype.Uint16, dtype.Uint32, dtype.Uint64, dtype.Float16, dtype.Complex64, dtype.Complex128,
	} {
		low, high := uint64(math.MaxUint64)>>(64-8*min(dt.ItemSize(), 8)), -uint64(dt.ItemSize()/16)
		box := pythonBox(dt.Name(), func(a, b, _ uint64) any {
			return value.Scalar{DType: dt, Bits: a & low, Imag: b & high}
		}, ops.PartType(dt))
		box.Offset, box.Tagged = unsafe.Offsetof(value.Scalar{}.Bits), true
		if dt == dtype.Float16 {
			box.Parts[0] = ir.U16
		} else if dt.Kind() == dtype.KindComplex {
			box.Parts = append(box.Parts, box.Parts[0])
		}
		boxes = append(boxes, &scalarBox{*box, dt})
	}
	return boxes
})

// boxFor returns the box of a native numeric dtype, or nil.
func boxFor(dt dtype.DType) *tracer.Box {
	if i := slices.IndexFunc(scalarBoxes(), func(b *scalarBox) bool { return b.dt == dt }); i >= 0 {
		return &scalarBoxes()[i].Box
	}
	return nil
}

// BoxOf implements tracer.Runtime.
func (*Runtime) BoxOf(x any) *tracer.Box {
	switch x := x.(type) {
	case bool:
		return boolBox
	case int:
		return intBox
	case uint:
		return naturalBox
	case float64:
		return floatBox
	case complex128:
		return complexBox
	case value.Range:
		return rangeBox
	case value.Scalar:
		return boxFor(x.DType)
	}
	return nil
}

// A number is an unboxed Python number or NumPy scalar.
type number struct {
	ops.Val
	python bool
}

// isWhole reports whether n is a bool or an integer.
func (n number) isWhole() bool { return !n.DType.IsInexact() }

func python(dt dtype.DType, re ir.Ref) number { return number{ops.Val{DType: dt, Re: re}, true} }

func pythonBoxFor(dt dtype.DType) *tracer.Box {
	switch dt {
	case dtype.Bool:
		return boolBox
	case dtype.Int64:
		return intBox
	case dtype.Uint64:
		return naturalBox
	case dtype.Float64:
		return floatBox
	case dtype.Complex128:
		return complexBox
	}
	return nil
}

// numbers unboxes values, under guards, if they are all numbers.
func (r recorder) numbers(values ...val) ([]number, bool) {
	if slices.ContainsFunc(values, func(v val) bool { return !r.isNumber(v) }) {
		return nil, false
	}
	all := make([]number, len(values))
	for i, v := range values {
		all[i] = r.narrow(r.open(r.Unbox(v)))
	}
	return all, true
}

func (r recorder) number(v val) (number, bool) {
	if !r.isNumber(v) {
		return number{}, false
	}
	return r.narrow(r.open(r.Unbox(v))), true
}

// narrow turns a natural into an int64 if it fits, under a guard.
func (r recorder) narrow(n number) number {
	if n.python && n.DType == dtype.Uint64 {
		if signed := r.Bitcast(n.Re, ir.I64); !r.Holds(r.Op(ir.Lt, signed, r.Int(0))) {
			return python(dtype.Int64, signed)
		}
	}
	return n
}

// boxOf returns how v is boxed in this run. It guards nothing.
func (r recorder) boxOf(v val) *tracer.Box {
	if v.IsVirtual() {
		return v.Box
	}
	return r.BoxOf(r.Object(v))
}

func (r recorder) isNumber(v val) bool {
	box := r.boxOf(v)
	return box != nil && box != rangeBox && box != wideBox
}

func (r recorder) open(v val) number {
	n := number{ops.Val{Re: v.Parts[0], Im: v.Parts[1]}, !v.Box.Tagged}
	for _, b := range scalarBoxes() {
		if &b.Box == v.Box || pythonBoxFor(b.dt) == v.Box {
			n.DType = b.dt
			break
		}
	}
	if n.DType == dtype.Float16 {
		n.Re = r.Op(ir.FromHalf, n.Re)
	}
	return n
}

func (r recorder) box(n number) val {
	if n.python {
		return tracer.Boxed(pythonBoxFor(n.DType), n.Re, n.Im)
	}
	if n.DType == dtype.Float16 {
		n.Re = r.Op(ir.ToHalf, n.Re)
	}
	return tracer.Boxed(boxFor(n.DType), n.Re, n.Im)
}

func boxInt(x ir.Ref) val   { return tracer.Boxed(intBox, x) }
func boxBool(x ir.Ref) val  { return tracer.Boxed(boolBox, x) }
func boxFloat(x ir.Ref) val { return tracer.Boxed(floatBox, x) }

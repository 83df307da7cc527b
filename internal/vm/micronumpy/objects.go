package micronumpy

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// none is the None that scripts see, where null is no object at all.
type none struct{}

// An itemType's class stands for an element type. There is one for each dtype number.
type itemType struct{ _ byte }

var itemTypes [typenum.Limit]itemType

// kindsByNum has each dtype number's kind.
const kindsByNum = "biuiuiuiuiufffcccOSUVMmffffT"

// firstItemClass is the class word of item type 0. The others follow it.
const firstItemClass = 0x100

func itemTypeOf(dt dtype.DType) any { return &itemTypes[dt.Num()] }

func classOf(object any) int64 {
	for num := range itemTypes {
		if t, ok := object.(*itemType); ok && t == &itemTypes[num] {
			return firstItemClass + int64(num)
		}
	}
	return int64(uintptr(jitcode.WordsOf(object).Type))
}

func numOfClass(class int64) int64 {
	if class < firstItemClass || class >= firstItemClass+typenum.Limit {
		jitcode.Faultf("%#x is not the class of an item type", class)
	}
	return class - firstItemClass
}

// A rankTable is the dict that orders the kinds for same_kind casting.
type rankTable struct {
	kinds string
	ranks []int64
}

var kindOrder = &rankTable{"buifcSaUVO", []int64{0, 1, 2, 4, 5, 6, 6, 7, 8, 9}}

// index returns the place of a kind among the entries, or -1.
func (t *rankTable) index(kind int64) int { return strings.IndexRune(t.kinds, rune(kind)) }

var kindRanks = &jitcode.Array{
	Name: "dicttable.entries.value", Pure: true,
	Len: func(table any) int { return len(as[*rankTable](table).ranks) },
	Get: func(table any, i int) jitcode.Value { return jitcode.IntValue(as[*rankTable](table).ranks[i]) },
}

// fieldsOf is the dict of a record's fields.
type fieldsOf struct{ record dtype.DType }

// shapeOf is the shape of a subarray dtype.
type shapeOf struct{ subarray dtype.DType }

// as returns object as a T, or reports a wrong class.
func as[T any](object any) T {
	x, ok := object.(T)
	if !ok && object == nil {
		jitcode.Faultf("null where a %T is needed", x)
	} else if !ok {
		jitcode.Faultf("wrong class: a %T where a %T is needed", object, x)
	}
	return x
}

var pairSize = &jitcode.Size{Name: "tuple2"}

const firstItem, secondItem = "tuple2.item0", "tuple2.item1"

func newPair(first, second any) *jitcode.Struct {
	return &jitcode.Struct{Size: pairSize, Fields: map[string]jitcode.Value{
		firstItem: jitcode.RefValue(first), secondItem: jitcode.RefValue(second),
	}}
}

func refField[T any](get func(T) any) *jitcode.Field {
	return &jitcode.Field{Get: func(object any) jitcode.Value { return jitcode.RefValue(get(as[T](object))) }}
}

func intField[T any, N int | int64](get func(T) N) *jitcode.Field {
	return &jitcode.Field{Get: func(object any) jitcode.Value { return jitcode.IntValue(int64(get(as[T](object)))) }}
}

func pure(f *jitcode.Field) *jitcode.Field {
	f.Pure = true
	return f
}

// hostFields lists the fields of our objects. An *np.Array is a W_NDimArray, and the same
// header as a *core.Array is its BaseConcreteArray.
func (p *Program) hostFields() map[string]*jitcode.Field {
	return map[string]*jitcode.Field{
		"BaseType_vtable.cls_num":  {Raw: numOfClass},
		"BaseType_vtable.cls_kind": {Raw: func(class int64) int64 { return int64(kindsByNum[numOfClass(class)]) }},

		"W_Dtype.inst_itemtype": refField(itemTypeOf),
		"W_Dtype.inst_elsize":   intField(dtype.DType.ItemSize),
		"W_Dtype.inst_shape":    refField(func(dt dtype.DType) any { return shapeOf{dt} }),
		"W_Dtype.inst_fields": refField(func(dt dtype.DType) any {
			if dt.IsRecord() {
				return fieldsOf{dt}
			}
			return nil
		}),
		"dicttable.num_live_items": pure(intField(func(f fieldsOf) int { return f.record.NumFields() })),
		"dicttable.entries":        pure(refField(func(t *rankTable) any { return t })),

		"W_Ufunc.inst_name":    refField(func(u *Ufunc) any { return u.name }),
		"W_Ufunc1.inst_dtypes": refField(func(u *Ufunc) any { return u.loops }),

		"W_NDimArray.inst_implementation": refField(func(a *np.Array) any { return (*core.Array)(a) }),
		"BaseConcreteArray.inst_dtype":    refField(func(a *core.Array) any { return a.DType() }),
		"BaseConcreteArray.inst_gcstruct": refField(func(*core.Array) any { return nil }),
		"BaseConcreteArray.inst_storage":  intField(p.storage),
		"BaseConcreteArray.inst_start":    intField(start),
		"BaseConcreteArray.inst_size":     intField(func(a *core.Array) int { return a.Size() * a.DType().ItemSize() }),
		"BaseConcreteArray.inst_order":    intField(order),
		"BaseConcreteArray.inst_flags":    intField(flags),
	}
}

func asArray(v any) (*core.Array, bool) {
	a, ok := v.(*np.Array)
	return (*core.Array)(a), ok
}

func owner(a *core.Array) *core.Array {
	if base := a.Base(); base != nil {
		return base
	}
	return a
}

// storage returns the raw address of a's buffer. A read-only buffer is copied, since
// nothing stops a raw store.
func (p *Program) storage(a *core.Array) int64 {
	root := owner(a)
	if _, known := p.addresses[root]; !known {
		low, high := root.Bounds()
		buffer := element.Memory(root.At(-int(start(root))), high-low)
		if root.Is(core.ReadOnly) {
			buffer = slices.Clone(buffer)
		}
		p.addresses[root] = p.Machine.Map(buffer)
	}
	return p.addresses[root]
}

// start returns the offset of a's first element in its buffer.
func start(a *core.Array) int64 {
	low, _ := owner(a).Bounds()
	return int64(uintptr(a.Data())) - int64(low)
}

// order is 0 exactly for a C-contiguous array. micronumpy lets a view inherit it, and
// its array interface then misdescribes the memory.
func order(a *core.Array) int {
	if a.Is(core.CContiguous) {
		return 0
	}
	return 1
}

func flags(a *core.Array) (bits int) {
	for bit, set := range map[int]bool{
		1: a.Is(core.CContiguous), 2: a.Is(core.FContiguous), 4: a.Is(core.OwnsData), 0x100: a.Aligned(), 0x400: !a.Is(core.ReadOnly),
	} {
		if set {
			bits |= bit
		}
	}
	return bits
}

// scalar returns the Python value of a 0-d array, and anything else as it is.
func scalar(v any) any {
	if a, ok := asArray(v); ok && a.NDim() == 0 && a.DType().Kind() != dtype.KindVoid {
		return element.Load(a.DType(), a.Data())
	}
	return v
}

func integer(v any) (int64, bool) {
	switch v := scalar(v).(type) {
	case int:
		return int64(v), true
	case uint:
		return int64(v), true
	case bool:
		return jitcode.BoolValue(v).Int(), true
	}
	return 0, false
}

func address(memory []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(memory)) }

// A Ufunc is a unary ufunc with micronumpy's table of loops.
type Ufunc struct {
	name  string
	loops *jitcode.Items // of (input, output) pairs
}

// numericTypes is in the order of loops, and of the search for a common type.
var numericTypes = []dtype.DType{
	dtype.Bool, dtype.Int8, dtype.Uint8, dtype.Int16, dtype.Uint16, dtype.Int32, dtype.Uint32, dtype.Int64, dtype.Uint64,
	dtype.Float16, dtype.Float32, dtype.Float64, dtype.Complex64, dtype.Complex128,
}

// LookupUfunc returns the unary ufunc that NumPy knows by name, or nil.
func LookupUfunc(name string) *Ufunc {
	if row := ops.Lookup(name); row != nil && row.In == 1 && row.Out == 1 {
		name = row.Name
	} else if name != "real" && name != "imag" {
		return nil
	}
	u := &Ufunc{name, &jitcode.Items{}}
	for _, in := range numericTypes {
		if out, ok := loopOutput(name, in); ok {
			u.loops.Values = append(u.loops.Values, jitcode.RefValue(newPair(in, out)))
		}
	}
	return u
}

func loopOutput(ufunc string, in dtype.DType) (dtype.DType, bool) {
	switch ufunc {
	case "negative", "positive", "rint", "sign", "reciprocal", "conjugate":
		return in, true
	case "absolute", "real", "imag":
		return in.Real(), true
	case "isnan", "isinf", "isfinite", "signbit", "logical_not":
		return dtype.Bool, true
	case "invert":
		return in, !in.IsInexact()
	}
	return in, in.IsInexact()
}

package micronumpy

import (
	"math"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/np"
)

type (
	call  = *jitcode.Call
	value = jitcode.Value
)

// function returns the host function for a residual call, by its name or its tag, or nil.
func (p *Program) function(s listing.Symbol) *jitcode.Func {
	f := p.hostFunction(s.Name)
	if f == nil && s.Call != nil {
		if f = p.hostFunction(s.Call.Tag); f != nil {
			f.Name = s.Name
		}
	}
	return f
}

// A hostFunction says what a callee takes, by kind letters, and what it does.
type hostFunction struct {
	kinds  string
	effect jitcode.Effect
	body   func(c call) value
}

func (p *Program) hostFunction(name string) *jitcode.Func {
	h := p.dtypeFunction(name)
	for _, table := range []func(string) hostFunction{objectFunction, machineFunction} {
		if h.body == nil {
			h = table(name)
		}
	}
	if h.body == nil {
		return nil
	}
	return &jitcode.Func{Name: name, Effect: h.effect, Pure: h.effect.IsElidable(), Call: func(c call) value {
		if len(c.I) != strings.Count(h.kinds, "i") || len(c.R) != strings.Count(h.kinds, "r") || len(c.F) != strings.Count(h.kinds, "f") {
			jitcode.Faultf("%s takes arguments of kinds (%s)", name, h.kinds)
		}
		return h.body(c)
	}}
}

func dtypeAt(c call, i int) dtype.DType { return as[dtype.DType](c.R[i]) }

func (p *Program) dtypeFunction(name string) hostFunction {
	switch name {
	case "W_Dtype.eq":
		return hostFunction{"rr", jitcode.Elidable, func(c call) value { return jitcode.BoolValue(equal(dtypeAt(c, 0), dtypeAt(c, 1))) }}
	case "can_cast_to":
		return hostFunction{"rr", jitcode.Elidable, func(c call) value { return jitcode.BoolValue(castsSafely(dtypeAt(c, 0), dtypeAt(c, 1))) }}
	case "can_cast_type":
		return hostFunction{"rrr", jitcode.Elidable, func(c call) value {
			return jitcode.BoolValue(canCast(dtypeAt(c, 0), dtypeAt(c, 1), as[string](c.R[2])))
		}}
	case "can_cast_record":
		return hostFunction{"rrr", jitcode.Anything, func(c call) value {
			return jitcode.BoolValue(canCastRecord(dtypeAt(c, 0), dtypeAt(c, 1), as[string](c.R[2]), p.castTest()))
		}}
	case "promote_types":
		return hostFunction{"rr", jitcode.ElidableCanRaise, func(c call) value { return jitcode.RefValue(promoteTypes(dtypeAt(c, 0), dtypeAt(c, 1))) }}
	case "num2dtype":
		return hostFunction{"i", jitcode.ElidableCanRaise, func(c call) value { return jitcode.RefValue(dtypeNumbered(c.I[0])) }}
	case "W_Dtype.descr_get_str":
		return hostFunction{"rri", jitcode.Elidable, func(c call) value {
			return jitcode.RefValue(strings.Replace(dtypeAt(c, 0).TypeStr(), "|", as[string](c.R[1]), 1))
		}}
	case "ll_call_lookup_function_trampoline__v1975___simple_call__function_", "ll_call_lookup_function__v1967___simple_call__function_":
		return hostFunction{"riii", jitcode.Elidable, func(c call) value { return jitcode.IntValue(int64(as[*rankTable](c.R[0]).index(c.I[0]))) }}
	case "record_coerce":
		return hostFunction{"rrr", jitcode.Anything, func(c call) value {
			box, memory := voidScalar(dtypeAt(c, 1))
			coerce(memory, dtypeAt(c, 1), c.R[2])
			return jitcode.RefValue(box)
		}}
	case "VoidType._coerce":
		return hostFunction{"rrirrr", jitcode.Anything, func(c call) value {
			coerce(backingMemory(c.M, c.R[1], c.I[0], dtypeAt(c, 2)), dtypeAt(c, 2), c.R[3])
			return value{}
		}}
	}
	return hostFunction{}
}

// castTest re-enters the listing can_cast_type, where there is one.
func (p *Program) castTest() castTest {
	callee := p.callees["can_cast_type"]
	if callee == nil || callee.Code == nil {
		return canCast
	}
	return func(from, to dtype.DType, mode string) bool {
		return p.Machine.Call(callee.Code, from, to, mode).Int() != 0
	}
}

// backingMemory returns one element of an array that a listing has built.
func backingMemory(m *jitcode.Machine, backing any, offset int64, dt dtype.DType) []byte {
	return m.Bytes(as[*jitcode.Struct](backing).Fields["BaseConcreteArray.inst_storage"].Int()+offset, dt.ItemSize())
}

// A Dict is a dict with string keys, in the order that they were first set.
type Dict struct {
	Keys   []string
	Values map[string]any
}

func intTuple(numbers []int) value {
	t := core.Tuple{}
	for _, n := range numbers {
		t = append(t, n)
	}
	return jitcode.RefValue(t)
}

func objectFunction(name string) hostFunction {
	switch name {
	case "newdict":
		return hostFunction{"iiii", jitcode.CannotRaise, func(call) value { return jitcode.RefValue(&Dict{Values: map[string]any{}}) }}
	case "setitem_str":
		return hostFunction{"rrr", jitcode.CanRaise, func(c call) value {
			d, key := as[*Dict](c.R[0]), as[string](c.R[1])
			if _, ok := d.Values[key]; !ok {
				d.Keys = append(d.Keys, key)
			}
			d.Values[key] = c.R[2]
			return value{}
		}}
	case "newint__int":
		return hostFunction{"i", jitcode.CannotRaise, func(c call) value { return jitcode.RefValue(int(c.I[0])) }}
	case "newtuple":
		return hostFunction{"r", jitcode.CannotRaise, func(c call) value {
			t := core.Tuple{}
			for _, item := range as[*jitcode.Items](c.R[0]).Values {
				t = append(t, item.Ref)
			}
			return jitcode.RefValue(t)
		}}
	case "W_NDimArray.descr_get_shape":
		return hostFunction{"r", jitcode.CanRaise, func(c call) value { return intTuple((*core.Array)(as[*np.Array](c.R[0])).Shape()) }}
	case "W_NDimArray.descr_get_strides":
		return hostFunction{"r", jitcode.CanRaise, func(c call) value { return intTuple((*core.Array)(as[*np.Array](c.R[0])).Strides()) }}
	case "_ll_0_alloc_with_del___":
		return hostFunction{"", jitcode.CanRaise, func(call) value { return jitcode.RefValue(voidStorage.Make()) }}
	}
	return hostFunction{}
}

var voidStorage = &jitcode.Size{Name: "VoidBoxStorage", Class: 1}

// machineFunction has the helpers that any listing may call, under any name, by their tags.
func machineFunction(name string) hostFunction {
	switch name {
	case "OS_STR_EQUAL", "ll_streq__rpy_stringPtr_rpy_stringPtr":
		return hostFunction{"rr", jitcode.Elidable, func(c call) value {
			if c.R[0] == nil || c.R[1] == nil {
				return jitcode.BoolValue(c.R[0] == nil && c.R[1] == nil)
			}
			return jitcode.BoolValue(as[string](c.R[0]) == as[string](c.R[1]))
		}}
	case "OS_RAW_MALLOC_VARSIZE_CHAR", "_ll_1_raw_malloc_varsize_mpressure__Signed":
		return hostFunction{"i", jitcode.CanRaise, func(c call) value {
			if c.I[0] < 0 || c.I[0] >= 1<<jitcode.OffsetBits {
				fault.Raise(fault.Memory, "cannot allocate %d bytes", c.I[0])
			}
			return jitcode.IntValue(c.M.Map(core.Make[byte](nil, int(c.I[0]))))
		}}
	case "OS_RAW_FREE":
		return hostFunction{"i", jitcode.CannotRaise, func(c call) value { c.M.Unmap(c.I[0]); return value{} }}
	case "OS_MATH_SQRT":
		return hostFunction{"f", jitcode.Elidable, func(c call) value { return jitcode.FloatValue(math.Sqrt(c.F[0])) }}
	case "OS_ARRAYCOPY":
		return hostFunction{"rriii", jitcode.CannotRaise, copyItems}
	case "OS_INT_PY_DIV":
		return division(flooredQuotient)
	case "OS_INT_PY_MOD":
		return division(func(a, b int64) int64 { return a - flooredQuotient(a, b)*b })
	case "OS_INT_UDIV":
		return division(func(a, b int64) int64 { return int64(uint64(a) / uint64(b)) })
	case "OS_INT_UMOD":
		return division(func(a, b int64) int64 { return int64(uint64(a) % uint64(b)) })
	}
	return hostFunction{}
}

func division(divide func(a, b int64) int64) hostFunction {
	return hostFunction{"ii", jitcode.Elidable, func(c call) value {
		if c.I[1] == 0 {
			jitcode.Faultf("division by zero")
		}
		return jitcode.IntValue(divide(c.I[0], c.I[1]))
	}}
}

func flooredQuotient(a, b int64) int64 {
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

// copyItems is (source, target, source start, target start, count).
func copyItems(c call) value {
	span := func(array any, start int64) []value {
		items, n := as[*jitcode.Items](array).Values, c.I[2]
		if start < 0 || n < 0 || n > int64(len(items))-start {
			jitcode.Faultf("%d items from index %d are outside an array of %d", n, start, len(items))
		}
		return items[start : start+n]
	}
	copy(span(c.R[1], c.I[1]), span(c.R[0], c.I[0]))
	return value{}
}

package micronumpy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
)

// A reference describes one of micronumpy's listings.
type reference struct {
	name       string // as a callee
	marker     string // a symbol that only it mentions
	parameters []parameter
	itemType   bool           // its first register is the item type of its first argument
	strings    []string       // its string constants, in order
	others     map[string]any // its other constants, by type
}

// A parameter names an argument, and converts it.
type parameter struct {
	name    string
	kind    jitcode.Kind
	convert func(any) (any, bool)
}

func ofType[T any](name string) parameter {
	return parameter{name, jitcode.Ref, func(v any) (any, bool) { x, ok := v.(T); return x, ok }}
}

func dtypeParameter(name string) parameter {
	return parameter{name + ": dtype", jitcode.Ref, func(v any) (any, bool) {
		if text, ok := v.(string); ok {
			dt, err := dtype.Parse(text)
			return dt, err == nil
		}
		dt, ok := v.(dtype.DType)
		return dt, ok
	}}
}

func flagParameter(name string) parameter {
	return parameter{name + ": 0 or 1", jitcode.Int, func(v any) (any, bool) {
		n, ok := integer(v)
		return n, ok && n>>1 == 0
	}}
}

func arrayParameter(name string, optional bool) parameter {
	return parameter{name, jitcode.Ref, func(v any) (any, bool) {
		_, ok := asArray(v)
		return v, ok || optional && v == nil
	}}
}

var references = sync.OnceValue(func() []*reference {
	mode := ofType[string]("mode: string")
	return []*reference{{
		name: "can_cast_type", marker: "can_cast_record",
		parameters: []parameter{dtypeParameter("from"), dtypeParameter("to"), mode},
		strings:    []string{"unsafe", "no", "equiv", "safe", "same_kind", "safe"},
		others: map[string]any{
			"dicttable": kindOrder,
			"object":    fault.New(fault.Key, "the dtype's kind has no rank"),
		},
	}, {
		name: "_promote_types_su", marker: "num2dtype",
		parameters: []parameter{dtypeParameter("dt1"), dtypeParameter("dt2"), flagParameter("su1"), flagParameter("su2")},
	}, {
		name: "W_Ufunc1._calc_dtype", marker: "W_Ufunc1.inst_dtypes",
		parameters: []parameter{ofType[*Ufunc]("ufunc: unary ufunc"), dtypeParameter("input"), arrayParameter("out: array or None", true), mode},
		strings:    []string{"unsafe", "same_kind", "safe"},
		others: map[string]any{
			"W_Root": fault.Type,
			"tuple2": newPair("ufunc '", "' not supported for the input types"),
		},
	}, {
		name: "W_NDimArray.descr_array_iface", marker: "W_Dtype.descr_get_str",
		parameters: []parameter{arrayParameter("array", false)},
		strings:    []string{"data", "shape", "|", "typestr", "strides", "version"},
		others:     map[string]any{"object": false, "W_Root": none{}},
	}, {
		name: "VoidType.coerce", marker: "VoidType._coerce", itemType: true,
		parameters: []parameter{dtypeParameter("dtype"), {"value", jitcode.Ref, func(v any) (any, bool) { return v, true }}},
		others:     map[string]any{"ObjectStore": nil},
	}}
})

func referenceNamed(name string) *reference {
	for _, r := range references() {
		if r.name == name {
			return r
		}
	}
	return nil
}

// recognise returns the reference whose marker and constants the listing has, or nil.
func recognise(l *listing.Listing) *reference {
	mentions := map[string]int{}
	for _, s := range l.Symbols() {
		mentions[shortName(s.Name)]++
	}
	for _, r := range references() {
		if mentions[r.marker] > 0 && mentions["rpy_string"] == len(r.strings) && (r.others != nil || mentions["promote_types"] > 0) {
			return r
		}
	}
	return nil
}

// objects returns a function that hands out the constants as the text mentions them.
func (r *reference) objects() func(typeName string) (any, bool) {
	next := 0
	return func(typeName string) (any, bool) {
		if r == nil {
			return nil, false
		}
		if typeName == "rpy_string" {
			next++
			return r.strings[next-1], true
		}
		object, ok := r.others[typeName]
		return object, ok
	}
}

func (r *reference) kinds() (letters string) {
	if r.itemType {
		letters = "r"
	}
	for _, p := range r.parameters {
		letters += string(p.kind)
	}
	return letters
}

func (r *reference) arguments(values []any) (args jitcode.Args, err error) {
	if len(values) != len(r.parameters) {
		var names []string
		for _, p := range r.parameters {
			names = append(names, p.name)
		}
		return args, fmt.Errorf("%s takes %d arguments (%s), not %d", r.name, len(names), strings.Join(names, ", "), len(values))
	}
	for i, p := range r.parameters {
		switch v, ok := p.convert(values[i]); {
		case !ok:
			return args, fmt.Errorf("argument %d of %s must be (%s)", i+1, r.name, p.name)
		case p.kind == jitcode.Int:
			args.I = append(args.I, v.(int64))
		default:
			args.R = append(args.R, v)
		}
	}
	if r.itemType {
		dt := args.R[0].(dtype.DType)
		if dt.Kind() != dtype.KindVoid {
			return args, fmt.Errorf("%s takes a record, subarray or void dtype, not %s", r.name, dt)
		}
		args.R = slices.Insert(args.R, 0, itemTypeOf(dt))
	}
	return args, nil
}

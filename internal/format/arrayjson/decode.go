package arrayjson

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Decode returns the array in text: an object as Encode writes it, of which only the data
// is required, or the data alone.
func Decode(env *core.Env, text []byte) *core.Array {
	data := parse(text)
	var dt dtype.DType
	var shape []int
	if object, ok := data.(map[string]any); ok {
		if data, ok = object["data"]; !ok {
			fail(`an array is a list, or an object with "data"`)
		}
		if spelled := object["dtype"]; spelled != nil {
			dt = dtypespec.FromFormat(format(spelled))
		}
		if lengths := object["shape"]; lengths != nil {
			shape = shapeFrom(lengths)
		}
	}
	if shape == nil {
		shape = shapeOf(data, dt)
	}
	leaves := flatten(nil, data, shape) // before anything is allocated for a shape that lies
	if dt.IsZero() {
		dt = commonType(leaves)
	}
	if dt.Kind() == dtype.KindStr && dt.IsUnsized() {
		dt = dt.WithLength(longest(leaves))
	}
	a := core.Zeros(env, dt, shape, nil)
	storeAll(dt, a.Data(), leaves)
	return a
}

func fail(format string, args ...any) { fault.Raise(fault.Format, "JSON: "+format, args...) }

func parse(text []byte) (v any) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		fail("%w", err)
	}
	if _, err := d.Token(); err != io.EOF {
		fail("text follows the array")
	}
	return v
}

// format restores the tuples of a descr, which JSON holds as lists.
func format(spelled any) any {
	fields, ok := spelled.([]any)
	if !ok {
		return spelled
	}
	for i, field := range fields {
		parts, _ := field.([]any)
		if len(parts) != 2 && len(parts) != 3 {
			fail("a field of a dtype is [name, type] or [name, type, shape]")
		}
		if titled, ok := parts[0].([]any); ok {
			parts[0] = core.Tuple(titled)
		}
		parts[1] = format(parts[1])
		if len(parts) == 3 {
			var shape core.Tuple
			for _, n := range shapeFrom(parts[2]) {
				shape = append(shape, n)
			}
			parts[2] = shape
		}
		fields[i] = core.Tuple(parts)
	}
	return fields
}

func shapeFrom(v any) []int {
	lengths, ok := v.([]any)
	shape := make([]int, len(lengths))
	for i, length := range lengths {
		number, _ := length.(json.Number)
		n, err := strconv.Atoi(string(number))
		shape[i], ok = n, ok && err == nil && n >= 0
	}
	if !ok {
		fail("a shape is a list of lengths, not %s", brief(v))
	}
	layout.CheckAxes(len(shape))
	return shape
}

// shapeOf follows the first items of nested lists.
func shapeOf(data any, dt dtype.DType) (shape []int) {
	for list, ok := data.([]any); ok; list, ok = list[0].([]any) {
		shape = append(shape, len(list))
		if len(list) == 0 {
			return shape
		}
	}
	if len(shape) > 0 && !dt.IsZero() && dt.Kind() == dtype.KindComplex {
		return shape[:len(shape)-1]
	}
	return shape
}

func flatten(leaves []any, data any, shape []int) []any {
	if len(shape) == 0 {
		return append(leaves, data)
	}
	list, ok := data.([]any)
	if !ok || len(list) != shape[0] && (len(list) > 0 || !slices.Contains(shape, 0)) {
		fail("expected data of shape %s, found %s", layout.Format(shape), brief(data))
	}
	for _, item := range list {
		leaves = flatten(leaves, item, shape[1:])
	}
	return leaves
}

// commonType chooses a dtype from the values, as np.array does.
func commonType(leaves []any) dtype.DType {
	if len(leaves) == 0 {
		return dtype.Float64
	}
	for _, dt := range []dtype.DType{dtype.Bool, dtype.Int64, dtype.Uint64, dtype.Float64} {
		if !slices.ContainsFunc(leaves, func(v any) bool { return scalar(dt, v) == nil }) {
			return dt
		}
	}
	if slices.ContainsFunc(leaves, func(v any) bool { _, ok := v.(string); return !ok }) {
		fail("without a dtype, the elements must be all numbers, all bools or all strings")
	}
	return dtype.Str(longest(leaves))
}

func longest(leaves []any) int {
	n := 1
	for _, leaf := range leaves {
		s, _ := leaf.(string)
		n = max(n, utf8.RuneCountInString(s))
	}
	return n
}

func storeAll(dt dtype.DType, p unsafe.Pointer, leaves []any) {
	for i, leaf := range leaves {
		store(dt, unsafe.Add(p, i*dt.ItemSize()), leaf)
	}
}

func store(dt dtype.DType, p unsafe.Pointer, v any) {
	switch {
	case dt.IsSubarray():
		storeAll(dt.Base(), p, flatten(nil, v, dt.Shape()))
	case dt.IsRecord():
		object, _ := v.(map[string]any)
		for _, f := range dt.Fields() {
			member, ok := object[f.Name]
			if !ok {
				fail("the record %s has no field %q", brief(v), f.Name)
			}
			store(f.Type, unsafe.Add(p, f.Offset), member)
		}
	default:
		x := scalar(dt, v)
		if x == nil {
			fail("%s is not a value of dtype %v", brief(v), dt)
		}
		element.Store(dt, p, x)
	}
}

// scalar returns the Go value that v stands for in dt, or nil.
func scalar(dt dtype.DType, v any) any {
	s, isString := v.(string)
	switch dt.Kind() {
	case dtype.KindBool:
		if _, ok := v.(bool); ok {
			return v
		}
	case dtype.KindInt, dtype.KindUint:
		return integer(v, dt.Kind() == dtype.KindInt)
	case dtype.KindFloat:
		if f, ok := float(v, dt.ItemSize()); ok {
			return f
		}
	case dtype.KindComplex:
		if pair, _ := v.([]any); len(pair) == 2 {
			re, okRe := float(pair[0], dt.ItemSize()/2)
			if im, ok := float(pair[1], dt.ItemSize()/2); ok && okRe {
				return complex(re, im)
			}
		}
	case dtype.KindDatetime, dtype.KindTimedelta:
		if v == nil {
			return notATime
		} else if isString {
			return s
		}
		return integer(v, true)
	case dtype.KindStr:
		if isString && utf8.RuneCountInString(s) <= dt.Chars() {
			return s
		}
	default:
		if b, err := base64.StdEncoding.DecodeString(s); isString && err == nil && len(b) <= dt.ItemSize() {
			return core.Bytes(b)
		}
	}
	return nil
}

func integer(v any, signed bool) any {
	number, _ := v.(json.Number)
	if signed {
		if n, err := strconv.Atoi(string(number)); err == nil {
			return n
		}
	} else if n, err := strconv.ParseUint(string(number), 10, 64); err == nil {
		return uint(n)
	}
	return nil
}

func float(v any, size int) (float64, bool) {
	if number, ok := v.(json.Number); ok {
		bits := 64
		if size == 4 {
			bits = 32 // rounding twice could miss the nearest float32
		}
		f, _ := strconv.ParseFloat(string(number), bits) // out of range is infinite
		return f, true
	}
	switch v {
	case nil, nan:
		return math.NaN(), true
	case infinity:
		return math.Inf(1), true
	case "-" + infinity:
		return math.Inf(-1), true
	}
	return 0, false
}

// brief returns the start of a value's JSON, for a message.
func brief(v any) string {
	const most = 40
	text, _ := json.Marshal(v)
	if len(text) > most {
		return strings.ToValidUTF8(string(text[:most]), "") + "…"
	}
	return string(text)
}

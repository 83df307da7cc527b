package zarr

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
)

var nonFinite = map[string]float64{"NaN": arith.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "-Infinity": math.Inf(-1)}

// parseFill returns the fill value of elements that are stored as dt. A null is zero.
func parseFill(dt dtype.DType, v any) *core.Array {
	fill := core.Zeros(nil, dt.Native(), nil, nil)
	if text, isText := v.(string); dt == dtype.String {
		if !isText && v != nil && brief(v) != "0" { // which older writers gave for any type
			malformed("the fill_value %s is not a string", brief(v))
		}
		fill.Texts()[0] = text
	} else if isText && dt.IsRecord() {
		stored := core.Zeros(nil, dt, nil, nil)
		storeFill(dt, stored.Data(), v)
		assign(nil, fill, stored)
	} else if v != nil {
		storeFill(dt.Native(), fill.Data(), v)
	}
	return fill.Mark(core.ReadOnly | core.Locked)
}

func storeFill(dt dtype.DType, p unsafe.Pointer, v any) {
	memory := element.Memory(p, dt.ItemSize())
	raw := dt.Kind() == dtype.KindBytes || dt.Kind() == dtype.KindVoid && !isFloat(dt)
	switch v := v.(type) {
	case bool:
		if dt.IsNumeric() {
			element.Store(dt, p, v)
			return
		}
	case json.Number:
		x := fromJSON(v)
		if f, ok := x.(float64); ok && !dt.IsInexact() && !isFloat(dt) {
			if f != math.Trunc(f) || math.Abs(f) > 1<<53 {
				break
			}
			x = int(f)
		}
		if dt.IsTime() {
			dt = dtype.Int64
		}
		if dt.IsNumeric() || isFloat(dt) {
			element.Store(dt, p, x)
			return
		} else if x == 0 { // older writers gave it for any type
			return
		}
	case string:
		if storeFillText(dt, memory, v, raw) {
			return
		}
	case []any:
		if dt.Kind() == dtype.KindComplex && len(v) == 2 {
			storeFill(dt.Real(), p, v[0])
			storeFill(dt.Real(), unsafe.Add(p, len(memory)/2), v[1])
			return
		} else if raw && len(v) == len(memory) {
			for i, b := range v {
				storeFill(dtype.Uint8, unsafe.Add(p, i), b)
			}
			return
		}
	case object:
		if dt.IsRecord() {
			for _, f := range dt.Fields() {
				if v[f.Name] != nil && f.Type.ItemSize() > 0 {
					storeFill(f.Type, unsafe.Add(p, f.Offset), v[f.Name])
				}
			}
			return
		}
	}
	malformed("the fill_value %s is not one of %s", brief(v), dt)
}

func isFloat(dt dtype.DType) bool {
	return dt.Kind() == dtype.KindFloat || dt == dtype.BFloat16 || dt == dtype.Float8E4M3FN || dt == dtype.Float8E5M2
}

func storeFillText(dt dtype.DType, memory []byte, s string, raw bool) bool {
	p := unsafe.Pointer(unsafe.SliceData(memory))
	x, isNonFinite := nonFinite[s]
	digits, isHex := strings.CutPrefix(s, "0x")
	switch {
	case raw:
		b, err := base64.StdEncoding.DecodeString(s)
		copy(memory, b)
		return err == nil && (len(b) == len(memory) || len(b) < len(memory) && !dt.IsRecord())
	case dt.Kind() == dtype.KindStr, dt.IsTime() && s == "NaT":
		element.Store(dt, p, s)
	case (isFloat(dt) || dt.IsInexact()) && isNonFinite:
		element.Store(dt, p, x)
	case isFloat(dt) && isHex:
		b, err := hex.DecodeString(digits)
		slices.Reverse(b)
		copy(memory, b)
		return err == nil && len(b) == len(memory)
	default:
		return false
	}
	return true
}

// formatFill returns the fill_value for the element at p, of a native dtype.
func formatFill(dt dtype.DType, p unsafe.Pointer, format int) any {
	memory := element.Memory(p, dt.ItemSize())
	switch kind := dt.Kind(); {
	case isFloat(dt):
		return formatFloat(dt, memory, format)
	case kind == dtype.KindComplex:
		return []any{formatFloat(dt.Real(), memory[:len(memory)/2], format), formatFloat(dt.Real(), memory[len(memory)/2:], format)}
	case dt.IsTime():
		return element.Load(dtype.Int64, p)
	case dt.IsRecord() && format == 3:
		fields := object{}
		for _, f := range dt.Fields() {
			fields[f.Name] = formatFill(f.Type, unsafe.Add(p, f.Offset), format)
		}
		return fields
	case kind == dtype.KindBytes:
		return base64.StdEncoding.EncodeToString(element.Unpadded(memory, 1))
	case kind == dtype.KindVoid:
		return base64.StdEncoding.EncodeToString(memory)
	}
	return element.Load(dt, p)
}

func formatFloat(dt dtype.DType, memory []byte, format int) any {
	x := element.Load(dt, unsafe.Pointer(&memory[0])).(float64)
	switch {
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case !math.IsNaN(x):
		return toJSON(x)
	}
	// Go's NaN has a payload that nobody means to keep.
	if format == 2 || math.Float64bits(x) == math.Float64bits(math.NaN()) || bytes.Equal(memory, core.Elements[byte](parseFill(dt, "NaN"))) {
		return "NaN"
	}
	bits := slices.Clone(memory)
	slices.Reverse(bits)
	return "0x" + hex.EncodeToString(bits)
}

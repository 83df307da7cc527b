package arrayjson

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
)

// A filler is the second pass, which writes values into zeroed memory.
type filler struct {
	*scanner
	// inferred says that the dtype was made to fit: any value may be missing, and text takes any kind.
	inferred bool
	records  map[dtype.DType]*recordFields
	codes    []rune
	array    *core.Array
}

type recordFields struct {
	list      []dtype.Field
	positions map[string]int
	seen      []bool // in the object being read; a record cannot hold its own dtype
}

func (f *filler) block(dt dtype.DType, shape []int, p unsafe.Pointer) {
	if len(shape) == 0 {
		f.element(dt, p)
		return
	}
	k, token := f.next()
	step := layout.Bytes(shape[1:], dt.ItemSize())
	if k == null && f.inferred {
		blankAll(dt, layout.Bytes(shape, 1), p)
		return
	} else if k != list {
		f.fail("expected data of shape %s, found %s", layout.Format(shape), brief(k, f.spelling(k, token)))
	}
	n := f.items(func(i int) {
		if i < shape[0] {
			f.block(dt, shape[1:], unsafe.Add(p, i*step))
		} else {
			f.skip()
		}
	})
	if n != shape[0] && (n > 0 || !slices.Contains(shape, 0)) {
		f.fail("expected data of shape %s, found a list of %d", layout.Format(shape), n)
	}
}

func (f *filler) element(dt dtype.DType, p unsafe.Pointer) {
	if dt.IsSubarray() {
		f.block(dt.Base(), dt.Shape(), p)
		return
	}
	k, token := f.next()
	switch {
	case k == number && dt == dtype.Float64:
		*(*float64)(p), _ = float(k, token, 8)
	case k == number && dt == dtype.Int64 && parseInt(token, (*int64)(p)):
	case k == text && dt.Kind() == dtype.KindStr && len(token) <= dt.Chars():
		f.codes = f.codes[:0]
		for _, code := range token {
			f.codes = append(f.codes, code)
		}
		element.StoreCodes(dt, p, f.codes)
	case k == text && dt.Kind() == dtype.KindString:
		f.env.Reserve(len(token))
		*f.array.Text(p) = strings.Clone(token)
	case k == null && element.IsMissing(dt, core.Missing):
		*f.array.Text(p) = core.Missing
	case k == null && f.inferred:
		blank(dt, p)
	case k == object && dt.IsRecord():
		f.record(dt, p)
	case k == list && dt.Kind() == dtype.KindComplex:
		f.complex(dt, p)
	default:
		token = f.spelling(k, token)
		if f.inferred && dt.IsText() {
			k = text
		} else if f.inferred && k == boolean {
			element.Store(dt, p, token == "true")
			return
		}
		x := scalar(dt, k, token)
		if x == nil {
			f.fail("%s is not a value of dtype %v", brief(k, token), dt)
		}
		element.Store(dt, p, x)
	}
}

func (f *filler) record(dt dtype.DType, p unsafe.Pointer) {
	fields := f.records[dt]
	if fields == nil {
		fields = &recordFields{dt.Fields(), map[string]int{}, make([]bool, dt.NumFields())}
		for i, field := range fields.list {
			fields.positions[field.Name] = i
		}
		f.records[dt] = fields
	}
	clear(fields.seen)
	f.members(func(key string) {
		if i, ok := fields.positions[fieldName(key)]; ok {
			fields.seen[i] = true
			f.element(fields.list[i].Type, unsafe.Add(p, fields.list[i].Offset))
		} else {
			f.skip()
		}
	})
	for i, field := range fields.list {
		switch {
		case fields.seen[i]:
		case f.inferred:
			blank(field.Type, unsafe.Add(p, field.Offset))
		default:
			f.fail("a record has no field %q", field.Name)
		}
	}
}

func (f *filler) complex(dt dtype.DType, p unsafe.Pointer) {
	var parts [2]float64
	ok := true
	n := f.items(func(i int) {
		k, token := f.next()
		x, isFloat := float(k, f.spelling(k, token), dt.ItemSize()/2)
		parts[min(i, 1)], ok = x, ok && isFloat
	})
	if n != 2 || !ok {
		f.fail("a value of dtype %v is a list of two numbers", dt)
	}
	element.Store(dt, p, complex(parts[0], parts[1]))
}

// blank writes a missing value of a dtype that was inferred.
func blank(dt dtype.DType, p unsafe.Pointer) {
	switch {
	case dt == dtype.Float64:
		*(*float64)(p) = arith.NaN()
	case dt.IsSubarray():
		blankAll(dt.Base(), layout.Bytes(dt.Shape(), 1), p)
	case dt.IsRecord():
		for i := range dt.NumFields() {
			blank(dt.FieldAt(i).Type, unsafe.Add(p, dt.FieldAt(i).Offset))
		}
	}
}

func blankAll(dt dtype.DType, n int, p unsafe.Pointer) {
	for i := range n {
		blank(dt, unsafe.Add(p, i*dt.ItemSize()))
	}
}

// scalar returns the Go value that a token stands for in dt, or nil.
func scalar(dt dtype.DType, k kind, token string) any {
	switch dt.Kind() {
	case dtype.KindBool:
		if k == boolean {
			return token == "true"
		}
	case dtype.KindInt, dtype.KindUint:
		return integer(k, token, dt.Kind() == dtype.KindInt)
	case dtype.KindFloat:
		if f, ok := float(k, token, dt.ItemSize()); ok {
			return f
		}
	case dtype.KindDatetime, dtype.KindTimedelta:
		switch k {
		case null:
			return notATime
		case text:
			return strings.Clone(token)
		}
		return integer(k, token, true)
	case dtype.KindStr:
		if k == text && utf8.RuneCountInString(token) <= dt.Chars() {
			return token
		}
	case dtype.KindBytes, dtype.KindVoid:
		if b, err := base64.StdEncoding.DecodeString(token); k == text && err == nil && len(b) <= dt.ItemSize() && !dt.IsRecord() {
			return core.Bytes(b)
		}
	}
	return nil
}

func parseInt(token string, into *int64) bool {
	n, err := strconv.ParseInt(token, 10, 64)
	*into = n
	return err == nil
}

func integer(k kind, token string, signed bool) any {
	if k != number {
		return nil
	}
	if signed {
		if n, err := strconv.Atoi(token); err == nil {
			return n
		}
	} else if n, err := strconv.ParseUint(token, 10, 64); err == nil {
		return uint(n)
	}
	return nil
}

func float(k kind, token string, size int) (float64, bool) {
	switch k {
	case null:
		return arith.NaN(), true
	case text:
		return nonFinite(token)
	}
	bits := 64
	if size == 4 {
		bits = 32 // rounding twice could miss the nearest float32
	}
	f, _ := strconv.ParseFloat(token, bits) // out of range is infinite
	return f, k == number
}

func nonFinite(s string) (float64, bool) {
	switch s {
	case nan:
		return arith.NaN(), true
	case infinity:
		return math.Inf(1), true
	case "-" + infinity:
		return math.Inf(-1), true
	}
	return 0, false
}

// brief returns the start of a value's JSON, for a message.
func brief(k kind, token string) string {
	const most = 40
	if k == text {
		token = strconv.Quote(token[:min(len(token), most)])
	}
	if len(token) > most {
		return strings.ToValidUTF8(token[:most], "") + "…"
	}
	return token
}

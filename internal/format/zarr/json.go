package zarr

import (
	"bytes"
	"encoding"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// An object is a JSON object. Its numbers are json.Number, so that none changes on its way
// through. Its getters fail with a message that names the member.
type object = map[string]any

// Python writes NaN and Infinity in attributes, which JSON lacks. In between they are
// numbers that no one else would write.
const (
	nanNumber      = "0e999999"
	infinityNumber = "1e999999"
)

// respell replaces words that lie outside strings. Pairs are as for strings.NewReplacer.
func respell(text []byte, pairs ...string) []byte {
	if !bytes.Contains(text, []byte(pairs[0])) && !bytes.Contains(text, []byte(pairs[2])) {
		return text
	}
	words := strings.NewReplacer(pairs...)
	var out []byte
	for len(text) > 0 {
		start := bytes.IndexByte(text, '"')
		if start < 0 {
			start = len(text)
		}
		end := start + 1
		for ; end < len(text) && text[end] != '"'; end++ {
			end += arith.OneIf(text[end] == '\\')
		}
		end = min(end+1, len(text))
		out = append(append(out, words.Replace(string(text[:start]))...), text[start:end]...)
		text = text[end:]
	}
	return out
}

func parseJSON(text []byte) (v any) {
	text = respell(bytes.TrimPrefix(text, []byte("\ufeff")), "NaN", nanNumber, "Infinity", infinityNumber)
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		malformed("it is not JSON: %v", err)
	}
	if _, err := d.Token(); err != io.EOF { //nolint:errorlint // the decoder's own
		malformed("it is not JSON: text follows the value")
	}
	checkDepth(v, 0)
	return v
}

// maxDepth leaves room for attributes within consolidated metadata.
const maxDepth = maxAttributeDepth + 8

func checkDepth(v any, depth int) {
	if depth > maxDepth {
		malformed("it is nested more than %d deep", maxDepth)
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			checkDepth(item, depth+1)
		}
	case object:
		for _, item := range v {
			checkDepth(item, depth+1)
		}
	}
}

func parseObject(text []byte) object { return as[object](parseJSON(text), "the document", "an object") }

// formatJSON writes a document as zarr-python does.
func formatJSON(v any) []byte { return encodeJSON(v, "  ") }

func encodeJSON(v any, indent string) []byte {
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	if err := e.Encode(v); err != nil {
		fault.Raise(fault.Type, "%w", err)
	}
	return respell(out.Bytes(), nanNumber, "NaN", infinityNumber, "Infinity")
}

func malformed(format string, args ...any) { fault.Raise(fault.Format, format, args...) }

// brief writes a value for a message.
func brief(v any) string {
	text, _ := json.Marshal(v) // it came from JSON
	if len(text) > 80 {
		return strings.ToValidUTF8(string(text[:77]), "") + "..."
	}
	return string(text)
}

func as[T any](v any, name, want string) T {
	x, ok := v.(T)
	if !ok && v == nil {
		malformed("%s is missing", name)
	} else if !ok {
		malformed("%s must be %s, and is %s", name, want, brief(v))
	}
	return x
}

func text(o object, key string) string { return as[string](o[key], key, "a string") }
func list(o object, key string) []any  { return as[[]any](o[key], key, "a list") }

// member returns an object within o, which may be left out.
func member(o object, key string) object {
	if o[key] == nil {
		return nil
	}
	return as[object](o[key], key, "an object")
}

func textOr(o object, key, fallback string) string {
	if o[key] == nil {
		return fallback
	}
	return text(o, key)
}

func integer(v any, name string) int {
	n, err := strconv.Atoi(string(as[json.Number](v, name, "an integer")))
	if err != nil {
		malformed("%s must be an integer of 64 bits, and is %s", name, brief(v))
	}
	return n
}

func integerOr(o object, key string, fallback int) int {
	if o[key] == nil {
		return fallback
	}
	return integer(o[key], key)
}

// naturals returns a list of integers, none negative.
func naturals(v any, name string) []int {
	items := as[[]any](v, name, "a list")
	ns := make([]int, len(items))
	for i, item := range items {
		if ns[i] = integer(item, name); ns[i] < 0 {
			malformed("%s has the negative entry %d", name, ns[i])
		}
	}
	return ns
}

// extension returns the name and the configuration of a codec, a data type or the like.
func extension(v any, what string) (name string, config object) {
	if name, ok := v.(string); ok {
		return name, nil
	}
	o := as[object](v, what, "a name, or an object with one")
	return as[string](o["name"], "the name of "+what, "a string"), member(o, "configuration")
}

func named(name string, config object) object {
	if config == nil {
		return object{"name": name}
	}
	return object{"name": name, "configuration": config}
}

func floatOf(n json.Number) float64 {
	if n == nanNumber {
		return arith.NaN()
	}
	x, _ := strconv.ParseFloat(string(n), 64) // out of range, it is infinite
	return x
}

// fromJSON returns a copy of v whose numbers are int, or else uint or float64.
func fromJSON(v any) any {
	switch v := v.(type) {
	case json.Number:
		if n, err := strconv.Atoi(string(v)); err == nil {
			return n
		} else if n, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return uint(n)
		}
		return floatOf(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = fromJSON(item)
		}
		return items
	case object:
		members := make(object, len(v))
		for key, item := range v {
			members[key] = fromJSON(item)
		}
		return members
	}
	return v
}

const maxAttributeDepth, maxAttributeValues = 100, 1 << 20

// toJSON returns a Go value as parseJSON would give it. A float stays one, and may be NaN.
func toJSON(v any) any { return new(converter).convert(v, 0) }

// A converter counts values, as slices that share their items can describe more than memory holds.
type converter struct{ values int }

func (c *converter) convert(v any, depth int) any {
	if depth > maxAttributeDepth {
		fault.Raise(fault.Recursion, "attributes are nested more than %d deep", maxAttributeDepth)
	} else if c.values++; c.values > maxAttributeValues {
		fault.Raise(fault.Value, "attributes hold more than %d values", maxAttributeValues)
	}
	if a, ok := v.(core.Lister); ok {
		return c.convert(a.ToList(), depth+1)
	}
	_, ownJSON := v.(json.Marshaler)
	_, ownText := v.(encoding.TextMarshaler)
	switch x := reflect.ValueOf(v); {
	case ownJSON, ownText:
	case x.CanInt():
		return json.Number(strconv.FormatInt(x.Int(), 10))
	case x.CanFloat() && math.IsNaN(x.Float()):
		return json.Number(nanNumber)
	case x.CanFloat():
		return json.Number(strings.Replace(pytext.Repr(x.Float()), "inf", infinityNumber, 1))
	case x.Kind() == reflect.Slice || x.Kind() == reflect.Array:
		items := make([]any, x.Len())
		for i := range items {
			items[i] = c.convert(x.Index(i).Interface(), depth+1)
		}
		return items
	case x.Kind() == reflect.Map && x.Type().Key().Kind() == reflect.String:
		members := make(object, x.Len())
		for key, item := range x.Seq2() {
			members[key.String()] = c.convert(item.Interface(), depth+1)
		}
		return members
	}
	return parseJSON(formatJSON(v))
}

package delimited

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// A Converter gives the value of a cell, or says why it has none.
type Converter = func(cell string) (any, error)

// allColumns is the key for every column, as a script's None is spelled.
const allColumns = "None"

func failKeyword(c *core.Call, format string, args ...any) { c.Fail(fault.Value, format, args...) }

// Count returns a keyword that may not be negative.
func Count(c *core.Call, key string, fallback int) int {
	n := c.Int(key, fallback)
	if n < 0 {
		failKeyword(c, "%s must not be negative, but is %d", key, n)
	}
	return n
}

// items returns the items of a slice or of an array with axes.
func items(v any) (list []any, ok bool) {
	if a, ok := v.(core.Lister); ok {
		v = a.ToList()
	}
	r := reflect.ValueOf(v)
	if r.Kind() != reflect.Slice {
		return nil, false
	}
	for i := range r.Len() {
		list = append(list, r.Index(i).Interface())
	}
	return list, true
}

// An entry is an item of a map by column.
type entry struct {
	key    string
	isText bool // so that the name "1" is not taken for the position 1
	value  any
}

// entries returns the items of a map, in the order of their keys.
func entries(v any) (all []entry, isMap bool) {
	r := reflect.ValueOf(v)
	if r.Kind() != reflect.Map {
		return nil, false
	}
	for key, value := range r.Seq2() {
		_, isText := asText(key.Interface())
		all = append(all, entry{fmt.Sprint(key.Interface()), isText, value.Interface()})
	}
	slices.SortFunc(all, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.key, b.key), arith.OneIf(a.isText)-arith.OneIf(b.isText))
	})
	return all, true
}

func asText(v any) (string, bool) {
	if a, ok := v.(core.Lister); ok {
		v = a.ToList()
	}
	r := reflect.ValueOf(v)
	return r.String(), r.Kind() == reflect.String
}

// texts returns a keyword that is one text or several. None is none.
func texts(c *core.Call, key string, fallback ...string) []string {
	if !c.Has(key) && !c.IsNone(key) {
		return fallback
	}
	list, several := items(c.Any(key))
	if !several && c.Has(key) {
		list = []any{c.Any(key)}
	}
	all := make([]string, len(list))
	for i, item := range list {
		var ok bool
		if all[i], ok = asText(item); !ok {
			c.Fail(fault.Type, "%s must be text, not %v", key, item)
		}
	}
	return all
}

func text(c *core.Call, key, fallback string) string {
	if !c.Has(key) {
		return fallback
	}
	s, ok := asText(c.Any(key))
	if !ok {
		c.Fail(fault.Type, "%s must be text, not %v", key, c.Any(key))
	}
	return s
}

func asConverter(c *core.Call, v any) Converter {
	convert, ok := v.(Converter)
	if !ok || convert == nil {
		c.Fail(fault.Type, "converters must be a function of a cell, or a mapping from columns to such functions")
	}
	return convert
}

// located runs f, and gives any failure of a value the place at.
func located(at Error, f func()) {
	err := np.Try(f)
	if e, ok := errors.AsType[*fault.Error](err); ok {
		failAs(fault.KindOf(e), at, "%w", err)
	}
}

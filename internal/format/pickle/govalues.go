package pickle

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// GoValues is the npy.Pickler for arrays of Go's values.
type GoValues struct{}

// maxDepth bounds the nesting of values, which may hold themselves.
const maxDepth = 1000

// Load implements npy.Pickler.
func (GoValues) Load(env *core.Env, r io.Reader) *core.Array {
	b := &goBuilder{env: env, done: map[any]any{}}
	return (*core.Array)(as[*np.Array](b.finish(Load(env, r, b, Options{Encoding: "latin1"}), 0), "an array"))
}

// A container is a list, a set or a dict while the pickle may yet add to it.
type container struct {
	isDict bool
	items  []any
}

// All implements Mapping.
func (c *container) All() iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		for i := 0; c.isDict && i+1 < len(c.items) && yield(c.items[i], c.items[i+1]); i += 2 {
		}
	}
}

type className string

// A goBuilder makes Go's values, and knows only Python's classes of plain data.
type goBuilder struct {
	env  *core.Env
	done map[any]any // what finish made of each shared value, or nil while it is at work on that
}

func (*goBuilder) Int(n *big.Int) any        { return n }
func (*goBuilder) ByteArray(data []byte) any { return core.Bytes(data) }
func (*goBuilder) Bytes(x any) []byte        { return []byte(as[core.Bytes](x, "bytes")) }
func (*goBuilder) Scalar(a *np.Array) any    { return scalar{a} }

type scalar struct{ *np.Array }

func (*goBuilder) Items(x any) []any { return as[*container](x, "a list").items }

func (*goBuilder) Container(kind Kind, items []any) any { return &container{kind == Dict, items} }

func (b *goBuilder) Add(kind Kind, to any, items []any) {
	c := as[*container](to, "a container")
	if c.isDict != (kind == Dict) {
		malformed("the pickle adds items to the wrong kind of container")
	}
	b.env.Reserve(32 * len(items))
	c.items = append(c.items, items...)
}

var dataClasses = []className{
	"numpy.ndarray", "builtins.complex", "builtins.set", "builtins.frozenset", "builtins.bytes", "builtins.bytearray",
	"collections.OrderedDict", "datetime.date", "datetime.datetime", "datetime.timedelta", "fractions.Fraction",
}

func (*goBuilder) Global(module, name string) any {
	if module == "__builtin__" {
		module = "builtins"
	}
	class := className(module + "." + name)
	if !slices.Contains(dataClasses, class) {
		malformed("refused %s: only data is loaded", class)
	}
	return class
}

func (b *goBuilder) Call(f any, args core.Tuple) any {
	given := len(args)
	args = append(slices.Clip(args), 0, 0, 0)
	switch as[className](f, "a class") {
	case "builtins.complex":
		return complex(as[float64](args[0], "a float"), as[float64](args[1], "a float"))
	case "builtins.set", "builtins.frozenset":
		if given > 0 {
			return as[*container](args[0], "a list")
		}
		return &container{}
	case "builtins.bytes", "builtins.bytearray":
		if given == 0 {
			return core.Bytes("")
		}
		return core.Bytes(latinBytes(args[0]))
	case "collections.OrderedDict":
		c := &container{isDict: true}
		for i := 0; given > 0 && i < len(b.Items(args[0])); i++ { // as Python 2 writes it
			b.Add(Dict, c, append(slices.Clip(b.Items(b.Items(args[0])[i])), nil, nil)[:2])
		}
		return c
	case "datetime.date", "datetime.datetime":
		s := append([]byte(latinBytes(args[0])), make([]byte, 10)...)
		micros := int(s[7])<<16 | int(s[8])<<8 | int(s[9])
		return time.Date(int(binary.BigEndian.Uint16(s)), time.Month(s[2]&0x7f), int(s[3]), int(s[4]), int(s[5]), int(s[6]), 1000*micros, time.UTC)
	case "datetime.timedelta":
		days, seconds, micros := as[int](args[0], "days"), as[int](args[1], "seconds"), as[int](args[2], "microseconds")
		if math.Abs(float64(days)*86400+float64(seconds)+float64(micros)/1e6) >= math.MaxInt64/1e9 {
			fault.Raise(fault.Overflow, "a timedelta of %d days does not fit a time.Duration", days)
		}
		return time.Duration(days*86400+seconds)*time.Second + time.Duration(micros)*time.Microsecond
	case "fractions.Fraction":
		return fraction(args[0], args[1])
	}
	panic(fault.New(fault.Format, "refused to call %s: only data is loaded", f))
}

// fraction takes two integers, or the text that older Pythons write.
func fraction(a, b any) *big.Rat {
	integer := func(x any) *big.Int {
		if n, ok := x.(int); ok {
			return big.NewInt(int64(n))
		}
		return as[*big.Int](x, "an integer")
	}
	if text, ok := a.(string); ok {
		top, bottom, _ := strings.Cut(text+"/1", "/")
		bottom, _, _ = strings.Cut(bottom, "/")
		m := machine{build: &goBuilder{}}
		a, b = m.spelled('L', top), m.spelled('L', bottom)
	}
	if integer(b).Sign() == 0 {
		malformed("the pickle has a fraction whose denominator is zero")
	}
	return new(big.Rat).SetFrac(integer(a), integer(b))
}

func (*goBuilder) New(class any, _ core.Tuple, _ any) any {
	panic(fault.New(fault.Format, "refused to make an instance of %v: only data is loaded", class))
}

func (*goBuilder) SetState(any, any) {
	malformed("refused to set an object's state: only data is loaded")
}

// finish returns x with Go's slices and maps for its containers. What was shared stays shared.
func (b *goBuilder) finish(x any, depth int) any {
	key := x
	switch x := x.(type) {
	case className:
		return string(x)
	case scalar:
		return b.finish(x.ToList(), depth+1)
	case core.Tuple:
		if len(x) == 0 {
			return x
		}
		key = &x[0]
	case *container, *np.Array:
	default:
		return x
	}
	if done, seen := b.done[key]; done != nil {
		return done
	} else if seen || depth > maxDepth {
		malformed("the pickle has a value that holds itself, or is nested more than %d deep", maxDepth)
	}
	b.env.Poll()
	b.done[key] = nil
	each := func(items []any) []any {
		for i, item := range items {
			items[i] = b.finish(item, depth+1)
		}
		return items
	}
	switch v := x.(type) {
	case core.Tuple:
		each(v)
	case *np.Array:
		element.EachObject((*core.Array)(v), func(slot *any) { *slot = b.finish(*slot, depth+1) })
	case *container:
		if x = each(append([]any{}, v.items...)); v.isDict {
			x = mapOf(x.([]any))
		}
	}
	b.done[key] = x
	return x
}

// mapOf returns the map of keys and values in turn, with strings for its keys if it can.
func mapOf(items []any) any {
	byName, byValue := map[string]any{}, map[any]any{}
	for pair := range slices.Chunk(items, 2) {
		if pair[0] != nil && !reflect.ValueOf(pair[0]).Comparable() {
			malformed("the pickle has a dict with a %s for a key, which a Go map cannot have", fault.TypeName(pair[0]))
		}
		byValue[pair[0]] = pair[1]
		if name, ok := pair[0].(string); ok {
			byName[name] = pair[1]
		}
	}
	if len(byName) == len(byValue) {
		return byName
	}
	return byValue
}

// Dump implements npy.Pickler.
func (GoValues) Dump(env *core.Env, out io.Writer, a *core.Array) {
	w := NewWriter(env, out, 4)
	w.goValue((*np.Array)(a), 0)
	w.Close()
}

func (w *Writer) goValue(x any, depth int) {
	if depth > maxDepth {
		fault.Raise(fault.Recursion, "cannot pickle a value that holds itself, or is nested more than %d deep", maxDepth)
	}
	item := func(x any) { w.goValue(x, depth+1) }
	call := func(module, name string, args ...any) {
		w.Global(module, name)
		w.Value(core.Tuple(args))
		w.Reduce()
	}
	switch v := x.(type) {
	case nil, core.Bytes, dtype.DType, *big.Int:
		w.Value(x)
	case *np.Array:
		w.Array(v.Eval(), item)
	case *big.Rat:
		call("fractions", "Fraction", v.Num(), v.Denom())
	case time.Duration:
		micros := int(v.Microseconds())
		call("datetime", "timedelta", 0, micros/1e6, micros%1e6)
	case time.Time:
		if v = v.UTC(); v.Year() < 1 || v.Year() > 9999 {
			fault.Raise(fault.Overflow, "the year %d is out of Python's range", v.Year())
		}
		micros := v.Nanosecond() / 1000
		call("datetime", "datetime", core.Bytes([]byte{
			byte(v.Year() >> 8), byte(v.Year()), byte(v.Month()), byte(v.Day()), byte(v.Hour()), byte(v.Minute()), byte(v.Second()),
			byte(micros >> 16), byte(micros >> 8), byte(micros),
		}))
	case core.Tuple:
		w.Tuple(len(v), func() {
			for _, part := range v {
				item(part)
			}
		})
	default:
		if z := reflect.ValueOf(x); z.CanComplex() {
			call("builtins", "complex", real(z.Complex()), imag(z.Complex()))
		} else {
			w.reflected(z, item)
		}
	}
}

func (w *Writer) reflected(v reflect.Value, item func(x any)) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[float16.Float16]():
		w.Value(float64(v.Interface().(float16.Float16).Float32()))
	case v.CanInt():
		w.Value(int(v.Int()))
	case v.CanUint():
		w.Value(new(big.Int).SetUint64(v.Uint()))
	case v.CanFloat():
		w.Value(v.Float())
	case kind == reflect.Bool:
		w.Value(v.Bool())
	case kind == reflect.String:
		w.Value(strings.ToValidUTF8(v.String(), "\ufffd"))
	case kind == reflect.Slice || kind == reflect.Array:
		w.Container(List)
		w.Add(List, func() {
			for i := range v.Len() {
				item(v.Index(i).Interface())
			}
		})
	case kind == reflect.Map:
		var entries [][2]any // sorted, so that equal arrays give equal files
		for key, entry := range v.Seq2() {
			entries = append(entries, [2]any{key.Interface(), entry.Interface()})
		}
		slices.SortFunc(entries, func(a, b [2]any) int { return strings.Compare(fmt.Sprint(a[0]), fmt.Sprint(b[0])) })
		w.Container(Dict)
		w.Add(Dict, func() {
			for _, entry := range entries {
				item(entry[0])
				item(entry[1])
			}
		})
	default:
		fault.Raise(fault.Type, "cannot pickle a value of the Go type %v", v.Type())
	}
}

//go:build unix

package sweep

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

type function struct {
	name  string
	value any
}

var (
	optionType = reflect.TypeFor[np.Option]()
	errorType  = reflect.TypeFor[error]()

	// The settings change the whole process, Catch, Format and Versions are not for calling directly, and the
	// sweep makes its own contexts and scopes.
	unswept = []string{"np.SetProfileLabels", "np.SetThreads", "np.SetMemoryLimit", "np.SetPrintOptions", "np.Catch", "*np.Array.Format", "np.WithContext", "np.NewScope", "*zarr.Folder.Versions"}
)

// A catalogue sorts the values by the types of parameter that take them.
type catalogue struct {
	ordinary, extreme []typed
	slots             map[reflect.Type]slot
	options           []function
}

type typed struct {
	arg
	t reflect.Type
}

func withTypes(args []arg) (all []typed) {
	for _, a := range args {
		all = append(all, typed{a, reflect.TypeOf(a.build())})
	}
	return all
}

func TestGoFunctions(t *testing.T) {
	if *resume == "" {
		t.Chdir(t.TempDir()) // one value is a file
	}
	c := &catalogue{ordinary: withTypes(ordinaryGoValues()), extreme: withTypes(extremeGoValues()), slots: map[reflect.Type]slot{}}
	all, seen := slices.Clone(functions), map[reflect.Type]bool{}
	for _, v := range slices.Concat(c.ordinary, c.extreme) {
		named := v.t
		if named != nil && named.Kind() == reflect.Pointer {
			named = named.Elem()
		}
		if named == nil || seen[named] || !strings.HasPrefix(named.PkgPath(), "github.com/numjit/") {
			continue
		}
		seen[named] = true
		for m := range v.t.Methods() {
			all = append(all, function{v.t.String() + "." + m.Name, m.Func.Interface()})
		}
	}
	var targets []target
	for _, f := range all {
		switch ft := reflect.TypeOf(f.value); {
		case slices.Contains(unswept, f.name):
		case ft.NumOut() == 1 && ft.Out(0) == optionType:
			c.options = append(c.options, f)
		default:
			targets = append(targets, c.target(f))
		}
	}
	sweep(t, targets)
}

func (c *catalogue) target(f function) target {
	fn, calls := reflect.ValueOf(f.value), 0
	return target{
		name:  f.name,
		slots: func() []slot { return c.parameters(f) },
		spell: func(args []arg) string { return spellCall(f.name, args) },
		call: func(w *worker, args []arg) error {
			if calls++; calls%2 == 0 {
				return callInScope(w, fn, args)
			}
			return callGo(w, fn, args)
		},
	}
}

func spellCall(name string, args []arg) string {
	var texts []string
	for _, a := range args {
		if a.text != "" {
			texts = append(texts, a.text)
		}
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}

func (c *catalogue) parameters(f function) (slots []slot) {
	t := reflect.TypeOf(f.value)
	for i := range t.NumIn() {
		switch in := t.In(i); {
		case i == 0 && f.name[0] == '*' && in != reflect.TypeFor[*np.Array]():
			slots = append(slots, notNil(c.slot(in)))
		case !t.IsVariadic() || i < t.NumIn()-1:
			slots = append(slots, c.slot(in))
		case in.Elem() == optionType:
			slots = append(slots, c.optionSlots(f)...)
		default:
			each := slot{true, c.slot(in.Elem()).draw}
			slots = append(slots, each, each, each)
		}
	}
	return slots
}

// notNil is the slot of a receiver. As everywhere in Go, a method needs one.
func notNil(s slot) slot {
	return slot{draw: func(d *dice, extreme bool) arg {
		for {
			if a := s.draw(d, extreme); a.text != "zero" && !strings.HasSuffix(a.text, "(nil)") {
				return a
			}
		}
	}}
}

// optionSlots returns a slot for each option that f does not refuse.
func (c *catalogue) optionSlots(f function) (slots []slot) {
	fn := reflect.ValueOf(f.value)
	for _, o := range c.options {
		maker := reflect.ValueOf(o.value)
		err := attempt(func() error {
			return lastError(fn.Call(append(c.plainArguments(fn), maker.Call(zeroArguments(maker))...)))
		})
		if errors.Is(err, np.ErrOption) || strings.HasPrefix(o.name, "npio.") && !strings.HasPrefix(f.name, "npio.") {
			continue
		}
		parameters := sync.OnceValue(func() []slot { return c.parameters(o) })
		slots = append(slots, slot{true, func(d *dice, extreme bool) arg {
			var args []arg
			for i, s := range parameters() {
				if !s.optional || i == 0 || d.IntN(3) == 0 {
					args = append(args, s.draw(d, extreme))
				}
			}
			return arg{spellCall(o.name, args), func() any { return maker.Call(arguments(maker, args))[0].Interface() }}
		}})
	}
	return slots
}

// attempt returns f's error, or the one that it panics with.
func attempt(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err, _ = p.(error)
		}
	}()
	return f()
}

// plainArguments get a call as far as its options.
func (c *catalogue) plainArguments(fn reflect.Value) []reflect.Value {
	in := zeroArguments(fn)
	for i, v := range in {
		if at := slices.IndexFunc(c.ordinary, func(o typed) bool { return o.t == v.Type() }); at >= 0 {
			in[i] = reflect.ValueOf(c.ordinary[at].build())
		}
	}
	return in
}

func zeroArguments(fn reflect.Value) (in []reflect.Value) {
	for t := range fn.Type().Ins() {
		in = append(in, reflect.Zero(t))
	}
	if fn.Type().IsVariadic() {
		in = in[:len(in)-1]
	}
	return in
}

// slot draws the values that a parameter of type t takes, and makes up slices and maps.
func (c *catalogue) slot(t reflect.Type) slot {
	if s, ok := c.slots[t]; ok {
		return s
	}
	suiting := func(values []typed) (args []arg) {
		for _, v := range values {
			if v.t != nil && v.t.AssignableTo(t) {
				args = append(args, v.arg)
			}
		}
		return args
	}
	ordinary, extremes := suiting(c.ordinary), append(suiting(c.extreme), arg{"zero", func() any { return nil }})
	c.slots[t] = slot{draw: func(d *dice, extreme bool) arg {
		switch {
		case (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && d.IntN(3) > 0:
			return c.container(t, d, extreme)
		case extreme || len(ordinary) == 0:
			return pick(d, extremes)
		case t.Kind() == reflect.String && len(d.words) > 0 && d.IntN(2) == 0:
			return constants(pick(d, d.words))[0]
		}
		a := pick(d, ordinary)
		for tries := 0; t.Kind() == reflect.Interface && tries < 6 && !isOperand(a.build()); tries++ {
			a = pick(d, ordinary)
		}
		return a
	}}
	return c.slots[t]
}

func isOperand(x any) bool {
	switch x.(type) {
	case int, *np.Array:
		return true
	}
	return false
}

func (c *catalogue) container(t reflect.Type, d *dice, extreme bool) arg {
	items := make([]arg, 1+d.IntN(3))
	for i := range items {
		items[i] = c.slot(t.Elem()).draw(d, extreme && d.IntN(len(items)) == 0)
	}
	return arg{spellCall(t.String(), items), func() any {
		if t.Kind() == reflect.Map {
			m := reflect.MakeMap(t)
			m.SetMapIndex(reflect.ValueOf(int32('a')).Convert(t.Key()), built(items[0], t.Elem()))
			return m.Interface()
		}
		s := reflect.Zero(t)
		for _, item := range items {
			s = reflect.Append(s, built(item, t.Elem()))
		}
		return s.Interface()
	}}
}

// current is the environment of the call being made. Arrays carry it, so that it also
// cancels the functions that take no options.
var current *core.Env

func own(a *np.Array) *np.Array { return (*np.Array)((*core.Array)(a).In(current)) }

func built(a arg, t reflect.Type) reflect.Value {
	v := a.build()
	if array, ok := v.(*np.Array); ok && array != nil && !(*core.Array)(array).DType().IsZero() && !array.IsLazy() {
		v = own(array)
	} else if m, ok := v.(*ma.Array); ok && m != nil && *m != (ma.Array{}) && !m.IsLazy() {
		v = m.Rearrange(func(part any) *np.Array { return own(part.(*np.Array)) })
	} else if t == reflect.TypeFor[context.Context]() && current != nil {
		v = current.Context
	}
	if v == nil {
		return reflect.Zero(t)
	}
	return reflect.ValueOf(v)
}

func arguments(fn reflect.Value, args []arg) (in []reflect.Value) {
	t := fn.Type()
	for i, a := range args {
		if last := t.NumIn() - 1; a.build != nil && t.IsVariadic() && i >= last {
			in = append(in, built(a, t.In(last).Elem()))
		} else if a.build != nil {
			in = append(in, built(a, t.In(i)))
		}
	}
	return in
}

func lastError(results []reflect.Value) error {
	if n := len(results); n > 0 && results[n-1].Type() == errorType && !results[n-1].IsNil() {
		return results[n-1].Interface().(error)
	}
	return nil
}

func callGo(w *worker, fn reflect.Value, args []arg) error {
	current = core.StartRun(w.ctx, memoryLimit)
	_, _, err := invoke(fn, args)
	return err
}

// invoke builds the arguments, calls fn in the current environment, and uses its results.
func invoke(fn reflect.Value, args []arg) (in, results []reflect.Value, err error) {
	if err := np.Try(func() { in = arguments(fn, args) }); err != nil {
		return nil, nil, err
	}
	all := in
	if t := fn.Type(); t.IsVariadic() && t.In(t.NumIn()-1).Elem() == optionType {
		all = append(slices.Clip(in), reflect.ValueOf(np.Option(core.WithEnv(current))))
	}
	if results, err = call(fn, all); err != nil {
		return nil, nil, err
	}
	return in, results, np.Try(func() {
		for _, result := range results {
			use(result)
		}
	})
}

func call(fn reflect.Value, in []reflect.Value) (results []reflect.Value, err error) {
	if t := fn.Type(); t.NumOut() > 0 && t.Out(t.NumOut()-1) == errorType {
		results = fn.Call(in) // a function that returns an error never panics
	} else if err := np.Try(func() { results = fn.Call(in) }); err != nil {
		return nil, err
	}
	return results, lastError(results)
}

// use touches a result, since a broken one may fail only later.
func use(result reflect.Value) {
	switch v := result.Interface().(type) {
	case *np.Array:
		if v != nil {
			checkArray(v)
			if v.Size() < 1000 {
				_ = v.Copy().String()
			}
		}
	case fmt.Stringer:
		_ = v.String()
	}
	if result.Kind() == reflect.Func && result.Type().CanSeq() {
		for range result.Seq() {
			break
		}
	}
}

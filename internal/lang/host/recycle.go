package host

import (
	"reflect"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// A script's dead arrays go back to its core.Pool. They are found by a scan of all that
// the script can reach, at the start of an operation, when no Go code holds a value of its
// own. Wherever the scan cannot see, as in a Go closure or a built-in function that has
// called back into the script, it gives up, and the collector does the work as usual.

const (
	bytesPerVisit = 4096 // a scan waits until so much has been allocated for each value of the last
	maxVisits     = 4096 // a scan gives up past so many values

	numbersPerVisit = 32 // of a list, such as a history of losses, which are quick to pass over
)

// safePoint is run for the start of an operation, where c holds all of its operands.
func safePoint(c *jitcode.Call) *value.Run {
	s := StateOf(c.M)
	if pool := s.Env.Pool; pool.Issued() > s.scanAfter {
		pool.Sweep(func(live func(uintptr)) bool {
			w := walk{live: live}
			w.roots(s, c)
			if !pool.Scrub {
				s.scanAfter = w.visits * bytesPerVisit
			}
			return !w.blind
		})
	}
	return &s.Run
}

// A walk reports the addresses that values refer to. It keeps no list of what it has
// seen: a cycle only runs it into maxVisits.
type walk struct {
	live   func(address uintptr)
	visits int
	blind  bool
}

func (w *walk) roots(s *State, c *jitcode.Call) {
	if s.Opaque || !c.M.Roots(w.visit) {
		w.blind = true
	}
	w.all(c.R)
	w.all(s.Locals())
	for _, v := range s.Globals.All() {
		w.visit(v)
	}
}

func (w *walk) all(values []any) {
	for i := 0; i < len(values) && !w.blind; i++ {
		switch values[i].(type) {
		case int, float64, value.Scalar, string, bool, nil:
			if i%numbersPerVisit == 0 {
				w.step()
			}
		default:
			w.visit(values[i])
		}
	}
}

func (w *walk) entries(d *value.Dict) {
	if d == nil {
		return
	}
	for key, v := range d.All() {
		w.visit(key)
		w.visit(v)
		if w.blind {
			return
		}
	}
}

func (w *walk) step() bool {
	w.visits++
	w.blind = w.blind || w.visits > maxVisits
	return !w.blind
}

func (w *walk) visit(x any) {
	if !w.step() {
		return
	}
	switch x := x.(type) {
	case nil, int, float64, bool, string, value.Scalar, value.Range, dtype.DType, *ops.Ufunc:
	case *value.Builtin:
		if x != nil && x.Data != nil {
			w.visit(x.Data)
		}
	case *value.Type:
		w.blind = x != nil && x.Class != nil
	case *value.Module:
		w.blind = x != nil && x.Globals != nil
	case *value.Site, *value.Descriptor, *Prototype, *jitcode.Code, *core.Env, *core.PrintOptions: // no script value is put in these
	case *np.Array:
		w.visit((*core.Array)(x))
	case *core.Array:
		w.blind = x != nil && !kernel.Inputs(x, func(a *core.Array) bool {
			w.live(uintptr(a.Data()))
			if base := a.Base(); base != nil {
				w.live(uintptr(base.Data()))
			}
			return w.step()
		})
	case *value.Virtual:
		w.visit(x.Peek())
	case value.Tuple:
		w.all(x)
	case *value.List:
		w.all(x.Items)
	case *value.Dict:
		w.entries(x)
	case *Generator, *value.Instance, *value.Namespace:
		w.blind = true
	case *jitcode.Cell:
		_, content := x.Peek()
		w.visit(content)
	case *Function:
		w.all(x.Defaults)
		w.entries(x.attrs)
		w.blind = w.blind || x.labels != nil
		for _, cell := range x.Cells {
			w.visit(cell)
		}
	case interface{ Held() []any }: // spares the reflection
		w.all(x.Held())
	default:
		w.parts(reflect.ValueOf(x))
	}
}

// parts looks inside a value of any other type, so that a new type is safe by default.
func (w *walk) parts(v reflect.Value) {
	switch v.Kind() {
	case reflect.Func, reflect.Chan:
		w.blind = w.blind || !v.IsNil()
	case reflect.UnsafePointer:
		w.live(v.Pointer())
	case reflect.Pointer:
		w.live(v.Pointer())
		if !v.IsNil() {
			w.part(v.Elem())
		}
	case reflect.Struct:
		v = addressable(v)
		for i := range v.NumField() {
			w.part(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		w.elements(v)
	case reflect.Map:
		for entry := v.MapRange(); !w.blind && entry.Next(); {
			w.visit(entry.Key().Interface())
			w.visit(entry.Value().Interface())
		}
	}
}

func (w *walk) elements(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		w.live(v.Pointer())
	}
	if v.Type().Elem().Kind() <= reflect.Complex128 {
		return
	}
	v = addressable(v)
	for i := 0; i < v.Len() && !w.blind; i++ {
		w.part(v.Index(i))
	}
}

// part visits an addressable value, even one in an unexported field.
func (w *walk) part(v reflect.Value) {
	const large = 64 // bytes, which are not worth copying into an interface
	if v.Type().Size() > large {
		w.parts(v)
	} else if v.Kind() > reflect.Complex128 {
		w.visit(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface())
	}
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

package pycollections

import (
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Operator returns the members of operator.
func Operator() value.Members {
	m := value.Members{}
	one := func(name string, f func(r *value.Run, x any) any) {
		m[name] = value.Def(name+"(a, /)", func(r *value.Run, a []any) any { return f(r, a[0]) })
	}
	two := func(name string, f func(r *value.Run, x, y any) any) {
		m[name] = value.Def(name+"(a, b, /)", func(r *value.Run, a []any) any { return f(r, a[0], a[1]) })
	}
	for op := range value.NumOps {
		switch word := op.Word(); {
		case op >= value.Neg:
			one(word, func(r *value.Run, x any) any { return value.Unary(r, op, x) })
		case op < value.DivMod:
			two("i"+word, func(r *value.Run, x, y any) any {
				r.Flush()
				return value.InPlace(r, op, x, y)
			})
			fallthrough
		case op != value.DivMod:
			if op == value.And || op == value.Or {
				word += "_"
			}
			two(word, func(r *value.Run, x, y any) any { return value.Binary(r, op, x, y) })
		}
	}
	m["inv"], m["concat"], m["iconcat"] = m["invert"], m["add"], m["iadd"]
	one("truth", func(r *value.Run, x any) any { return value.Truth(r, x) })
	one("not_", func(r *value.Run, x any) any { return !value.Truth(r, x) })
	one("index", func(_ *value.Run, x any) any { return value.Integer(x) })
	two("is_", func(_ *value.Run, x, y any) any { return value.Is(x, y) })
	two("is_not", func(_ *value.Run, x, y any) any { return !value.Is(x, y) })
	two("contains", func(r *value.Run, x, y any) any { return value.Contains(r, x, y) })
	two("getitem", value.GetItem)
	two("delitem", func(r *value.Run, x, y any) any { value.DelItem(r, x, y); return nil })
	two("countOf", func(r *value.Run, x, y any) any { return bind.Send(r, value.Tuple(value.Collect(r, x)), "count", y) })
	two("indexOf", func(r *value.Run, x, y any) any { return bind.Send(r, value.Tuple(value.Collect(r, x)), "index", y) })
	m["setitem"] = value.Def("setitem(a, b, c, /)", func(r *value.Run, a []any) any {
		r.Flush()
		value.SetItem(r, a[0], a[1], a[2])
		return nil
	})
	for name, function := range maps.Clone(m) {
		m["__"+strings.TrimSuffix(name, "_")+"__"] = function
	}
	m["call"] = &value.Builtin{Name: "call", Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		r.Enter()
		defer r.Leave()
		return value.Call(r, callable(append(slices.Clip(args), nil)[0]), args[1:], kw)
	}}
	m["itemgetter"], m["attrgetter"], m["methodcaller"] = itemGetter, attrGetter, methodCaller
	return m
}

var (
	itemGetter   = &value.Type{Name: "itemgetter", Module: "operator"}
	attrGetter   = &value.Type{Name: "attrgetter", Module: "operator"}
	methodCaller = &value.Type{Name: "methodcaller", Module: "operator"}
)

// A getter is an itemgetter, an attrgetter or a methodcaller, with the arguments that made it.
type getter struct {
	class    *value.Type
	args     []any
	keywords []value.Keyword
}

// Type implements value.Object.
func (g *getter) Type() *value.Type { return g.class }

func (g *getter) get(r *value.Run, x, key any) any {
	if g.class == itemGetter {
		return value.GetItem(r, x, key)
	}
	for name := range strings.SplitSeq(value.String(r, key), ".") {
		x = value.GetAttr(r, x, name)
	}
	return x
}

func callGetter(r *value.Run, x any, args []any, kw []value.Keyword) any {
	g := x.(*getter)
	switch {
	case len(args) != 1 || len(kw) > 0:
		value.Raise(value.TypeError, "%s expected 1 argument, got %d", g.class.Name, len(args)+len(kw))
	case g.class == methodCaller:
		r.Enter()
		defer r.Leave()
		return value.Call(r, g.get(r, args[0], g.args[0]), slices.Clone(g.args[1:]), g.keywords)
	case len(g.args) == 1:
		return g.get(r, args[0], g.args[0])
	}
	subject, all := args[0], make(value.Tuple, len(g.args))
	for i, key := range g.args {
		all[i] = g.get(r, subject, key)
	}
	return all
}

func init() {
	for _, t := range []*value.Type{itemGetter, attrGetter, methodCaller} {
		t.Call = callGetter
		t.Repr = func(r *value.Run, x any) string { return describeCall(r, t, x.(*getter).args, x.(*getter).keywords) }
		t.New = func(_ *value.Run, args []any, kw []value.Keyword) any {
			if len(args) == 0 {
				value.Raise(value.TypeError, "%s expected 1 argument, got 0", t.Name)
			} else if t != methodCaller {
				value.NoKeywords(t.Name, kw)
			}
			return &getter{t, slices.Clone(args), slices.Clone(kw)}
		}
	}
}

// Collections returns the members of collections that are written in Go.
func Collections() value.Members {
	return bind.With(value.Members{"deque": Deque},
		value.Def("_count(counter, iterable, step)", func(r *value.Run, a []any) any {
			counts, step := bind.Self[*value.Dict](value.Unwrap(a[0])), a[2]
			source := value.Iter(r, a[1])
			if driver := r.DriveEach(value.CountDriver, source, source, func(key any) { counts.Count(r, key, step) }); driver != nil {
				r.CallDriver(driver, counts, source, step)
			}
			return nil
		}),
		value.Def("_move_to_end(self, key, last)", func(r *value.Run, a []any) any {
			if !bind.Self[*value.Dict](value.Unwrap(a[0])).MoveToEnd(r, a[1], value.Truth(r, a[2])) {
				value.RaiseKey(a[1])
			}
			return nil
		}),
		value.Def("_pop_first(self)", func(r *value.Run, a []any) any {
			d := bind.Self[*value.Dict](value.Unwrap(a[0]))
			if d.Len() == 0 {
				value.RaiseKey("dictionary is empty")
			}
			key, v := d.PopFirst()
			return value.NewTuple(r, key, v)
		}),
	)
}

package pycollections

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var (
	partialType = &value.Type{Name: "partial", Module: "functools"}
	cacheType   = &value.Type{Name: "_lru_cache_wrapper", Module: "functools"}
)

// Functools returns the members of functools that are written in Go.
func Functools() value.Members {
	return bind.With(value.Members{partialType.Name: partialType, cacheType.Name: cacheType},
		value.Def("reduce(function, iterable, initial=None, /)", func(r *value.Run, a []any) any {
			function, total := a[0], a[2]
			var pair [2]any
			for item := range value.Each(r, a[1]) {
				if pair = [2]any{total, item}; value.IsAbsent(total) {
					total = item
				} else {
					total = value.Call(r, function, pair[:], nil)
				}
			}
			if value.IsAbsent(total) {
				value.Raise(value.TypeError, "reduce() of empty iterable with no initial value")
			}
			return total
		}))
}

// A wrapper is a function around another, and takes any attribute.
type wrapper struct {
	function any
	attrs    value.Dict
}

func (w *wrapper) attributes() *value.Dict { return &w.attrs }

func (w *wrapper) call(r *value.Run, args []any, kw []value.Keyword) any {
	if _, scripted := w.function.(value.Callable); !scripted { // wrappers may nest without end
		r.Enter()
		defer r.Leave()
	}
	return value.Call(r, w.function, args, kw)
}

func defineWrapper(t *value.Type, members func() value.Members) {
	attrs := func(x any) *value.Dict { return bind.Self[interface{ attributes() *value.Dict }](x).attributes() }
	t.Attr = func(r *value.Run, x any, name string) (any, bool) { return attrs(x).Get(r, name) }
	t.SetAttr = func(r *value.Run, x any, name string, v any) bool {
		attrs(x).Set(r, name, v)
		return true
	}
	t.Extend(func() value.Members {
		m := members()
		m["__dict__"] = bind.Getter(attrs)
		m["__doc__"] = &value.Property{
			Get: func(r *value.Run, x any) any { doc, _ := t.Attr(r, x, "__doc__"); return doc },
			Set: func(r *value.Run, x, doc any) { t.SetAttr(r, x, "__doc__", doc) },
		}
		return m
	})
}

func callable(x any) any {
	if !value.IsCallable(x) {
		value.Raise(value.TypeError, "the first argument must be callable")
	}
	return x
}

type partial struct {
	wrapper
	args     value.Tuple
	keywords []value.Keyword
}

// Type implements value.Object.
func (*partial) Type() *value.Type { return partialType }

// overridden returns the first keywords, with the later ones in place of those of the same name.
func overridden(first, later []value.Keyword) []value.Keyword {
	if len(later) == 0 {
		return first
	}
	all := slices.Clone(first)
	for _, k := range later {
		if i := slices.IndexFunc(first, func(old value.Keyword) bool { return old.Name == k.Name }); i >= 0 {
			all[i] = k
		} else {
			all = append(all, k)
		}
	}
	return all
}

func definePartial() {
	partialType.New = func(_ *value.Run, args []any, kw []value.Keyword) any {
		p := &partial{wrapper: wrapper{function: callable(append(slices.Clip(args), nil)[0])}}
		if inner, ok := p.function.(*partial); ok && inner.attrs.Len() == 0 {
			p.function, p.args, p.keywords = inner.function, inner.args, inner.keywords
		}
		p.args, p.keywords = slices.Concat(p.args, args[1:]), overridden(p.keywords, kw)
		return p
	}
	partialType.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any {
		p, space := x.(*partial), r.Borrow()
		result := p.call(r, append(append(space[:0], p.args...), args...), overridden(p.keywords, kw))
		r.Return(space)
		return result
	}
	partialType.Repr = func(r *value.Run, x any) string {
		p := x.(*partial)
		return describeCall(r, partialType, append([]any{p.function}, p.args...), p.keywords)
	}
	defineWrapper(partialType, func() value.Members {
		return value.Members{
			"func":     bind.Getter(func(p *partial) any { return p.function }),
			"args":     bind.Getter(func(p *partial) value.Tuple { return p.args }),
			"keywords": &value.Property{Get: func(r *value.Run, x any) any { return value.KeywordDict(r, x.(*partial).keywords) }},
		}
	})
}

func describeCall(r *value.Run, t *value.Type, args []any, kw []value.Keyword) string {
	r.Enter()
	defer r.Leave()
	var parts []string
	for _, arg := range args {
		parts = append(parts, value.Repr(r, arg))
	}
	for _, k := range kw {
		parts = append(parts, k.Name+"="+value.Repr(r, k.Value))
	}
	return t.FullName() + "(" + strings.Join(parts, ", ") + ")"
}

// A cache keeps results by their arguments. If it has a limit, they are in a ring by their last use.
type cache struct {
	wrapper
	results      value.Dict
	ring         use
	limit        any // an int, or nil
	typed        bool
	hits, misses int
}

type use struct {
	key, result  any
	older, newer *use
}

// Type implements value.Object.
func (*cache) Type() *value.Type { return cacheType }

func (u *use) unlink() { u.older.newer, u.newer.older = u.newer, u.older }

func (c *cache) link(u *use) {
	u.older, u.newer = c.ring.older, &c.ring
	u.older.newer, c.ring.older = u, u
}

func (c *cache) clear() {
	c.results.Clear()
	c.ring.older, c.ring.newer, c.hits, c.misses = &c.ring, &c.ring, 0, 0
}

func (c *cache) key(args []any, kw []value.Keyword) any {
	if len(args) == 1 && len(kw) == 0 && !c.typed {
		switch args[0].(type) {
		case int, string:
			return args[0]
		}
	}
	key := append(value.Tuple{}, args...)
	for _, k := range kw {
		key = append(key, cacheType, k.Name, k.Value) // no argument is taken for a keyword
	}
	for i, n := 0, len(key); c.typed && i < n; i++ {
		key = append(key, value.TypeOf(key[i]))
	}
	return key
}

func (c *cache) fetch(r *value.Run, args []any, kw []value.Keyword) any {
	key := c.key(args, kw)
	if found, ok := c.results.Get(r, key); ok {
		if c.hits++; c.limit == nil {
			return found
		}
		u := found.(*use)
		u.unlink()
		c.link(u)
		return u.result
	}
	c.misses++
	result := c.call(r, args, kw)
	if c.limit == nil {
		c.results.Set(r, key, result)
	} else if _, meanwhile := c.results.Get(r, key); !meanwhile {
		u := &use{key: key, result: result}
		c.results.Set(r, key, u)
		if c.link(u); c.results.Len() > c.limit.(int) {
			oldest := c.ring.newer
			oldest.unlink()
			c.results.Delete(r, oldest.key)
		}
	}
	return result
}

func defineCache() {
	cacheType.New = bind.New("_lru_cache_wrapper(function, maxsize, typed)", func(r *value.Run, a []any) any {
		c := &cache{wrapper: wrapper{function: callable(a[0])}, typed: value.Truth(r, a[2])}
		if c.clear(); a[1] != nil {
			c.limit = max(value.Int(a[1]), 0)
		}
		return c
	})
	cacheType.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any { return x.(*cache).fetch(r, args, kw) }
	defineWrapper(cacheType, func() value.Members {
		return value.Functions(
			bind.Procedure("cache_clear()", func(_ *value.Run, c *cache, _ []any) { c.clear() }),
			bind.Method("cache_info()", func(_ *value.Run, c *cache, _ []any) any {
				fields := []string{"hits", "misses", "maxsize", "currsize"}
				return &value.NamedTuple{Name: "CacheInfo", Fields: fields, Items: value.Tuple{c.hits, c.misses, c.limit, c.results.Len()}}
			}),
			bind.Method("cache_parameters()", func(r *value.Run, c *cache, _ []any) any {
				return value.KeywordDict(r, []value.Keyword{{Name: "maxsize", Value: c.limit}, {Name: "typed", Value: c.typed}})
			}),
			bind.Method("__get__(instance, owner=None, /)", func(_ *value.Run, c *cache, a []any) any {
				if a[0] == nil {
					return c
				}
				return &value.BoundMethod{Self: a[0], Func: c}
			}),
		)
	})
}

func init() {
	definePartial()
	defineCache()
}

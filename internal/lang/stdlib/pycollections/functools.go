package pycollections

import (
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var cacheType = &value.Type{Name: "_lru_cache_wrapper", Module: "functools"}

// Functools returns the members of functools that are written in Go.
func Functools() value.Members {
	return bind.With(value.Members{cacheType.Name: cacheType},
		value.Def("reduce(function, iterable, initial=None, /)", func(r *value.Run, a []any) any {
			function, source, total := a[0], value.Iter(r, a[1]), a[2]
			if value.IsAbsent(total) {
				var ok bool
				if total, ok = source.Next(r); !ok {
					value.Raise(value.TypeError, "reduce() of empty iterable with no initial value")
				}
			}
			var pair [2]any
			if driver := r.DriveEach(value.ReduceDriver, function, source, func(item any) {
				pair = [2]any{total, item}
				total = value.Call(r, function, pair[:], nil)
			}); driver != nil {
				return r.CallDriver(driver, total, source, function)
			}
			return total
		}))
}

func callable(x any) any {
	if !value.IsCallable(x) {
		value.Raise(value.TypeError, "the first argument must be callable")
	}
	return x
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
	results      *value.Dict
	function     any
	attrs        value.Dict
	ring         use
	limit        any // an int, or nil
	typed, plain bool
	hits, misses int
}

type use struct {
	key, result  any
	older, newer *use
}

// Type implements value.Object.
func (*cache) Type() *value.Type { return cacheType }

// IsPlainCache reports whether x is a cache that has no limit and ignores types. The key of a result
// is the one argument if that is an int or a str, and otherwise the tuple of them.
func IsPlainCache(x any) bool {
	c, ok := x.(*cache)
	return ok && c.plain
}

// Where compiled loops find the parts of a cache.
const (
	PlainOffset   = unsafe.Offsetof(cache{}.plain)
	ResultsOffset = unsafe.Offsetof(cache{}.results)
	HitsOffset    = unsafe.Offsetof(cache{}.hits)
)

func (u *use) unlink() { u.older.newer, u.newer.older = u.newer, u.older }

func (c *cache) link(u *use) {
	u.older, u.newer = c.ring.older, &c.ring
	u.older.newer, c.ring.older = u, u
}

func (c *cache) clear() {
	c.results.Clear()
	c.ring.older, c.ring.newer, c.hits, c.misses = &c.ring, &c.ring, 0, 0
}

func (c *cache) key(r *value.Run, args []any, kw []value.Keyword) any {
	if len(args) == 1 && len(kw) == 0 && !c.typed {
		switch args[0].(type) {
		case int, string:
			return args[0]
		}
	}
	if len(kw) == 0 && !c.typed {
		return value.NewTuple(r, args...)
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

func (c *cache) call(r *value.Run, args []any, kw []value.Keyword) any {
	if _, scripted := c.function.(value.Callable); !scripted { // caches may nest without end
		r.Enter()
		defer r.Leave()
	}
	return value.Call(r, c.function, args, kw)
}

func (c *cache) fetch(r *value.Run, args []any, kw []value.Keyword) any {
	key := c.key(r, args, kw)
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

func init() {
	cacheType.New = bind.New("_lru_cache_wrapper(function, maxsize, typed)", func(r *value.Run, a []any) any {
		c := &cache{results: value.NewDict(), function: callable(a[0]), typed: value.Truth(r, a[2])}
		if c.clear(); a[1] != nil {
			c.limit = max(value.Int(a[1]), 0)
		}
		c.plain = c.limit == nil && !c.typed
		return c
	})
	cacheType.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any { return x.(*cache).fetch(r, args, kw) }
	attrs := func(x any) *value.Dict { return &bind.Self[*cache](x).attrs }
	cacheType.Attr = func(r *value.Run, x any, name string) (any, bool) { return attrs(x).Get(r, name) }
	cacheType.SetAttr = func(r *value.Run, x any, name string, v any) bool {
		attrs(x).Set(r, name, v)
		return true
	}
	cacheType.Extend(func() value.Members {
		doc := &value.Property{
			Get: func(r *value.Run, x any) any { doc, _ := attrs(x).Get(r, "__doc__"); return doc },
			Set: func(r *value.Run, x, doc any) { attrs(x).Set(r, "__doc__", doc) },
		}
		return bind.With(value.Members{"__dict__": bind.Getter(attrs), "__doc__": doc},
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

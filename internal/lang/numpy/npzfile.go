package numpy

import (
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/npio"
)

// An npzFile is what np.load gives for an archive: a mapping that reads members when asked.
type npzFile struct {
	archive *npio.Archive
	path    string
	closed  bool
}

// npzMembers is the attribute f, whose attributes are the members.
type npzMembers struct{ file *npzFile }

func defineNPZFile() {
	t := bind.Class[*npzFile]("numpy.lib.npyio", "NpzFile")
	t.Slots = value.Slots{
		Repr:     func(r *value.Run, x any) string { return x.(*npzFile).repr(r) },
		Len:      func(_ *value.Run, x any) int { return len(x.(*npzFile).archive.Names()) },
		Contains: func(r *value.Run, x, key any) bool { return x.(*npzFile).has(r, key) },
		GetItem:  func(r *value.Run, x, key any) any { return x.(*npzFile).load(r, key) },
		Iter:     func(r *value.Run, x any) value.Iterator { return value.Iter(r, x.(*npzFile).names()) },
	}
	bind.Properties(t, func() []row {
		return []row{{"files", (*npzFile).names}, {"f", func(z *npzFile) raw { return npzMembers{z} }}}
	})
	bind.Methods(t, func() []row {
		return []row{
			{"keys(self)", (*npzFile).names},
			{"values(self)", func(r *value.Run, z *npzFile) raw { return z.each(r, "values", func(_, a any) any { return a }) }},
			{"items(self)", func(r *value.Run, z *npzFile) raw {
				return z.each(r, "items", func(name, a any) any { return value.Tuple{name, a} })
			}},
			{"get(self, key, default=None, /)", func(r *value.Run, z *npzFile, key, fallback raw) raw {
				if !z.has(r, key) {
					return fallback
				}
				return z.load(r, key)
			}},
			{"close(self)", (*npzFile).close},
			{"__enter__(self)", func(z *npzFile) raw { return z }},
			{"__exit__(self, *exception)", func(z *npzFile, _ raw) error { return z.close() }},
		}
	})
	value.Register[npzMembers](&value.Type{Name: "BagObj", Module: "numpy.lib.npyio", Slots: value.Slots{
		Attr: func(r *value.Run, x any, name string) (any, bool) {
			if z := x.(npzMembers).file; z.has(r, name) {
				return z.load(r, name), true
			}
			return nil, false
		},
	}})
}

func (z *npzFile) names() *value.List { return value.NewList(value.TupleOf(z.archive.Names())) }

func (z *npzFile) has(r *value.Run, key any) bool {
	name, ok := value.AsString(r, key)
	return ok && z.archive.Has(name)
}

func (z *npzFile) load(r *value.Run, key any) any {
	switch {
	case !z.has(r, key):
		value.RaiseKey(value.Str(r, key) + " is not a file in the archive")
	case z.closed: // NumPy trips over its missing zip file
		value.Raise(value.AttributeError, "the archive %s has been closed", value.Repr(r, z.path))
	}
	name := value.String(r, key)
	if !z.archive.IsArray(name) {
		return value.Bytes(fault.Must(z.archive.ReadFile(name, env(r))))
	}
	return fault.Must(z.archive.Load(name, env(r)))
}

// each loads the members one at a time, as they are asked for.
func (z *npzFile) each(r *value.Run, kind string, item func(name, array any) any) value.Iterator {
	names := value.Iter(r, z.names())
	return value.NewIterator("npz_"+kind, func(r *value.Run) (any, bool) {
		name, ok := names.Next(r)
		if !ok {
			return nil, false
		}
		return item(name, z.load(r, name)), true
	})
}

func (z *npzFile) close() error {
	z.closed = true
	return z.archive.Close()
}

func (z *npzFile) repr(r *value.Run) string {
	const shown = 5
	names, more := z.archive.Names(), ""
	if len(names) > shown {
		names, more = names[:shown], "..."
	}
	return "NpzFile " + value.Repr(r, z.path) + " with keys: " + strings.Join(names, ", ") + more
}

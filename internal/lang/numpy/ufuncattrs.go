package numpy

import (
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// ufuncDicts holds the attributes that a run has given to ufuncs, which all runs share.
type ufuncDicts map[*value.Builtin]*value.Dict

// ufuncDict returns the __dict__ of a ufunc. Unless it is to be written to, that of one which has none yet is not kept.
func ufuncDict(r *value.Run, x any, keep bool) *value.Dict {
	b, all := x.(*value.Builtin), *value.Local(r, func() *ufuncDicts { return &ufuncDicts{} })
	d := all[b]
	if d != nil {
		return d
	}
	if d = value.NewDict(); b.Module != "" {
		d.Set(r, "__module__", b.Module)
	}
	if d.Set(r, "__qualname__", b.Name); keep {
		all[b] = d
	}
	return d
}

func defineUfuncAttributes() {
	ufuncType.Attr = func(r *value.Run, x any, name string) (any, bool) { return ufuncDict(r, x, false).Get(r, name) }
	ufuncType.SetAttr = func(r *value.Run, x any, name string, v any) bool {
		switch name {
		case "__name__", "__dict__", "nin", "nout", "nargs", "identity", "signature", "ntypes", "types":
			value.Raise(value.AttributeError, "attribute '%s' of 'numpy.ufunc' objects is not writable", name)
		}
		ufuncDict(r, x, true).Set(r, name, v)
		return true
	}
	ufuncType.DelAttr = func(r *value.Run, x any, name string) bool {
		return r.Catch(value.KeyError, func() { bind.Send(r, ufuncDict(r, x, true), "pop", name) }) == nil
	}
	bind.Properties(ufuncType, func() []row {
		return []row{
			{"nin", func(u *ops.Ufunc) int { return u.In }},
			{"nout", func(u *ops.Ufunc) int { return u.Out }},
			{"nargs", func(u *ops.Ufunc) int { return u.In + u.Out }},
			{"identity", func(b *value.Builtin) raw {
				if coreSignature(b) != nil {
					return nil
				}
				return toUfunc(b).Identity
			}},
			{"signature", coreSignature},
			{"ntypes", func(u *ops.Ufunc) int { return len(loopTypes(u)) }},
			{"types -> list", loopTypes},
			{"__dict__", func(r *value.Run, b *value.Builtin) raw { return ufuncDict(r, b, true) }},
		}
	})
	for _, t := range []*value.Type{ufuncType, value.BuiltinType} {
		t.Extend(func() value.Members { return value.Members{"__signature__": &value.Property{Get: signatureOf}} })
	}
}

// signatureOf is the attribute __signature__, which only NumPy's functions have.
func signatureOf(r *value.Run, x any) any {
	if b, ok := x.(*value.Builtin); !ok || b.Module == "" && b.Class == nil || b.Params == "" {
		value.Raise(value.AttributeError, "the function has no attribute '__signature__'")
	}
	return bind.Send(r, r.Import("inspect"), "_of_declared", x.(*value.Builtin).Params)
}

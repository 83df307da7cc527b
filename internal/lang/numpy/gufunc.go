package numpy

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A gufunc is the Data of a generalised ufunc, whose operands have core axes. All are sums
// of products, so they have the loops of multiply, but for times.
type gufunc struct{ signature string }

func gufuncObjects() value.Members {
	const keywords = "(x1, x2, /, out=None, *, axes=_, axis=_, keepdims=False, casting='same_kind', order='K', dtype=None, subok=True, signature=None)"
	m := value.Members{}
	for _, each := range []struct {
		name, signature string
		fn              func(x, y any, opts ...np.Option) *np.Array
	}{
		{"matmul", "(n?,k),(k,m?)->(n?,m?)", np.MatMul},
		{"matvec", "(m,n),(n)->(m)", np.MatVec},
		{"vecmat", "(n),(n,m)->(m)", np.VecMat},
		{"vecdot", "(n),(n)->()", np.VecDot},
	} {
		b := bind.Builtin(row{each.name + keywords, each.fn})
		plain := b.Fused
		b.Fused = func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
			if len(kw) > 0 {
				kw = productKeywords(r, each.name, kw)
			}
			return plain(r, args, kw, temp)
		}
		b.Class, b.Data, b.KeepsNothing, m[each.name] = ufuncType, &gufunc{each.signature}, true, b
		bind.Dispatching(b, "numpy", nil)
	}
	return m
}

// productKeywords drops subok, and turns a signature into the one dtype that it may name.
func productKeywords(r *value.Run, name string, kw []value.Keyword) []value.Keyword {
	request, kw := cutSignature(r, ops.Multiply, kw)
	kw = slices.DeleteFunc(slices.Clone(kw), func(k value.Keyword) bool { return k.Name == "subok" || k.Name == "dtype" && request != nil })
	switch named := slices.Compact(slices.DeleteFunc(request, dtype.DType.IsZero)); len(named) {
	case 0:
		return kw
	case 1:
		return append(kw, value.Keyword{Name: "dtype", Value: named[0]})
	}
	panic(value.NewException(value.TypeError, "No loop matching the specified signature and casting was found for ufunc %s", name))
}

// coreSignature is ufunc.signature.
func coreSignature(b *value.Builtin) any {
	if g, ok := b.Data.(*gufunc); ok {
		return g.signature
	}
	return nil
}

// elementwiseOnly returns package np's handle on a ufunc, for a method that a generalised one lacks.
func elementwiseOnly(x any, class *value.Type) np.Op {
	if b, ok := x.(*value.Builtin); ok && coreSignature(b) != nil {
		value.Raise(class, "the method is not defined on %s, a ufunc with a signature", b.Name)
	}
	return opOf(toUfunc(x))
}

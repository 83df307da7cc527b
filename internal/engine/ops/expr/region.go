package expr

import "github.com/numjit/numjit/internal/jit/ir"

// If returns rare() where cond holds and usual elsewhere. A vector skips rare
// unless one of its lanes needs it.
func If(cond, usual V, rare func() V) V {
	return IfAll(cond, []V{usual}, func() []V { return []V{rare()} })[0]
}

// IfAll is If for several values.
func IfAll(cond V, usual []V, rare func() []V) []V {
	return values(cond.b, cond.b.If(cond.Ref, refs(usual), func() []ir.Ref { return refs(rare()) }))
}

// While replaces state with step(state) for as long as cond(state) holds. It must
// end for every input.
func While(state []V, cond func([]V) V, step func([]V) []V) []V {
	b := state[0].b
	return values(b, b.While(refs(state),
		func(s []ir.Ref) ir.Ref { return cond(values(b, s)).Ref },
		func(s []ir.Ref) []ir.Ref { return refs(step(values(b, s))) }))
}

func refs(vs []V) []ir.Ref {
	rs := make([]ir.Ref, len(vs))
	for i, v := range vs {
		rs[i] = v.Ref
	}
	return rs
}

func values(b *ir.Builder, rs []ir.Ref) []V {
	vs := make([]V, len(rs))
	for i, r := range rs {
		vs[i] = V{b, r}
	}
	return vs
}

package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// prune drops the blocks that cannot be reached and the values that nothing needs.
func prune(g *ir.Graph) {
	g.Blocks = g.ReversePostorder()
	for id, b := range g.Blocks {
		b.ID = id
	}
	needed := neededValues(g)
	unneeded := func(x ir.Ref) bool { return !needed[x] }
	for _, b := range g.Blocks {
		b.Body = slices.DeleteFunc(b.Body, unneeded)
		args := b.Args[:0]
		for i, x := range b.Args {
			if needed[b.Next.Params[i]] {
				args = append(args, x)
			}
		}
		b.Args = args
	}
	for _, b := range g.Blocks {
		b.Params = slices.DeleteFunc(b.Params, unneeded)
	}
}

func neededValues(g *ir.Graph) []bool {
	needed := make([]bool, len(g.Insts))
	var need func(refs ...ir.Ref)
	need = func(refs ...ir.Ref) {
		for _, x := range refs {
			if in := &g.Insts[x]; !needed[x] {
				needed[x] = true
				need(in.A, in.B, in.C)
			}
		}
	}
	for _, b := range g.Blocks {
		for _, r := range b.Body {
			in := &g.Insts[r]
			if in.Op == ir.Read || in.Op == ir.Call {
				in.C = 0 // the version of memory has served
			}
		}
	}
	for _, b := range g.Blocks {
		for _, r := range b.Body {
			if in := &g.Insts[r]; in.Op.Is(ir.Void) {
				need(r)
				if in.Op != ir.Write {
					need(g.Exits[in.Imm].Args...)
					need(g.Exits[in.Imm].State...)
				}
			}
		}
		need(b.Cond)
		need(g.Exits[b.Exit].Args...)
		need(g.Exits[b.Exit].State...)
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(g.Blocks) {
			for i, x := range b.Args {
				if needed[b.Next.Params[i]] && !needed[x] {
					need(x)
					changed = true
				}
			}
		}
	}
	return needed
}

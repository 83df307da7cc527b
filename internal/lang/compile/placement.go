package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/syntax"
)

// A placement is what surrounds a node, which decides whether it may stand there.
type placement struct {
	inFunction, inLoop bool
	inComprehension    bool
	inStar             bool // in an except* clause
	inList             bool // directly in a display or among arguments
}

// checkPlacement refuses a return, yield, break, continue or starred expression that is out of place.
func checkPlacement(nodes []syntax.Node, around placement) {
	for _, n := range nodes {
		if n != nil {
			around.check(n)
		}
	}
}

func (p placement) check(n syntax.Node) {
	inner := p
	inner.inList = false
	switch n := n.(type) {
	case *syntax.Return:
		if !p.inFunction {
			syntax.Fail(n.Pos, "'return' outside function")
		} else if p.inStar {
			syntax.Fail(n.Pos, "'return' cannot appear in an except* block")
		}
	case *syntax.Try:
		if n.Star {
			checkPlacement(slices.Concat(n.Body, n.Else, n.Finally), inner)
			for _, h := range n.Handlers {
				checkPlacement(append([]syntax.Node{h.Type}, h.Body...), placement{inFunction: p.inFunction, inStar: true})
			}
			return
		}
	case *syntax.Yield:
		if p.inComprehension {
			syntax.Fail(n.Pos, "'yield' inside a comprehension")
		} else if !p.inFunction {
			syntax.Fail(n.Pos, "'yield' outside function")
		}
	case *syntax.Comprehension:
		syntax.Children(n, func(child syntax.Node) {
			placement{inFunction: p.inFunction, inComprehension: p.inComprehension || child != n.Clauses[0].Iter}.check(child)
		})
		return
	case *syntax.Class:
		inner.inList = true
		checkPlacement(n.Header(), inner)
		checkPlacement(n.Body, placement{})
		return
	case *syntax.Jump:
		if !p.inLoop {
			syntax.Fail(n.Pos, "'%s' outside loop", n.Word)
		}
	case *syntax.Starred:
		if !p.inList {
			syntax.Fail(n.Pos, "can't use starred expression here")
		}
	case *syntax.Sequence:
		inner.inList = true
	case *syntax.Call:
		inner.check(n.Func)
		args := inner
		args.inList = true
		checkPlacement(n.Args, args)
		for _, k := range n.Keywords {
			inner.check(k.X)
		}
		return
	case *syntax.Function:
		checkPlacement(n.Defaults, inner)
		checkPlacement(n.Body, placement{inFunction: true})
		return
	case *syntax.While:
		inner.checkLoop(n.Body, n.Else, n.Test)
		return
	case *syntax.For:
		inner.checkLoop(n.Body, n.Else, n.Target, n.Iter)
		return
	}
	syntax.Children(n, inner.check)
}

func (p placement) checkLoop(body, otherwise []syntax.Stmt, header ...syntax.Expr) {
	checkPlacement(header, p)
	checkPlacement(body, placement{inFunction: p.inFunction, inLoop: true, inStar: p.inStar})
	checkPlacement(otherwise, p)
}

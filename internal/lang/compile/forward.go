package compile

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Fusion across statements. In
//
//	d = a - b
//	return np.sqrt(d ** 2)
//
// the variable d only carries one value to one operation, so the compiler treats a - b
// as if it stood in d's place: it is computed by the Temp form, and never stored. The
// operation is still called where it was written, so errors of shape and dtype keep
// their line. The runtime computes a pending array before anything writes to its
// inputs, as it must within a statement too.

// lookAhead is how many statements later a forwarded value may be read.
const lookAhead = 16

// forward compiles s, and reports true, if it is an assignment whose value can go
// straight to its only reader among the statements that follow.
func (c *compiler) forward(s syntax.Stmt, following []syntax.Stmt) bool {
	target := soleTarget(s)
	if target == nil || c.script.byName[target] || c.scope.seesLocals || len(lazyOperands(s.(*syntax.Assign).X)) == 0 {
		return false
	}
	reader := c.onlyReader(c.script.usage(target), following[:min(len(following), lookAhead)])
	if reader == nil {
		return false
	}
	defer c.release(c.mark())
	x := c.lazy(s.(*syntax.Assign).X)
	if len(c.spare) == 0 {
		c.spare = append(c.spare, c.NewReg(jitcode.Ref))
	}
	last := len(c.spare) - 1
	c.forwarded[reader], c.spare = c.move(c.spare[last], x), c.spare[:last]
	return true
}

func (c *compiler) takeForwarded(name *syntax.Name) (operand, bool) {
	x, ok := c.forwarded[name]
	if ok {
		c.spare = append(c.spare, x)
	}
	return x, ok
}

// soleTarget returns the name that s binds, if it is an assignment to just that.
func soleTarget(s syntax.Stmt) *syntax.Name {
	a, ok := s.(*syntax.Assign)
	if !ok || len(a.Targets) != 1 {
		return nil
	}
	name, _ := a.Targets[0].(*syntax.Name)
	return name
}

// onlyReader returns the one read that the value just assigned to v reaches, provided
// that it certainly runs, takes a virtual array, and has only assignments to names before it.
func (c *compiler) onlyReader(v *variable, following []syntax.Stmt) *syntax.Name {
	if v.captured || v.volatile || v.deleted || v.owner == nil && (v.nested || !c.dropsGlobals) {
		return nil
	}
	for _, s := range following {
		target := soleTarget(s)
		rebinds := target != nil && c.script.usage(target) == v
		reader, mentions := c.findReader(v, s), c.mentions(v, s)
		if rebinds {
			mentions--
		}
		if mentions == 0 && target != nil && !rebinds {
			continue
		}
		_, returns := s.(*syntax.Return)
		dies := (rebinds || returns) && c.handler == noHandler
		if mentions == 1 && (v.reads == 1 || dies) {
			return reader
		}
		break
	}
	return nil
}

// mentions counts the names in s that stand for v. It gives up on a compound statement.
func (c *compiler) mentions(v *variable, s syntax.Stmt) (n int) {
	switch s.(type) {
	case *syntax.Assign, *syntax.AugAssign, *syntax.ExprStmt, *syntax.Return:
	default:
		return -1
	}
	syntax.Walk(s, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok && c.script.usage(name) == v {
			n++
		}
		return true
	})
	return n
}

// findReader returns a read of v that runs whenever n does, and that takes a virtual array.
func (c *compiler) findReader(v *variable, n syntax.Node) (reader *syntax.Name) {
	syntax.Walk(n, func(n syntax.Node) bool {
		for _, x := range lazyOperands(n) {
			if name, ok := x.(*syntax.Name); ok && c.script.usage(name) == v {
				reader = name
			}
		}
		switch n := n.(type) {
		case *syntax.Compare:
			return len(n.Ops) == 1
		case *syntax.Logical, *syntax.Conditional, *syntax.Comprehension, *syntax.Function:
			return false
		}
		return true
	})
	return reader
}

// lazyOperands returns the children of n that the compiler leaves virtual.
func lazyOperands(n syntax.Node) []syntax.Expr {
	switch n := n.(type) {
	case *syntax.Binary:
		return []syntax.Expr{n.X, n.Y}
	case *syntax.Unary:
		if n.Op != "not" {
			return []syntax.Expr{n.X}
		}
	case *syntax.Compare:
		if isElementwise(n) {
			return n.Operands
		}
	case *syntax.Call:
		if spreads(n) {
			return nil
		}
		if method, ok := n.Func.(*syntax.Attribute); ok {
			return append(slices.Clip(n.Args), method.X)
		}
		return n.Args
	case *syntax.AugAssign:
		return []syntax.Expr{n.X}
	case *syntax.Assign:
		if assignsItem(n) {
			return []syntax.Expr{n.X}
		}
	}
	return nil
}

// assignsItem reports whether s is a[i] = x, where x can be computed straight into a.
func assignsItem(s *syntax.Assign) bool {
	_, ok := s.Targets[0].(*syntax.Subscript)
	return ok && len(s.Targets) == 1
}

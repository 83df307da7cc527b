package syntax

import "slices"

// Children calls visit for each child of n. Operands come before the targets that they
// are assigned to.
func Children(n Node, visit func(Node)) {
	each := func(nodes ...Node) {
		for _, child := range nodes {
			if child != nil {
				visit(child)
			}
		}
	}
	expressionChildren(n, each)
	statementChildren(n, each)
	patternChildren(n, each)
}

func expressionChildren(n Node, each func(...Node)) {
	switch n := n.(type) {
	case *FString:
		each(n.Parts...)
	case *Field:
		each(n.X, n.Spec)
	case *Unary:
		each(n.X)
	case *Binary:
		each(n.X, n.Y)
	case *Logical:
		each(n.X, n.Y)
	case *Compare:
		each(n.Operands...)
	case *Conditional:
		each(n.Test, n.Then, n.Else)
	case *Walrus:
		each(n.X, n.Target)
	case *Attribute:
		each(n.X)
	case *Subscript:
		each(n.X, n.Index)
	case *Slice:
		each(n.Start, n.Stop, n.Step)
	case *Call:
		each(n.Func)
		each(n.Args...)
		for _, k := range n.Keywords {
			each(k.X)
		}
	case *Starred:
		each(n.X)
	case *Sequence:
		each(n.Items...)
	case *DictDisplay:
		for i, key := range n.Keys {
			each(key, n.Values[i])
		}
	case *Comprehension:
		for _, c := range n.Clauses {
			each(c.Iter, c.Target)
			each(c.Tests...)
		}
		each(n.Key, n.Item)
	case *Function:
		each(n.Defaults...)
		each(n.Body...)
	case *Class:
		each(n.Header()...)
		each(n.Body...)
	case *Yield:
		each(n.X)
	case *Hint:
		each(n.X)
	}
}

func statementChildren(n Node, each func(...Node)) {
	switch n := n.(type) {
	case *ExprStmt:
		each(n.X)
	case *Assign:
		each(n.X)
		each(n.Targets...)
	case *AugAssign:
		each(n.X, n.Target)
	case *Annotate:
		each(n.Hint)
	case *Delete:
		each(n.Target)
	case *Return:
		each(n.X)
	case *Raise:
		each(n.X, n.Cause)
	case *Assert:
		each(n.Test, n.Message)
	case *Import:
		if n.Target != nil {
			each(n.Target)
		}
	case *If:
		each(n.Test)
		each(n.Body...)
		each(n.Else...)
	case *While:
		each(n.Test)
		each(n.Body...)
		each(n.Else...)
	case *For:
		each(n.Iter, n.Target)
		each(n.Body...)
		each(n.Else...)
	case *Try:
		each(n.Body...)
		for _, h := range n.Handlers {
			each(h.Type, h.Target)
			each(h.Body...)
		}
		each(n.Else...)
		each(n.Finally...)
	case *With:
		each(n.X, n.Target)
		each(n.Body...)
	}
}

// Header lists the expressions in the parentheses of a class statement.
func (c *Class) Header() []Expr {
	header := slices.Clone(c.Bases)
	for _, k := range c.Keywords {
		header = append(header, k.X)
	}
	return header
}

// Walk calls visit for n and, wherever that returns true, for the nodes below.
func Walk(n Node, visit func(Node) bool) {
	if visit(n) {
		Children(n, func(child Node) { Walk(child, visit) })
	}
}

// checkHeight refuses a tree too tall for the recursive passes. A chain such as
// a+b+c+… grows tall without making the parser recurse.
func checkHeight(n Node, height int) {
	if height > MaxHeight {
		Fail(n.Position(), "more than %d operations or branches in one chain", MaxHeight)
	}
	Children(n, func(child Node) { checkHeight(child, height+1) })
}

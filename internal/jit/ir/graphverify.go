package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify reports the first rule of the IR that a reachable block of g breaks: types, the
// arguments of jumps, the form of loops, and that each value is defined on every path to its uses.
func (g *Graph) Verify() error {
	if len(g.Blocks) == 0 || len(g.Blocks[0].Params) > 0 {
		return errors.New("a graph needs a first block without parameters")
	}
	for id, b := range g.Blocks {
		if b.ID != id {
			return fmt.Errorf("b%d has the ID %d", id, b.ID)
		}
	}
	v := graphVerifier{Graph: g, Flow: g.Flow(), homes: make([]home, len(g.Insts))}
	for _, check := range []func(*Block) error{v.define, v.body, v.end, v.loop} {
		for _, b := range v.Order {
			if err := check(b); err != nil {
				return fmt.Errorf("b%d: %w", b.ID, err)
			}
		}
	}
	return nil
}

// A home is where a value is defined. Parameters are at -1.
type home struct {
	block *Block
	at    int
}

type graphVerifier struct {
	*Graph
	*Flow
	homes []home
}

func (v *graphVerifier) define(b *Block) error {
	for i, x := range slices.Concat(b.Params, b.Body) {
		at := max(i-len(b.Params), -1)
		switch {
		case x <= 0 || int(x) >= len(v.Insts) || v.homes[x].block != nil:
			return fmt.Errorf("v%d is defined twice, or is no instruction", x)
		case (v.Insts[x].Op == BlockArg) != (at < 0):
			return fmt.Errorf("v%d: parameters, and nothing else, must be args", x)
		}
		v.homes[x] = home{b, at}
	}
	return nil
}

// available checks that values may be used before instruction at of b.
func (v *graphVerifier) available(b *Block, at int, values ...Ref) error {
	for _, x := range values {
		if x <= 0 || int(x) >= len(v.Insts) {
			return fmt.Errorf("v%d is no value", x)
		}
		h := v.homes[x]
		if !v.IsConst(x) && (h.block == nil || h.block == b && h.at >= at || !v.Dominates(h.block, b)) {
			return fmt.Errorf("v%d is not defined on every path to its use", x)
		}
	}
	return nil
}

func (v *graphVerifier) exit(b *Block, at, n int) error {
	if n <= 0 || n >= len(v.Exits) {
		return fmt.Errorf("there is no exit %d", n)
	}
	e := &v.Exits[n]
	if e.Link != nil && e.Link.Words > len(e.Args) {
		return errors.New("a link has more words than its exit has arguments")
	}
	return v.available(b, at, slices.Concat(e.Args, e.State)...)
}

func (v *graphVerifier) body(b *Block) error {
	for at, x := range b.Body {
		in := v.Insts[x]
		err := v.available(b, at, slices.DeleteFunc([]Ref{in.A, in.B, in.C}, func(x Ref) bool { return x == 0 })...)
		switch {
		case err != nil:
		case !v.wellFormed(in):
			err = errors.New("wrong types or arguments")
		case hasExit(in.Op):
			err = v.exit(b, at, int(in.Imm))
		}
		if err != nil {
			return fmt.Errorf("v%d (%s): %w", x, in.Op, err)
		}
	}
	return nil
}

func (v *graphVerifier) wellFormed(in Inst) bool {
	a, b, c := v.Insts[in.A].Type, v.Insts[in.B].Type, v.Insts[in.C].Type
	isWord := func(t Type) bool { return t == I64 || t == U64 }
	isAddress := isWord(a) && (in.B == 0 || isWord(b)) && in.Operand < NumMemories && int64(in.Imm) == int64(int32(in.Imm))
	if in.Op.Is(Void) != (in.Type == NoType) {
		return false
	}
	switch in.Op {
	case Input:
		return in.A == 0 || v.Insts[in.A].Op == Call
	case Read:
		return isAddress && (in.C == 0 || c == Bool)
	case Write:
		return isAddress && c != NoType && Memory(in.Operand) != Immutable
	case Guard:
		return a == Bool
	case Call, Poll:
		return true
	case AddOverflows, SubOverflows, MulOverflows:
		return in.Type == Bool && a == I64 && b == I64
	}
	n := in.Op.Info().Args
	types := []Type{a, b, c}
	return in.Op >= Add && in.Op <= ToHalf && !slices.Contains(types[:n], NoType) && slices.Max(append(types[n:], NoType)) == NoType && in.wellTyped(a, b, c)
}

func (v *graphVerifier) end(b *Block) error {
	at := len(b.Body)
	switch {
	case b.Next == nil:
		return v.exit(b, at, b.Exit)
	case b.Else == nil:
		if err := v.available(b, at, b.Args...); err != nil {
			return err
		}
		if !slices.EqualFunc(b.Args, b.Next.Params, func(x, y Ref) bool { return v.Insts[x].Type == v.Insts[y].Type }) {
			return fmt.Errorf("its arguments do not match the parameters of b%d", b.Next.ID)
		}
		return nil
	}
	for _, next := range b.Successors() {
		if len(v.Preds[next.ID]) > 1 || len(next.Params) > 0 {
			return fmt.Errorf("it branches to b%d, which has parameters or another predecessor", next.ID)
		}
	}
	if err := v.available(b, at, b.Cond); err != nil || v.Insts[b.Cond].Type == Bool {
		return err
	}
	return errors.New("its condition is no Bool")
}

func (v *graphVerifier) loop(b *Block) error {
	if b.Entry == nil {
		return nil
	}
	for _, p := range v.Preds[b.ID] {
		if p != b.Entry && !v.Dominates(b, p) {
			return fmt.Errorf("b%d enters the loop, and is not its entry", p.ID)
		}
	}
	if b.Entry.Next != b || b.Entry.Else != nil {
		return errors.New("its entry does not jump to it")
	} else if b.Restart != 0 {
		return v.exit(b.Entry, len(b.Entry.Body), b.Restart)
	}
	return nil
}

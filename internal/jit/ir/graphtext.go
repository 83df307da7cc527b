package ir

import (
	"fmt"
	"math"
	"strings"
)

// Text lists the blocks, with what describe says of each exit.
func (g *Graph) Text(describe func(exit int) string) string {
	var out strings.Builder
	for _, b := range g.Blocks {
		fmt.Fprintf(&out, "b%d(%s):", b.ID, g.Names(b.Params))
		if b.Entry != nil {
			out.WriteString(" loop")
		}
		for _, r := range b.Body {
			out.WriteString("\n    " + g.instText(r, describe))
		}
		switch {
		case b.Next == nil:
			fmt.Fprintf(&out, "\n    leave %s\n", describe(b.Exit))
		case b.Else == nil:
			fmt.Fprintf(&out, "\n    jump b%d(%s)\n", b.Next.ID, g.Names(b.Args))
		default:
			fmt.Fprintf(&out, "\n    branch %s, b%d, b%d\n", g.Name(b.Cond), b.Next.ID, b.Else.ID)
		}
	}
	return out.String()
}

func (g *Graph) instText(r Ref, describe func(exit int) string) string {
	in := g.Insts[r]
	switch in.Op {
	case Poll:
		return "poll"
	case Guard:
		return fmt.Sprintf("guard %s, else %s", g.Name(in.A), describe(int(in.Imm)))
	case Call:
		e := &g.Exits[in.Imm]
		return fmt.Sprintf("v%d = call %s(%s)", r, e.Name, g.Names(e.Args))
	case Write:
		return fmt.Sprintf("write [%s], %s", g.address(in), g.Name(in.C))
	case Read:
		return fmt.Sprintf("v%d = read.%s [%s]", r, in.Type, g.address(in))
	case Input:
		if in.A != 0 {
			return fmt.Sprintf("v%d = result.%s v%d, %d", r, in.Type, in.A, in.Imm)
		}
		return fmt.Sprintf("v%d = input.%s %d", r, in.Type, in.Imm)
	}
	return fmt.Sprintf("v%d = %s.%s %s", r, in.Op, in.Type, g.Names([]Ref{in.A, in.B, in.C}[:in.Op.Info().Args]))
}

func (g *Graph) address(in Inst) string {
	text := g.Name(in.A)
	if in.B != 0 {
		text += " + " + g.Name(in.B)
	}
	if in.Imm != 0 {
		text += fmt.Sprint(" + ", int64(in.Imm))
	}
	return text
}

// Names spells a list of values.
func (g *Graph) Names(refs []Ref) string {
	names := make([]string, len(refs))
	for i, r := range refs {
		names[i] = g.Name(r)
	}
	return strings.Join(names, ", ")
}

// Name spells a value: a constant by its content.
func (g *Graph) Name(r Ref) string {
	switch in := g.Insts[r]; {
	case in.Op != Const:
		return fmt.Sprint("v", r)
	case in.Type == F64:
		return fmt.Sprint(math.Float64frombits(in.Imm))
	case in.Type == F32:
		return fmt.Sprint(math.Float32frombits(uint32(in.Imm)))
	case in.Type == U64:
		return fmt.Sprintf("%#x", in.Imm)
	default:
		return fmt.Sprint(int64(in.Type.Extend(in.Imm)))
	}
}

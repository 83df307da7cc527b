package tracer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

func (t *Tracer) explain(a *entryPoint, event string) {
	if t.Explain != nil {
		t.Explain(a.String() + " " + event)
	}
}

func (a *entryPoint) String() string {
	line := a.code.Instrs[a.pc].Pos.Line
	if a.loop == nil {
		return fmt.Sprintf("function %s at %s:%d", a.code.Name, a.code.File, line)
	}
	return fmt.Sprintf("loop at %s:%d in %s", a.code.File, line, a.code.Name)
}

func (s *state) where() string { return fmt.Sprint("line ", s.instr().Pos.Line) }

func (p *program) summary(took time.Duration) string {
	size, calls := 0, []string(nil)
	for _, b := range p.graph.Blocks {
		size += len(b.Body)
		for _, r := range b.Body {
			if in := p.graph.Insts[r]; in.Op == ir.Call && !b.Cold && p.graph.Exits[in.Imm].Routine == nil {
				calls = append(calls, strings.TrimSuffix(p.graph.Exits[in.Imm].Name, "_temp"))
			}
		}
	}
	backEnd := "portable"
	if p.native {
		backEnd = "native"
	}
	text := fmt.Sprintf("%d operations, %s code in %d µs", size, backEnd, took.Microseconds())
	if len(calls) > 0 {
		slices.Sort(calls)
		text += "; it calls " + strings.Join(slices.Compact(calls), ", ")
	}
	return text
}

// A Report shows a function's trace, or says why it has none.
type Report struct {
	Recorded, Optimised string
	Reason              string
}

// Trace calls code as Call does, records that call, and describes the trace in report,
// also if the call raises. With constant set, the trace takes the arguments for constants.
func (t *Tracer) Trace(code *jitcode.Code, args jitcode.Args, constant bool, report *Report) jitcode.Value {
	a := entryPoint{position: position{code, 0}}
	defer func() {
		if report.Reason = a.reason; a.unit != nil && a.unit.program != nil {
			report.Recorded, report.Optimised = a.unit.text(a.unit.graph), a.unit.text(a.unit.program.graph)
		}
	}()
	return t.start(code, args, func(f *jitcode.Frame) { t.recordFirst(&a, f, constant) })
}

// text lists the unit's recorded or optimised graph. An exit shows the instruction that
// the interpreter runs next, and its operands.
func (u *unit) text(g *ir.Graph) string {
	return g.Text(func(exit int) string {
		e := &g.Exits[exit]
		s := u.exits[exit]
		if g != u.graph {
			s = u.exits[e.Resume]
		}
		name := func(x ir.Ref) string {
			if i := slices.Index(s.refs, x); i >= 0 {
				return g.Name(e.State[i])
			}
			return u.graph.Name(x)
		}
		in := s.instr()
		text := fmt.Sprintf("%s:%d %s", s.top().code.Name, in.Pos.Line, in.Name)
		if in.Op != jitcode.Return && in.Op != jitcode.Raise || len(in.Slots) == 0 {
			return text
		} else if in.A >= 0 {
			return text + " " + s.top().regs[in.A].text(name, maxNesting)
		} else if constant := s.top().code.Constants[^in.A]; in.Kinds[0] == jitcode.Int {
			return fmt.Sprint(text, " ", constant.Int())
		}
		return text + " constant"
	})
}

func (v *Value) text(name func(ir.Ref) string, depth int) string {
	var parts []string
	switch {
	case v.Box != nil:
		for i := range v.Box.Parts {
			parts = append(parts, name(v.Parts[i]))
		}
		return v.Box.Name + "(" + strings.Join(parts, ", ") + ")"
	case v.Type == nil:
		return name(v.Word)
	case depth == 0:
		return "…"
	}
	for _, f := range v.Fields {
		parts = append(parts, f.text(name, depth-1))
	}
	return v.Type.Name + "(" + strings.Join(parts, ", ") + ")"
}

package host

import (
	"unsafe"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A generator is a generator expression between two items: the registers of its frame,
// and where to go on. Its code has no merge points, so the frame is always up to date.
type generator struct {
	saved []jitcode.Value
	pc    int // negative while it runs, and once it has ended
	frame *jitcode.Frame
}

// Generator expressions. Their code returns each item, and jitcode.Unbound at the end.
var (
	// MakeGenerator(code, args...) gives an iterator. The code takes its own state in %r0, then args.
	MakeGenerator = define("make_generator", func(c *jitcode.Call) any {
		m, code := c.M, c.R[0].(*jitcode.Code)
		g := &generator{saved: make([]jitcode.Value, code.NumSlots())}
		for i, x := range c.R {
			g.saved[i].Ref = x
		}
		g.saved[0].Ref = g
		run(c).Hold(unsafe.Pointer(g), len(g.saved)*int(unsafe.Sizeof(g.saved[0]))+len(c.R)*closureItemSize)
		return value.NewIterator("generator", func(*value.Run) (any, bool) { return g.next(m, code) })
	})
	// Suspend(state) makes the generator resume after the return that follows this call.
	Suspend = procedure("suspend", func(c *jitcode.Call) {
		g := c.R[0].(*generator)
		copy(g.saved, g.frame.Regs)
		g.pc = g.frame.PC + 2
	})
)

func (g *generator) next(m *jitcode.Machine, code *jitcode.Code) (any, bool) {
	if g.pc < 0 {
		return nil, false
	}
	g.frame = m.Push(code)
	copy(g.frame.Regs, g.saved)
	g.frame.PC, g.pc = g.pc, -1
	if v := m.Resume(g.frame, nil).Ref; !IsUnbound(v) {
		return v, true
	}
	return nil, false
}

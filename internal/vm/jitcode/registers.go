package jitcode

// Registers visits every reference in the running calls, dead ones too. It reports false
// while the tracer cannot tell what compiled code holds.
func (m *Machine) Registers(visit func(any)) (complete bool) {
	if t, ok := m.Tracer.(interface{ Roots(func(any)) bool }); ok && !t.Roots(visit) {
		return false
	}
	for _, f := range m.frames[:m.depth] {
		for _, r := range f.Regs {
			visit(r.Ref)
		}
	}
	return true
}

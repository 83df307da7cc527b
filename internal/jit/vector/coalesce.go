package vector

import "slices"

// coalesce computes a variable's next value in the variable's own register, where nothing
// needs the old one by then. The copy that assigned it then vanishes. That matters on
// processors that do not rename copies of vectors away, as it lies on a loop's critical path.
func (m *Machine[Op]) coalesce() {
	m.findLifetimes()
	for i := len(m.Insts) - 1; i > 0; i-- {
		in := &m.Insts[i]
		if in.Kind != Move {
			continue
		}
		variable, next := in.Args[0], in.Args[1]
		v, n := &m.Regs[variable], &m.Regs[next]
		if n.Constant || int(n.last) != i || v.first >= n.first || !m.isIdle(variable, int(n.first)+1, i) {
			continue
		}
		for j := int(n.first); j <= i; j++ {
			for k, r := range m.Insts[j].Args {
				if r == next {
					m.Insts[j].Args[k] = variable
				}
			}
		}
		v.weight += n.weight
	}
	for r := range m.Regs {
		m.Regs[r].first, m.Regs[r].last = 0, 0
	}
}

// isIdle reports whether the instructions from start up to end run straight through, without r.
func (m *Machine[Op]) isIdle(r Reg, start, end int) bool {
	for i := end - 1; i >= start; i-- {
		in := &m.Insts[i]
		if in.Kind == Label || in.Kind == LoopLabel || in.Kind == Jump || slices.Contains(in.Args[:], r) {
			return false
		}
	}
	return true
}

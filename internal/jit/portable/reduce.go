package portable

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// lane returns the address of a lane of the reduction's value i.
func (m *machine) lane(values []slot, i, lane int) ptr {
	return unsafe.Add(m.slots[values[i]], lane*m.body.types[i].Size())
}

// keep copies the first n lanes of values to the totals, from lane to on.
func (m *machine) keep(to int, values []slot, n int) {
	for i, t := range m.body.types {
		copy(view[byte](m.lane(m.totals, i, to), n*t.Size()), view[byte](m.slots[values[i]], n*t.Size()))
	}
}

// merge combines n lanes of the totals, from lane to on, with those of right from lane from.
func (m *machine) merge(to int, right []slot, from, n int) {
	for i := range m.totals {
		m.slots[m.combine.params[i]] = m.lane(m.totals, i, to)
		m.slots[m.combine.params[len(m.totals)+i]] = m.lane(right, i, from)
	}
	m.run(m.combine.steps, n)
	m.keep(to, m.combine.yields, n)
}

// fold leaves the row's result in lane 0 of the totals.
func (m *machine) fold(cols int) {
	n := min(cols, m.width)
	m.run(m.body.steps, n)
	m.keep(0, m.body.yields, n)
	for m.col = n; m.col < cols; m.col += m.width {
		part := min(m.width, cols-m.col)
		m.run(m.body.steps, part)
		m.merge(0, m.body.yields, 0, part)
	}
	for ; n > 1; n -= n / 2 {
		m.merge(0, m.totals, n-n/2, n/2)
	}
}

// pairwise leaves the result of n columns in lane 0 of the totals.
func (m *machine) pairwise(col, n int) {
	lanes := m.kernel.Lanes
	if n <= 16*lanes {
		m.col = col
		m.run(m.body.steps, n)
		m.leaf(n)
		return
	}
	half := n / 2 / lanes * lanes
	m.pairwise(col, half)
	base := len(m.stack)
	for _, total := range m.totals {
		m.stack = append(m.stack, *(*uint64)(m.slots[total]))
	}
	m.pairwise(col+half, n-half)
	m.keep(1, m.totals, 1)
	for i, t := range m.body.types {
		access[t.Size()].fill(m.slots[m.totals[i]], m.stack[base+i], 1)
	}
	m.stack = m.stack[:base]
	m.merge(0, m.totals, 1, 1)
}

// leaf combines the n columns that the body has just yielded.
func (m *machine) leaf(n int) {
	values, lanes, done := m.body.yields, m.kernel.Lanes, 1
	switch {
	case m.floatSum && m.body.types[0] == ir.F64:
		*(*float64)(m.slots[m.totals[0]]) = sumLeaf(view[float64](m.slots[values[0]], n))
		return
	case m.floatSum:
		*(*float32)(m.slots[m.totals[0]]) = sumLeaf(view[float32](m.slots[values[0]], n))
		return
	case n < lanes:
		m.keep(0, values, 1)
	default:
		m.keep(0, values, lanes)
		for done = lanes; done+lanes <= n; done += lanes {
			m.merge(0, values, done, lanes)
		}
		for gap := 1; gap < lanes; gap *= 2 {
			for i := 0; i < lanes; i += 2 * gap {
				m.merge(i, m.totals, i+gap, 1)
			}
		}
	}
	for ; done < n; done++ {
		m.merge(0, values, done, 1)
	}
}

// sumLeaf is leaf for a plain sum, with the accumulators in registers.
func sumLeaf[T float32 | float64](x []T) T {
	sum := x[0]
	if len(x) < 8 {
		x = x[1:]
	} else {
		a, b, c, d, e, f, g, h := x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
		for x = x[8:]; len(x) >= 8; x = x[8:] {
			a, b, c, d, e, f, g, h = a+x[0], b+x[1], c+x[2], d+x[3], e+x[4], f+x[5], g+x[6], h+x[7]
		}
		sum = ((a + b) + (c + d)) + ((e + f) + (g + h))
	}
	for _, v := range x {
		sum += v
	}
	return sum
}

func isFloatSum(t *ir.Trace) bool {
	if len(t.Insts) != 5 {
		return false
	}
	sum := t.Insts[3]
	return t.Insts[1].Op == ir.Param && t.Insts[2].Op == ir.Param &&
		sum.Op == ir.Add && sum.Type.IsFloat() && sum.A != sum.B && t.Insts[4].A == 3
}

package sorting

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting/quick"
)

// resolveAll turns sorted keys back into positions, and orders the ties from a column on.
func (p *packer) resolveAll(keys []int64, column int) {
	switch {
	case column == len(p.rows.columns):
		p.each(keys, unpack)
	case len(keys) < minShared:
		p.resolve(keys, column)
	default:
		cuts := []int{0}
		for end := 0; end < len(keys); cuts = append(cuts, end) {
			last := keys[min(end+stretch, len(keys))-1] | (1<<p.bits - 1)
			var found bool
			if end, found = slices.BinarySearch(keys, last); found {
				end++
			}
		}
		p.between(keys, cuts, func(p *packer, part []int64) { p.resolve(part, column) })
	}
}

// between calls f on the parts of a run that the cuts, which include both ends, leave.
func (p *packer) between(run []int64, cuts []int, f func(p *packer, part []int64)) {
	p.Share(len(cuts)-1, 2*float64(len(run)/(len(cuts)-1)+1), func(t quick.Team, lo, hi int) {
		h := p.helper()
		h.Team = t
		for i := lo; i < hi; i++ {
			f(h, run[cuts[i]:cuts[i+1]])
		}
	})
}

func (p *packer) resolve(keys []int64, column int) {
	mask := int64(1)<<p.bits - 1
	for len(keys) > 0 {
		start, end := unpackToTie(keys, mask)
		if end-start > 1 {
			p.order(keys[start:end], column, nil)
		}
		keys = keys[end:]
	}
}

// unpackToTie unpacks keys up to the end of their first run of ties, and returns that run.
func unpackToTie(keys []int64, mask int64) (start, end int) {
	for ; start+1 < len(keys) && keys[start]^keys[start+1] > mask; start++ {
		keys[start] &= mask
	}
	first := keys[start]
	for end = start; end < len(keys) && keys[end]^first <= mask; end++ {
		keys[end] &= mask
	}
	return start, end
}

// resolveAt is resolveAll for keys that are only partitioned. It gathers the ties of each rank around it.
func (p *packer) resolveAt(keys []int64, column int, ranks []int) {
	var ties [][]int64
	mask := int64(1)<<p.bits - 1
	for done := 0; len(ranks) > 0 && column < len(p.rows.columns); {
		low, high := keys[ranks[0]]&^mask, keys[ranks[0]]|mask
		start := done + p.Split(keys[done:ranks[0]], low)
		for ; len(ranks) > 0 && keys[ranks[0]] <= high; ranks = ranks[1:] {
			done = ranks[0] + 1
		}
		limit := len(keys)
		if len(ranks) > 0 {
			limit = ranks[0]
		}
		if high+1 < high { // no key is higher
			done = limit
		} else {
			done += p.Split(keys[done:limit], high+1)
		}
		if done-start > 1 {
			ties = append(ties, keys[start:done])
		}
	}
	p.each(keys, unpack)
	for _, run := range ties {
		p.order(run, column, nil)
	}
}

// distribute is order for a column whose words have a narrow span: a counting sort.
func (p *packer) distribute(run []int64, column int, low, high int64) {
	span := int(high-low) + 1
	positions, cuts := scratch[int64](p.Env, dtype.Int64, len(run)), make([]int, span+2)
	solo := p.helper() // the batches must come in order
	solo.each(run, func(p *packer, part []int64, start int) {
		copy(positions[start:], part)
		counts := cuts[2:]
		for _, word := range p.load(column, part) {
			counts[word-low]++
		}
	})
	for i := range span {
		cuts[i+2] += cuts[i+1]
	}
	solo.each(positions, func(p *packer, part []int64, _ int) {
		next := cuts[1:]
		for i, word := range p.load(column, part) {
			run[next[word-low]] = part[i]
			next[word-low]++
		}
	})
	if column+1 < len(p.rows.columns) {
		p.between(run, slices.Compact(cuts), func(p *packer, part []int64) { p.order(part, column+1, nil) })
	}
}

package sorting

import (
	"math/bits"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/sorting/quick"
)

const (
	batch     = 512     // words that are loaded at a time
	stretch   = 1 << 14 // keys in which one thread looks for ties at a time
	maxTally  = 1 << 11 // the widest span of words that is sorted by counting
	minShared = 1 << 15 // the shortest run whose passes are worth sharing out
)

// ArgSort writes to each lane of dst, which is int64, the positions within that lane that
// put its rows in order. Equal rows keep their order, unless ranks ask only for a partition.
func (r *Rows) ArgSort(dst *core.Array, length int, ranks []int) {
	positions := core.Elements[int64](dst)
	nanos := Job{Length: length, Ranks: ranks}.nanos() + 3*float64(length)
	quick.Team{Env: r.env}.Share(len(positions)/length, nanos, func(t quick.Team, lo, hi int) {
		p := r.newPacker(t, length)
		for lane := lo; lane < hi; lane++ {
			p.first = int64(lane * length)
			run := positions[lane*length:][:length]
			p.each(run, number)
			p.order(run, 0, ranks)
		}
	})
}

func number(_ *packer, part []int64, start int) {
	for i := range part {
		part[i] = int64(start + i)
	}
}

// A packer sorts the positions of one lane's rows. It packs as many leading bits of a word
// as fit above each position, sorts these keys as integers, and then does the same for each
// run that ties: with the rest of the word, or with the next.
type packer struct {
	quick.Sorter[int64]
	rows  *Rows
	first int64 // the lane's first row
	bits  uint  // of a position
	words []int64
}

func (r *Rows) newPacker(t quick.Team, length int) *packer {
	return &packer{Sorter: quick.New[int64](t), rows: r, bits: uint(bits.Len(uint(length - 1))), words: make([]int64, min(batch, length))}
}

// helper returns a packer for one of p's threads.
func (p *packer) helper() *packer {
	h := *p
	h.Solo, h.words = true, make([]int64, batch)
	return &h
}

// each calls f on the batches of a run, in threads if it is long.
func (p *packer) each(run []int64, f func(p *packer, part []int64, start int)) {
	if len(run) < minShared {
		p.batches(run, 0, f)
		return
	}
	p.For((len(run)+batch-1)/batch, batch, func(lo, hi int) { p.helper().batches(run[:min(hi*batch, len(run))], lo*batch, f) })
}

func (p *packer) batches(run []int64, start int, f func(p *packer, part []int64, start int)) {
	for ; start < len(run); start += batch {
		f(p, run[start:min(start+batch, len(run))], start)
	}
}

// load returns a column's words for a batch of positions.
func (p *packer) load(column int, positions []int64) []int64 {
	words := p.words[:len(positions)]
	if p.first != 0 {
		for i, position := range positions {
			words[i] = p.first + position
		}
		positions = words
	}
	p.rows.load(words, column, positions)
	return words
}

// order sorts a run of positions whose rows agree before the given column.
func (p *packer) order(run []int64, column int, ranks []int) {
	for ; column < len(p.rows.columns); column++ {
		low, high := p.bounds(run, column)
		if low == high {
			continue
		}
		span := uint64(high - low)
		if span < maxTally && len(run) >= 4*maxTally {
			p.distribute(run, column, low, int(span)+1)
			return
		}
		dropped := uint(max(0, bits.Len64(span)+int(p.bits)-63))
		if p.pack(run, column, low, dropped); dropped == 0 {
			column++
		}
		if ranks == nil {
			p.Sort(run)
			p.resolveAll(run, column)
		} else {
			p.Select(run, ranks)
			p.resolveAt(run, column, ranks)
		}
		return
	}
}

// bounds returns the least and the greatest word. Those of a single batch stay loaded.
func (p *packer) bounds(run []int64, column int) (low, high int64) {
	if len(run) <= batch {
		return p.Bounds(p.load(column, run))
	}
	extremes := make([]int64, (len(run)+batch-1)/batch*2)
	p.each(run, func(p *packer, part []int64, start int) {
		extremes[start/batch*2], extremes[start/batch*2+1] = p.Bounds(p.load(column, part))
	})
	return p.Bounds(extremes)
}

// pack turns positions into keys, straight after bounds.
func (p *packer) pack(run []int64, column int, low int64, dropped uint) {
	if len(run) <= batch {
		packWords(run, p.words, low, dropped, p.bits)
		return
	}
	p.each(run, func(p *packer, part []int64, _ int) { packWords(part, p.load(column, part), low, dropped, p.bits) })
}

func packWords(positions, words []int64, low int64, dropped, bits uint) {
	for i, word := range words[:len(positions)] {
		positions[i] |= int64(uint64(word-low) >> (dropped & 63) << (bits & 63))
	}
}

func unpack(p *packer, keys []int64, _ int) {
	mask := int64(1)<<p.bits - 1
	for i := range keys {
		keys[i] &= mask
	}
}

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
func (p *packer) distribute(run []int64, column int, low int64, span int) {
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

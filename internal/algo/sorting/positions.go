package sorting

import (
	"math/bits"

	"github.com/numjit/numjit/internal/algo/sorting/quick"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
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
			p.orderLane(positions[lane*length:][:length], ranks)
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
	p.For(arith.CeilDiv(len(run), batch), batch, func(lo, hi int) { p.helper().batches(run[:min(hi*batch, len(run))], lo*batch, f) })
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

// orderLane is order for all of a lane's positions, which it need not be given. That
// leaves their memory free for the first words, so that these are loaded only once.
func (p *packer) orderLane(run []int64, ranks []int) {
	if len(p.rows.columns) == 0 {
		p.each(run, number)
		return
	}
	p.each(run, func(p *packer, part []int64, start int) {
		number(p, part, int(p.first)+start)
		p.rows.load(part, 0, part)
	})
	if len(run) > batch && len(p.rows.columns) == 1 && p.IsSorted(run) {
		p.each(run, number)
		return
	}
	low, high := p.Bounds(run)
	dropped := p.excess(low, high)
	switch {
	case low == high:
		p.each(run, number)
		p.order(run, 1, ranks)
		return
	case suitsCounting(run, low, high):
		p.each(run, number)
		p.distribute(run, 0, low, high)
		return
	case len(run) <= batch: // without a closure's allocation
		packInPlace(run, 0, low, dropped, p.bits)
	default:
		p.each(run, func(p *packer, part []int64, start int) { packInPlace(part, start, low, dropped, p.bits) })
	}
	p.sortPacked(run, arith.OneIf(dropped == 0), ranks)
}

// order sorts a run of positions whose rows agree before the given column.
func (p *packer) order(run []int64, column int, ranks []int) {
	for ; column < len(p.rows.columns); column++ {
		if len(run) > batch {
			p.Env.Poll()
		}
		switch low, high := p.bounds(run, column); {
		case low == high:
			continue
		case suitsCounting(run, low, high):
			p.distribute(run, column, low, high)
		default:
			dropped := p.excess(low, high)
			p.pack(run, column, low, dropped)
			p.sortPacked(run, column+arith.OneIf(dropped == 0), ranks)
		}
		return
	}
}

func suitsCounting(run []int64, low, high int64) bool {
	return uint64(high-low) < maxTally && len(run) >= 4*maxTally
}

// excess returns how many bits of words from low to high do not fit in a key.
func (p *packer) excess(low, high int64) uint {
	return uint(max(0, bits.Len64(uint64(high-low))+int(p.bits)-63))
}

// sortPacked sorts keys and turns them back into positions. Ties are ordered from a column on.
func (p *packer) sortPacked(keys []int64, column int, ranks []int) {
	if ranks == nil {
		p.Sort(keys)
		p.resolveAll(keys, column)
	} else {
		p.Select(keys, ranks)
		p.resolveAt(keys, column, ranks)
	}
}

// bounds returns the least and the greatest word. Those of a single batch stay loaded.
func (p *packer) bounds(run []int64, column int) (low, high int64) {
	if len(run) <= batch {
		return p.Bounds(p.load(column, run))
	}
	extremes := make([]int64, arith.CeilDiv(len(run), batch)*2)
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

func packInPlace(words []int64, first int, low int64, dropped, bits uint) {
	for i, word := range words {
		words[i] = int64(uint64(word-low)>>(dropped&63)<<(bits&63)) | int64(first+i)
	}
}

func unpack(p *packer, keys []int64, _ int) {
	mask := int64(1)<<p.bits - 1
	for i := range keys {
		keys[i] &= mask
	}
}

package quick

import (
	"math/bits"
	"slices"
)

// sortedWhole is the length up to which Select sorts.
const sortedWhole = 256

// Select puts the keys of the given ranks, which ascend, where Sort would, with no
// greater key before one and no lesser key after it. The same input always gives the
// same arrangement.
func (s Sorter[K]) Select(keys []K, ranks []int) {
	s.selectIn(whole(keys), ranks, 0, 2*bits.Len(uint(len(keys))))
}

// selectIn works on the part that starts at the rank first. The samples are fixed, so an
// input can defeat them: when the tries run out, it sorts.
func (s Sorter[K]) selectIn(p part[K], ranks []int, first, tries int) {
	for ; len(ranks) > 0 && p.low < p.high; tries-- {
		n := len(p.keys)
		if n <= sortedWhole || tries == 0 || len(ranks) > n/64 {
			s.Sort(p.keys)
			return
		}
		// Aim a little to the inside of the ranks, so that they end up in the shorter half.
		from, to := (ranks[0]-first)*sampleLength/n, (ranks[len(ranks)-1]-first)*sampleLength/n
		aim := median(int64(from-(sampleLength-1-from)/4-2), sampleLength/2, int64(to+to/4+2))
		front, back := p.cut(s.sample(p.keys, uint64(tries))[aim], s.Split)
		i, _ := slices.BinarySearch(ranks, first+len(front.keys))
		s.selectIn(front, ranks[:i], first, tries-1)
		p, ranks, first = back, ranks[i:], first+len(front.keys)
	}
}

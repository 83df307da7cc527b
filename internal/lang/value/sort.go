package value

import (
	"math"
	"math/bits"
	"slices"

	"github.com/numjit/numjit/dtype"
)

// Sort puts the items of l in order, stably and with nothing but "<". The key may be nil.
//
// Where the keys are numbers or text, or tuples that start so, each gets a rank: a word
// whose order agrees with theirs. A radix sort of the ranks does most of the work, and a
// merge sort that compares the keys does the rest.
func (l *List) Sort(r *Run, key any, reverse bool) {
	items := l.Items
	l.Items = nil // so that keys and comparisons cannot change it unnoticed
	defer func() { l.Items = items }()
	keys := items
	if key != nil && len(items) <= fewItems {
		held := BlankList(r, 2*len(items), 0) // so that a census sees the items and their keys
		r.build(held)
		defer r.built()
		keys = held.Items[copy(held.Items, items):]
		r.applyEach(key, items, keys)
	} else if key != nil {
		found, source := BlankList(r, 0, len(items)), &SeqIter{Seq: Tuple(items)}
		r.build(Tuple{source, found})
		defer r.built()
		found.extendBy(r, source, NewMapped(key, Zip{}))
		keys = found.Items
	}
	s := sorter{r: r, keys: keys}
	var orderSpace [fewItems]ranked
	var itemSpace [len(orderSpace)]any
	order, unsorted := orderSpace[:min(len(items), len(orderSpace))], itemSpace[:]
	if len(items) > len(order) {
		order = allocate[[]ranked](r, len(items))
	}
	for i := range order {
		if order[i].index = i; reverse { // equal items keep their order if it is reversed twice
			order[i].index = len(order) - 1 - i
		}
	}
	s.sort(order)
	if reverse {
		slices.Reverse(order)
	}
	if len(items) > len(unsorted) {
		unsorted, items = items, allocate[[]any](r, len(items))
	} else {
		copy(unsorted, items)
	}
	for i, at := range order {
		items[i] = unsorted[at.index]
	}
	if l.Items != nil {
		Raise(ValueError, "list modified during sort")
	}
}

// A sort of so few items allocates little, and needs no driver for its key.
const fewItems = 16

func (r *Run) applyEach(function any, items, results []any) {
	r.Enter()
	defer r.Leave()
	for i, item := range items {
		r.Tick()
		results[i] = CallOne(r, function, item)
	}
}

type ranked struct {
	rank  uint64
	index int
}

type sorter struct {
	r     *Run
	keys  []any
	exact bool // whether keys of one rank are equal
	spare []ranked
}

// The kinds of key that have ranks. Ranks of two kinds cannot be compared.
const (
	rankedInt = 1 << iota
	rankedFloat
	rankedText
	rankedTuple // together with the kind of its first item
	unranked
)

// sharedPrefix returns how many bytes all keys start with, if they are strings.
func sharedPrefix(r *Run, keys []any) int {
	prefix := ""
	for i, key := range keys {
		s, _ := key.(string)
		if i == 0 {
			prefix = s
		}
		r.pollIfLong(len(prefix))
		n := 0
		for n < min(len(s), len(prefix)) && s[n] == prefix[n] {
			n++
		}
		if prefix = prefix[:n]; n == 0 {
			break
		}
	}
	return len(prefix)
}

func sortRank(key any, shared int) (rank uint64, kind int) {
	switch x := key.(type) {
	case int:
		return uint64(x) ^ 1<<63, rankedInt
	case float64:
		if x != x {
			return 0, unranked
		}
		word := math.Float64bits(x + 0) // -0 is 0
		return word ^ (uint64(int64(word)>>63) | 1<<63), rankedFloat
	case string:
		return bits.ReverseBytes64(TextHead(x[shared:])), rankedText
	case Scalar:
		switch x.DType {
		case dtype.Int64:
			return sortRank(int(x.Bits), 0)
		case dtype.Float64:
			return sortRank(math.Float64frombits(x.Bits), 0)
		}
	case Tuple:
		if len(x) > 0 {
			if _, nested := x[0].(Tuple); !nested {
				rank, kind = sortRank(x[0], 0)
				return rank, kind | rankedTuple
			}
		}
	}
	return 0, unranked
}

func (s *sorter) sort(order []ranked) {
	const leastForRadix = 256
	kind, inOrder, shared, short := 0, true, sharedPrefix(s.r, s.keys), true
	for i := range order {
		rank, own := sortRank(s.keys[order[i].index], shared)
		if i > 0 && own != kind || own&unranked != 0 {
			for j := range i {
				order[j].rank = 0
			}
			s.mergeSort(order)
			return
		}
		if text, ok := s.keys[order[i].index].(string); ok && len(text) > shared {
			short = short && len(text)-shared <= MaxKeyText && text[len(text)-1] != 0
		}
		order[i].rank, kind, inOrder = rank, own, inOrder && (i == 0 || order[i-1].rank <= rank)
	}
	if s.exact = kind == rankedInt || kind == rankedFloat || kind == rankedText && short; inOrder && s.exact {
		return
	} else if inOrder || len(order) < leastForRadix && kind&rankedTuple != 0 {
		s.mergeSort(order)
		return
	}
	s.radixSort(order)
	for len(order) > 0 && !s.exact {
		n := 1
		for n < len(order) && order[n].rank == order[0].rank {
			n++
		}
		s.breakTie(order[:n], 1)
		order = order[n:]
	}
}

// breakTie orders keys of one rank. Where many tuples have equal items before a column, it ranks them by that.
func (s *sorter) breakTie(order []ranked, column int) {
	const least, maxColumns = 64, 8 // fewer must be compared as in insertionSort
	if len(order) < least || column == maxColumns || !s.rankColumn(order, column) {
		s.mergeSort(order)
		return
	}
	s.radixSort(order)
	for len(order) > 0 {
		n := 1
		for n < len(order) && order[n].rank == order[0].rank {
			n++
		}
		s.breakTie(order[:n], column+1)
		order = order[n:]
	}
}

// rankColumn ranks tuples by a column, if that decides their order as far as the ranks differ. Otherwise it changes nothing.
func (s *sorter) rankColumn(order []ranked, column int) bool {
	first, _ := s.keys[order[0].index].(Tuple)
	if len(first) <= column {
		return false
	}
	_, kind := sortRank(first[column], 0)
	for _, x := range order {
		s.r.Tick()
		key, _ := s.keys[x.index].(Tuple)
		if len(key) <= column {
			return false
		}
		before, ok := quickOrder(key[column-1], first[column-1])
		if _, own := sortRank(key[column], 0); !ok || before != 0 || own != kind || own&(unranked|rankedTuple) != 0 {
			return false
		}
	}
	for i, x := range order {
		order[i].rank, _ = sortRank(s.keys[x.index].(Tuple)[column], 0)
	}
	return true
}

// radixSort orders by rank. It deals by the highest byte in which ranks differ, and then each pile in turn.
func (s *sorter) radixSort(order []ranked) {
	const few = 40
	if len(order) <= few {
		for i, x := range order {
			for ; i > 0 && x.rank < order[i-1].rank; i-- {
				order[i] = order[i-1]
			}
			order[i] = x
		}
		return
	}
	s.r.Tick()
	lowest, highest := order[0].rank, order[0].rank
	for _, x := range order {
		lowest, highest = min(lowest, x.rank), max(highest, x.rank)
	}
	if lowest == highest {
		return
	}
	shift := uint(max(bits.Len64(highest-lowest)-8, 0)) & 63
	var next [256]int
	for _, x := range order {
		next[uint8((x.rank-lowest)>>shift)]++
	}
	start := 0
	for pile, n := range next {
		next[pile], start = start, start+n
	}
	for _, x := range s.copyOf(order) {
		at := &next[uint8((x.rank-lowest)>>shift)]
		order[*at] = x
		*at++
	}
	start = 0
	for _, end := range next {
		if end-start > 1 {
			s.radixSort(order[start:end])
		}
		start = end
	}
}

func (s *sorter) copyOf(part []ranked) []ranked {
	s.spare = append(grow(s.r, s.spare[:0], len(part)), part...)
	return s.spare
}

func (s *sorter) less(a, b ranked) bool {
	if a.rank != b.rank || s.exact {
		return a.rank < b.rank
	}
	s.r.Tick()
	return Less(s.r, s.keys[a.index], s.keys[b.index])
}

// mergeSort takes linear time on what is sorted already.
func (s *sorter) mergeSort(order []ranked) {
	const few = 64
	if len(order) < few {
		s.insertionSort(order)
		return
	}
	half := len(order) / 2
	s.mergeSort(order[:half])
	if s.mergeSort(order[half:]); !s.less(order[half], order[half-1]) {
		return
	}
	left, right, out := s.copyOf(order[:half]), order[half:], 0
	for ; len(left) > 0 && len(right) > 0; out++ {
		if s.less(right[0], left[0]) {
			order[out], right = right[0], right[1:]
		} else {
			order[out], left = left[0], left[1:]
		}
	}
	copy(order[out:], left)
}

// firstRun puts the items at the start that already rise or fall in order, and counts them.
func (s *sorter) firstRun(order []ranked) int {
	n := min(1, len(order))
	rise := func() int {
		for n < len(order) && !s.less(order[n], order[n-1]) {
			n++
		}
		return n
	}
	if rise() == len(order) || n > 1 && s.less(order[0], order[n-1]) {
		return n
	}
	tie := 0 // where the last stretch of equal items starts: reversed twice, it keeps its order
	for first := n; n < len(order); n++ {
		if n == first || s.less(order[n], order[n-1]) {
			slices.Reverse(order[tie:n])
			tie = n
		} else if s.less(order[n-1], order[n]) {
			break
		}
	}
	slices.Reverse(order[tie:n])
	slices.Reverse(order[:n])
	return rise()
}

// insertionSort makes the comparisons that CPython makes on a short list. So keys that
// have no total order, such as NaNs, end up as they do there.
func (s *sorter) insertionSort(order []ranked) {
	for n := s.firstRun(order); n < len(order); n++ {
		x, low, high := order[n], 0, n
		for low < high {
			if middle := (low + high) / 2; s.less(x, order[middle]) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		copy(order[low+1:], order[low:n])
		order[low] = x
	}
}

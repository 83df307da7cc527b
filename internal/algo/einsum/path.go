package einsum

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Problem is what NumPy's einsum_path plans for. A step of a path names the positions of the
// terms that it takes from the list, and its result joins the end.
type Problem struct {
	Terms  [][]Label
	Output []Label
	Sizes  Sizes
	Limit  float64 // the most elements of an intermediate result
	Poll   func()
}

// A step is one contraction.
type step struct {
	positions      []int
	labels, result []Label   // all those involved, and those that are still needed
	remaining      [][]Label // the terms afterwards
	flops          float64
}

func (p *Problem) contract(terms [][]Label, positions ...int) step {
	s := step{positions: positions}
	for i, term := range terms {
		if slices.Contains(positions, i) {
			s.labels = append(s.labels, term...)
		} else {
			s.remaining = append(s.remaining, term)
		}
	}
	slices.SortFunc(s.labels, func(a, b Label) int { return cmp.Or(p.Sizes.Of(a)-p.Sizes.Of(b), int(a)-int(b)) })
	s.labels = slices.Compact(s.labels)
	s.result = slices.DeleteFunc(slices.Clone(s.labels), func(l Label) bool { return !Needed(l, s.remaining, p.Output, -1, -1) })
	s.remaining = append(s.remaining, s.result)
	operations := max(len(positions)-1, 1) + min(len(s.labels)-len(s.result), 1)
	s.flops = p.Sizes.count(s.labels) * float64(operations)
	return s
}

func everything(terms [][]Label) []int {
	positions := make([]int, len(terms))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// Naive returns the path of one step.
func (p *Problem) Naive() [][]int { return [][]int{everything(p.Terms)} }

// IsTrivial reports whether no other path can be better.
func (p *Problem) IsTrivial() bool {
	whole := p.contract(p.Terms, everything(p.Terms)...)
	return len(p.Terms) <= 2 || len(whole.labels) == len(whole.result)
}

// Largest returns the size of the largest operand, or of the output.
func (p *Problem) Largest() float64 {
	size := p.Sizes.count(p.Output)
	for _, term := range p.Terms {
		size = max(size, p.Sizes.count(term))
	}
	return size
}

// Greedy takes the pair that frees the most elements each time, and outer products only if it must.
func (p *Problem) Greedy() (path [][]int) {
	terms := p.Terms
	budget := p.contract(terms, everything(terms)...).flops
	for len(terms) > 1 {
		best, ok := p.bestPair(terms, len(path), budget, false)
		if !ok {
			best, ok = p.bestPair(terms, 0, budget, true)
		}
		if !ok {
			return append(path, everything(terms))
		}
		path, terms, budget = append(path, best.positions), best.remaining, budget-best.flops
	}
	return path
}

// bestPair breaks ties as NumPy does, in favour of pairs that were possible earlier. The last fresh terms are results.
func (p *Problem) bestPair(terms [][]Label, fresh int, budget float64, outer bool) (best step, ok bool) {
	var mostFreed float64
	age := func(s step) int { return max(s.positions[1]-(len(terms)-1-fresh), 0) }
	for i := range terms {
		p.Poll()
		for j := i + 1; j < len(terms); j++ {
			if !outer && !slices.ContainsFunc(terms[i], func(l Label) bool { return slices.Contains(terms[j], l) }) {
				continue
			}
			s := p.contract(terms, i, j)
			size := p.Sizes.count(s.result)
			freed := p.distinct(terms[i]) + p.distinct(terms[j]) - size
			if size <= p.Limit && s.flops <= budget && (!ok || cmp.Or(cmp.Compare(mostFreed, freed), cmp.Compare(s.flops, best.flops), age(s)-age(best)) < 0) {
				best, mostFreed, ok = s, freed, true
			}
		}
	}
	return best, ok
}

// distinct returns the size of a term's diagonal.
func (p *Problem) distinct(term []Label) float64 {
	return p.Sizes.count(slices.Compact(slices.Sorted(slices.Values(term))))
}

// Optimal tries every order of pairs, and takes the cheapest of those that get furthest within the limit.
func (p *Problem) Optimal() [][]int {
	var best [][]int
	left, least := p.Terms, 0.0
	var search func(terms [][]Label, path [][]int, flops float64)
	search = func(terms [][]Label, path [][]int, flops float64) {
		if p.Poll(); len(left) == 1 && flops >= least {
			return
		} else if len(terms) < len(left) || len(terms) == len(left) && flops < least {
			best, left, least = slices.Clone(path), terms, flops
		}
		for i := range terms {
			for j := i + 1; j < len(terms); j++ {
				if s := p.contract(terms, i, j); p.Sizes.count(s.result) <= p.Limit {
					search(s.remaining, append(path, s.positions), flops+s.flops)
				}
			}
		}
	}
	if search(p.Terms, nil, 0); len(left) > 1 {
		return append(best, everything(left))
	}
	return best
}

// Report describes a path in NumPy's form. It fails unless the path leaves one term.
func (p *Problem) Report(path [][]int) string {
	var rows strings.Builder
	terms, flops, scaling, largest := p.Terms, 1.0, 0, 0.0
	for n, positions := range path {
		var taken [][]Label
		sorted := slices.Sorted(slices.Values(positions))
		for k, i := range slices.Backward(sorted) {
			if i < 0 || i >= len(terms) || k > 0 && i == sorted[k-1] {
				fault.Raise(fault.Index, "einsum: step %d of the path takes %v from %d operands", n, positions, len(terms))
			}
			taken = append(taken, terms[i])
		}
		s := p.contract(terms, positions...)
		if terms = s.remaining; n == len(path)-1 {
			terms[len(terms)-1] = p.Output
		}
		flops, scaling, largest = flops+s.flops, max(scaling, len(s.labels)), max(largest, p.Sizes.count(s.result))
		fmt.Fprintf(&rows, "\n%4d    %24s %40s", len(s.labels), p.spell(taken, terms[len(terms)-1]), p.spell(terms, p.Output))
	}
	if len(terms) != 1 {
		fault.Raise(fault.Runtime, "Invalid einsum_path is specified: %d more operands has to be contracted.", len(terms)-1)
	}
	whole, rule := p.contract(p.Terms, everything(p.Terms)...), strings.Repeat("-", 74)
	return fmt.Sprintf(`  Complete contraction:  %s
         Naive scaling:  %d
     Optimized scaling:  %d
      Naive FLOP count:  %.3e
  Optimized FLOP count:  %.3e
   Theoretical speedup:  %.3f
  Largest intermediate:  %.3e elements
%s
%6s %24s %40s
%s%s`, p.spell(p.Terms, p.Output), len(whole.labels), scaling, whole.flops, flops, whole.flops/flops, largest,
		rule, "scaling", "current", "remaining", rule, &rows)
}

// spell writes subscripts, with letters that the problem does not use for the axes of an ellipsis.
func (p *Problem) spell(inputs [][]Label, output []Label) string {
	spare := slices.DeleteFunc([]Label(letters), func(l Label) bool { return p.Sizes.find(l) >= 0 })
	var terms []string
	for _, term := range append(slices.Clip(inputs), output) {
		var text strings.Builder
		for _, l := range term {
			if back := int(l) - firstBroadcast; back >= 0 && back < len(spare) {
				l = spare[len(spare)-1-back]
			}
			text.WriteString(l.String())
		}
		terms = append(terms, text.String())
	}
	return strings.Join(terms[:len(inputs)], ",") + "->" + terms[len(inputs)]
}

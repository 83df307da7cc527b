package np

import (
	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/base/fault"
)

// WithOptimize says how EinsumPath chooses its path: "greedy" (the default), "optimal", false for one
// step, a Tuple of such a name and the most elements of an intermediate result, or a [][]int that is the path.
func WithOptimize(strategy any) Option { return keyword("optimize", strategy) }

// EinsumPath returns NumPy's order of contracting the operands, and a report of it for people. Each step
// gives the positions of the operands that it takes from the list, and its result joins the end. It fails
// for a given path that does not leave one operand. Option, after the operands: WithOptimize.
// Einsum itself always chooses a cheap order of its own.
func EinsumPath(subscripts string, operands ...any) (path [][]int, report string) {
	values, opts := splitOptions(operands)
	c := begin("einsum_path", opts, "optimize")
	s := newSummation(&c, subscripts, values)
	p := &einsum.Problem{Output: s.output, Sizes: s.sizes, Terms: s.written, Poll: c.Env.Poll}
	path = c.contractionPath(p)
	return path, p.Report(path)
}

func (c *call) contractionPath(p *einsum.Problem) [][]int {
	if path, ok := c.givenPath(); ok {
		return path
	}
	strategy := orElse(c.Any("optimize"), !c.IsNone("optimize"))
	if p.Limit = p.Largest(); isSequence(strategy) {
		pair := c.items(strategy)
		if len(pair) != 2 {
			c.Fail(fault.Type, "did not understand the path %v", strategy)
		}
		strategy, p.Limit = pair[0], c.float(pair[1])
	}
	switch _, isName := strategy.(string); {
	case !isName && strategy != true && strategy != false:
		c.Fail(fault.Type, "did not understand the path %v", strategy)
	case strategy == false || p.IsTrivial():
		return p.Naive()
	case strategy == "optimal":
		return p.Optimal()
	case strategy != "greedy" && strategy != true:
		c.Fail(fault.Key, "there is no path named '%s'", strategy)
	}
	return p.Greedy()
}

// givenPath returns the optimize keyword if that is a path, which NumPy starts with the word "einsum_path".
func (c *call) givenPath() (path [][]int, ok bool) {
	given := c.Any("optimize")
	if path, ok = given.([][]int); ok || !isSequence(given) {
		return path, ok
	}
	steps := c.items(given)
	if len(steps) == 0 || steps[0] != "einsum_path" {
		return nil, false
	}
	for _, step := range steps[1:] {
		path = append(path, integers("einsum_path", step))
	}
	return path, true
}

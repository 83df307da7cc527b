package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
)

// copyGraph returns a copy of the graph for the planner to change. Nodes that are written twice
// become one, and so do loops, so that reductions over the same blocks share a pass.
func copyGraph(roots []*graph.Node) []*graph.Node {
	copies, known, loops := map[*graph.Node]*graph.Node{}, map[string]*graph.Node{}, map[string]*graph.Loop{}
	graph.Walk(roots, func(n *graph.Node) bool { return n.Size() > 0 }, func(n *graph.Node) {
		c := new(*n)
		c.Args, c.ID = nil, len(copies)
		key := fault.Must(json.Marshal(n))
		if n.Size() > 0 { // an empty array needs nothing
			for _, arg := range n.Args {
				c.Args, key = append(c.Args, copies[arg]), fmt.Append(key, " ", copies[arg].ID)
			}
		}
		if n.Loop != nil {
			name := fmt.Sprint(*n.Loop)
			if loops[name] == nil {
				loops[name] = new(*n.Loop)
			}
			c.Loop = loops[name]
		}
		if key = fmt.Appendf(key, " %p %p ", c.Loop, n.Func); n.Data != nil {
			key = append(key, n.Data.Identity()...)
			c.Data = new(*n.Data)
		}
		if known[string(key)] == nil {
			known[string(key)] = c
		}
		copies[n] = known[string(key)]
	})
	roots = slices.Clone(roots)
	for i, root := range roots {
		roots[i] = copies[root]
	}
	return roots
}

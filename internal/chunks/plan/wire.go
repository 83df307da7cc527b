package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/format/zarr"
)

// Version is that of a plan's JSON, and of what a task makes of it. It goes up with any change to either.
const Version = 1

// ErrUnusable is the cause of a failure that trying again will not cure.
var ErrUnusable = errors.New("this worker cannot run the plan")

// Unusable fails with ErrUnusable.
func Unusable(format string, args ...any) {
	fault.Raise(fault.Value, "%w: "+format, append([]any{ErrUnusable}, args...)...)
}

// The JSON of a plan. Its parts refer to each other by position.
type (
	envelope struct {
		Version int             `json:"version"`
		Memory  int             `json:"memory"` // no part of the ID, so that a run with more or less can resume
		ID      string          `json:"id"`     // the digest of Plan
		Plan    json.RawMessage `json:"plan"`
	}
	wirePlan struct {
		Work   string        `json:"work"`
		Stamps []string      `json:"stamps"`
		Loops  []*graph.Loop `json:"loops"`
		Nodes  []wireNode    `json:"nodes"`
		Stages []wireStage   `json:"stages"`
	}
	wireNode struct {
		*graph.Node
		Args []int            `json:"args,omitempty"`
		Loop int              `json:"loop,omitempty"` // from 1
		Data *dataset.Dataset `json:"data,omitempty"`
	}
	wireStage struct {
		*Stage
		Roots []int `json:"roots"`
	}
)

func ids(nodes []*graph.Node) (ids []int) {
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Encode returns the plan as JSON, and its ID, which also depends on the stamps of the inputs.
func (p *Plan) Encode(stamps []string) (data []byte, id string) {
	w := wirePlan{Stamps: stamps}
	if p.Work != nil {
		w.Work = p.Work.String()
	}
	for _, n := range p.nodes {
		if n.Loop != nil && !slices.Contains(w.Loops, n.Loop) {
			w.Loops = append(w.Loops, n.Loop)
		}
		w.Nodes = append(w.Nodes, wireNode{n, ids(n.Args), slices.Index(w.Loops, n.Loop) + 1, n.Data})
	}
	for _, s := range p.Stages {
		w.Stages = append(w.Stages, wireStage{s, ids(s.Roots)})
	}
	body := fault.Must(json.Marshal(w))
	return fault.Must(json.Marshal(envelope{Version, p.Memory, digest(body), body})), digest(body)
}

// Maps returns the nodes whose function is code.
func (p *Plan) Maps() []*graph.Node {
	return slices.DeleteFunc(slices.Clone(p.nodes), func(n *graph.Node) bool { return n.Kind != graph.Map })
}

// Decode returns the plan that Encode gave, without its Outputs and Held. It reaches stores only through open.
func Decode(data []byte, open func(name string) zarr.Store, funcs map[string]*graph.Func) (p *Plan, id string) {
	var e envelope
	if err := json.Unmarshal(data, &e); err != nil {
		Unusable("it is damaged: %w", err)
	} else if e.Version != Version {
		Unusable("it has version %d, and the worker knows version %d; run the same release on both sides", e.Version, Version)
	} else if digest(e.Plan) != e.ID {
		Unusable("it is damaged: its digest does not match")
	}
	var w wirePlan
	if err := json.Unmarshal(e.Plan, &w); err != nil {
		Unusable("it is damaged: %w", err)
	}
	p = &Plan{Memory: e.Memory, Work: open(w.Work)}
	nodes := func(ids []int) (found []*graph.Node) {
		for _, id := range ids {
			if id < 0 || id >= len(p.nodes) {
				Unusable("it is damaged: there is no node %d", id)
			}
			found = append(found, p.nodes[id])
		}
		return found
	}
	for id, wn := range w.Nodes {
		n := wn.Node
		if n == nil || wn.Loop < 0 || wn.Loop > len(w.Loops) {
			Unusable("it is damaged: node %d is incomplete", id)
		}
		if n.ID, n.Args, n.Data = id, nodes(wn.Args), wn.Data; wn.Loop > 0 {
			n.Loop = w.Loops[wn.Loop-1]
		}
		if n.Data != nil {
			n.Data.Bind(open)
		}
		if n.Kind == graph.Map {
			if n.Func = funcs[n.Op]; n.Func == nil {
				Unusable("it maps the function %q over blocks, which the worker was not given", n.Op)
			}
		}
		p.nodes = append(p.nodes, n)
	}
	for i, ws := range w.Stages {
		if ws.Stage == nil || len(ws.Roots) == 0 {
			Unusable("it is damaged: stage %d is incomplete", i)
		}
		ws.Stage.Roots = nodes(ws.Roots)
		p.Stages = append(p.Stages, ws.Stage)
	}
	return p, e.ID
}

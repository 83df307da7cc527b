package plan

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
)

// Describe returns a table of the stages for up to so many workers, and the totals.
func (p *Plan) Describe(workers int) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) } // it writes to memory
	row("stage\ttasks\tat once\teach\treads\twrites\twork")
	tasks, read, written, spilled := 0, 0, 0, 0
	for i, s := range p.Stages {
		row("%d\t%d\t%d\t%s\t%s\t%s\t%s", i+1, s.Tasks().Len(), p.Workers(s, workers), size(s.Peak), size(s.Read), size(s.Written), p.work(s))
		tasks, read, written = tasks+s.Tasks().Len(), read+s.Read, written+s.Written
		for _, root := range s.Roots {
			if p.destination(root.Data) == spill {
				spilled += root.NBytes()
			}
		}
	}
	_ = table.Flush()
	fmt.Fprintf(&text, "%d %s, peak memory %s of %s, %s read, %s written", tasks, map[bool]string{true: "task", false: "tasks"}[tasks == 1],
		size(p.Peak(workers)), size(p.Memory), size(read), size(written))
	if spilled > 0 {
		fmt.Fprintf(&text, ", %s of that to %s", size(spilled), spill)
	}
	return text.String()
}

const spill = "the work folder"

func (p *Plan) destination(d *dataset.Dataset) string {
	switch {
	case d.Format == dataset.Zarr:
		return d.Store
	case slices.Contains(p.Held, d):
		return "memory"
	case slices.ContainsFunc(p.Outputs, func(o Output) bool { return o.Data == d }):
		return "the file"
	}
	return spill
}

// work names the operations of a stage, and where their results go.
func (p *Plan) work(s *Stage) string {
	const most = 6
	var names, places []string
	s.Walk(func(n *graph.Node) {
		name := n.Op
		switch {
		case s.Reads(n) || n.Kind == graph.View || n.Kind == graph.Scalar:
			return
		case n.Kind == graph.Fold && n.Loop.Merges:
			name = "merge"
		case n.Kind == graph.Fold && name != graph.Product && name != graph.Histogram:
			name = "reduce " + name
		case name == "":
			name = string(n.Kind)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	})
	if len(names) > most {
		names = append(names[:most-1], "…")
	} else if len(names) == 0 {
		names = []string{"rechunk to " + layout.Format(s.Roots[0].Data.Chunks)}
	}
	for _, root := range s.Roots {
		if place := p.destination(root.Data); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return strings.Join(names, ", ") + " → " + strings.Join(places, ", ")
}

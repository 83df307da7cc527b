// Package kernel turns operations on arrays into loops and runs them.
//
// All work goes one way: it is described by a signature, the signature finds a Plan, and
// the plan runs (signature.go, plan.go). The work is one eager call (call.go) or a graph
// of lazy arrays (node.go, graph.go).
//
// The first time, the plan is worked out on placeholders, which are headers without memory
// (recorder.go). A graph is cut into kernels (cut.go). A builder lists the terms of each,
// which are compiled once (builder.go, emit.go, cache.go), and merges, reorders and tiles
// the loops around them (nest.go, elementwise.go, reduce.go).
package kernel

// Package conformance holds scripts together with what NumPy printed for them, and the
// test that runs them in-process.
//
//	go test ./conformance                         every case, in every mode
//	go test ./conformance -run Cases/sort         one area
//	go test ./conformance -run 'Cases/sort/12$'   one case
//
// After the package name, -jit=off or -jit=force sets the tracer's mode, and -show=N
// prints the first N failures of each area in full. NUMJIT_BACKEND=portable in the
// environment selects the portable back end.
//
// A case that fails must be in pending.txt, which may only shrink, or in differences.txt,
// where we differ from NumPy on purpose. A listed case that passes fails the test until
// its line is removed.
//
// The folder differential holds a generator of fresh cases, which needs NumPy. What it
// has found is in cases/differential.jsonl.
package conformance

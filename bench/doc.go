// Package bench holds the benchmarks behind docs/reference/performance.md: Go benchmarks beside
// plain loops and gonum, and the workloads of the race against NumPy.
package bench

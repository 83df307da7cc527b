// Package bench holds the benchmarks behind docs/performance.md: Go benchmarks beside
// plain loops and gonum, and the workloads of the race against NumPy.
package bench

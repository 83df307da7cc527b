//go:build !race

package testkit

// Race reports whether the race detector is on, under which a sync.Pool drops some of what it is given.
const Race = false

// Package layers holds the test that keeps imports pointing one way, as docs/architecture.md
// draws them. It exports nothing.
package layers

//go:build !amd64

package move

import "unsafe"

// Other processors leave the whole of a mask to the loops in Go.

func listBlocks([]int, []byte, int) (done, count int) { return 0, 0 }

func compressBlocks(_, _ unsafe.Pointer, _, _ int, _ []byte) (done, count int) { return 0, 0 }

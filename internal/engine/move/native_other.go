//go:build !amd64

package move

import "unsafe"

// Other processors leave everything to the loops in Go.

func largestInBlocks([]uint) (done int, top uint) { return 0, 0 }

func listBlocks([]int, []byte, int) (done, count int) { return 0, 0 }

func compressBlocks(_, _ unsafe.Pointer, _, _ int, _ []byte) (done, count int) { return 0, 0 }

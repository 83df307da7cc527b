//go:build !amd64 && !arm64

package exec

import "unsafe"

func enter(uintptr, unsafe.Pointer, int, int, int) uint64 {
	panic("exec: no native back end for this architecture")
}

func enterLarge(code uintptr, first unsafe.Pointer, second, third, fourth int) uint64 {
	return enter(code, first, second, third, fourth)
}

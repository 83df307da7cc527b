//go:build !amd64

package exec

import "unsafe"

func enter(uintptr, unsafe.Pointer, int, int, int) uint64 {
	panic("exec: no native back end for this architecture")
}

func enterLarge(code uintptr, rdi unsafe.Pointer, rsi, r8, r9 int) uint64 {
	return enter(code, rdi, rsi, r8, r9)
}

package exec

import "unsafe"

//go:noescape
func enter(code uintptr, rdi unsafe.Pointer, rsi, r8, r9 int) uint64

//go:noescape
func enterLarge(code uintptr, rdi unsafe.Pointer, rsi, r8, r9 int) uint64

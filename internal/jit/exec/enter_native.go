//go:build amd64 || arm64

package exec

import "unsafe"

//go:noescape
func enter(code uintptr, first unsafe.Pointer, second, third, fourth int) uint64

//go:noescape
func enterLarge(code uintptr, first unsafe.Pointer, second, third, fourth int) uint64

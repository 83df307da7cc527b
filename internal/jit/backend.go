package jit

import (
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/amd64"
	"github.com/numjit/numjit/internal/jit/target/arm64"
)

// Fallbacks counts the kernels and graphs that were to be native, but are portable.
var Fallbacks atomic.Int64

// backEnd returns the code generator of a level. The portable one has none.
func backEnd(level cpu.Level) target.BackEnd {
	switch level {
	case cpu.AVX2, cpu.AVX512:
		return amd64.BackEnd(level)
	case cpu.NEON:
		return arm64.BackEnd{}
	}
	return nil
}

// CapabilitiesOf says what the code of a level can do.
func CapabilitiesOf(level cpu.Level) target.Capabilities {
	if native := backEnd(level); native != nil {
		return native.Capabilities()
	}
	return target.Capabilities{}
}

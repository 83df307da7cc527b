package jit

import (
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/amd64"
)

// backEnd returns the code generator of a level. The portable one has none.
func backEnd(level cpu.Level) target.BackEnd {
	if level == cpu.AVX2 || level == cpu.AVX512 {
		return amd64.BackEnd(level)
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

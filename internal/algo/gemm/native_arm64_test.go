package gemm

import (
	"testing"

	"github.com/numjit/numjit/internal/algo/gemm/neon"
	"github.com/numjit/numjit/internal/base/cpu"
)

func TestPortableLevelMapsNoCode(t *testing.T) {
	defer func(active cpu.Level, loaded [2]*neon.Kernels) { cpu.Active, kernels = active, loaded }(cpu.Active, kernels)
	for active := range cpu.Supported + 1 {
		cpu.Active, kernels = active, [2]*neon.Kernels{}
		if got := startingLevel(); got != active || (kernels[0] == nil) != (active == cpu.Portable) {
			t.Errorf("%v: the level is %v, and the kernels are %v", active, got, kernels)
		}
	}
}

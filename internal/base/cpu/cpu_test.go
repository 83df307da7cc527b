package cpu

import "testing"

func TestChooseNeverExceedsTheMachine(t *testing.T) {
	defer func(level Level) { Supported = level }(Supported)
	Supported = AVX2
	for name, want := range map[string]Level{"": AVX2, "portable": Portable, "avx2": AVX2, "avx512": AVX2, "neon": AVX2} {
		if got := choose(name); got != want {
			t.Errorf("%q chooses %v, want %v", name, got, want)
		}
	}
}

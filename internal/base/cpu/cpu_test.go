package cpu

import "testing"

func TestChooseNeverExceedsTheMachine(t *testing.T) {
	defer func(level Level) { Supported = level }(Supported)
	Supported = Portable + 1 // AVX2 or NEON
	for name, want := range map[string]Level{"": Supported, "portable": Portable, "avx2": Supported, "avx512": Supported, "neon": Supported} {
		if got := choose(name); got != want {
			t.Errorf("%q chooses %v, want %v", name, got, want)
		}
	}
}

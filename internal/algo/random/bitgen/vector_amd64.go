package bitgen

import "github.com/numjit/numjit/internal/base/cpu"

// Each vector function does the start of a job, and returns how many elements that was.

const pcgLanes = 16

// lanes are successive states of a PCG, which each jump over the others.
type lanes struct {
	hi, lo [pcgLanes]uint64
	jump   step
}

func (p *PCG) vectorFill(dst []uint64) int {
	n := len(dst) &^ (pcgLanes - 1)
	if cpu.Active < cpu.AVX512 || n < 6*pcgLanes {
		return 0
	}
	l := lanes{jump: p.step.times(uint128{0, pcgLanes})}
	state := p.state
	for i := range pcgLanes {
		state = p.step.apply(state)
		l.hi[i], l.lo[i] = state.hi, state.lo
	}
	pcgAVX512(&dst[0], n, &l)
	p.state = uint128{l.hi[pcgLanes-1], l.lo[pcgLanes-1]}
	return n
}

func vectorUnits(x []float64, pairs bool) int {
	n := len(x) &^ 7
	switch {
	case cpu.Active < cpu.AVX512 || n == 0:
		return 0
	case pairs:
		pairUnitsAVX512(&x[0], n)
	default:
		unitsAVX512(&x[0], n)
	}
	return n
}

func vectorTwist(key, far []uint32) int {
	n := (len(key) - 1) &^ 7
	if cpu.Active < cpu.AVX2 {
		return 0
	}
	twistAVX2(&key[0], &far[0], n)
	return n
}

func vectorTemper(dst, key []uint32) int {
	n := len(key) &^ 7
	if cpu.Active < cpu.AVX2 || n == 0 {
		return 0
	}
	temperAVX2(&dst[0], &key[0], n)
	return n
}

// pcgAVX512 leaves in l the states that gave the last words.
//
//go:noescape
func pcgAVX512(dst *uint64, n int, l *lanes)

//go:noescape
func unitsAVX512(x *float64, n int)

//go:noescape
func pairUnitsAVX512(x *float64, n int)

//go:noescape
func twistAVX2(key, far *uint32, n int)

//go:noescape
func temperAVX2(dst, key *uint32, n int)

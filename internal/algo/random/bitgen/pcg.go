package bitgen

import "math/bits"

type uint128 struct{ hi, lo uint64 }

func (a uint128) add(b uint128) uint128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, _ := bits.Add64(a.hi, b.hi, carry)
	return uint128{hi, lo}
}

func (a uint128) mul(b uint128) uint128 {
	hi, lo := bits.Mul64(a.lo, b.lo)
	return uint128{hi + a.lo*b.hi + a.hi*b.lo, lo}
}

// A step is the map from x to x·mul + inc.
type step struct{ mul, inc uint128 }

func (s step) apply(x uint128) uint128 { return x.mul(s.mul).add(s.inc) }

// times returns s applied n times, by Brown's squaring.
func (s step) times(n uint128) step {
	total := step{mul: uint128{0, 1}}
	for ; n != (uint128{}); n = (uint128{n.hi >> 1, n.lo>>1 | n.hi<<63}) {
		if n.lo&1 == 1 {
			total = step{total.mul.mul(s.mul), s.apply(total.inc)}
		}
		s = step{s.mul.mul(s.mul), s.apply(s.inc)}
	}
	return total
}

const cheapMultiplier = 0xda942042e4dd58b5

// A PCG is O'Neill's 128-bit permuted congruential generator: PCG64, or PCG64DXSM.
type PCG struct {
	state uint128
	step  step
	dxsm  bool
}

// NewPCG64 returns the variant XSL RR.
func NewPCG64(seed Pool) Engine {
	w := seed.words(4)
	s := step{uint128{0x2360ed051fc65da4, 0x4385df649fccf645}, uint128{w[2]<<1 | w[3]>>63, w[3]<<1 | 1}}
	return &PCG{state: s.apply(s.inc.add(uint128{w[0], w[1]})), step: s}
}

// NewPCG64DXSM returns the variant DXSM, which is seeded with the other's multiplier.
func NewPCG64DXSM(seed Pool) Engine {
	p := NewPCG64(seed).(*PCG)
	p.step.mul, p.dxsm = uint128{0, cheapMultiplier}, true
	return p
}

func (a uint128) xslrr() uint64 { return bits.RotateLeft64(a.hi^a.lo, -int(a.hi>>58)) }

func (a uint128) dxsm() uint64 {
	hi := (a.hi ^ a.hi>>32) * cheapMultiplier
	return (hi ^ hi>>48) * (a.lo | 1)
}

// Next implements Engine.
func (p *PCG) Next() uint64 {
	before := p.state
	p.state = p.step.apply(before)
	if p.dxsm {
		return before.dxsm()
	}
	return p.state.xslrr()
}

// Fill implements Engine.
func (p *PCG) Fill(dst []uint64) {
	if p.dxsm {
		fillEach(p, dst)
		return
	}
	dst = dst[p.vectorFill(dst):]
	state, step := p.state, p.step
	for i := range dst {
		state = step.apply(state)
		dst[i] = state.xslrr()
	}
	p.state = state
}

func fillEach(e Engine, dst []uint64) {
	for i := range dst {
		dst[i] = e.Next()
	}
}

// Advance skips delta words, given with its least word first.
func (p *PCG) Advance(delta [4]uint64) {
	p.state = p.step.times(uint128{delta[1], delta[0]}).apply(p.state)
}

// Ahead returns a stream that starts n words later than p does.
func (p *PCG) Ahead(n int) *Stream {
	ahead := *p
	ahead.Advance([4]uint64{uint64(n)})
	return NewStream(&ahead)
}

// Save gives the state and the increment, each with its low word first.
func (p *PCG) Save() ([]uint64, int) {
	return []uint64{p.state.lo, p.state.hi, p.step.inc.lo, p.step.inc.hi}, 0
}

// Load refuses an even increment, with which the state may stand still.
func (p *PCG) Load(w []uint64, _ int) bool {
	if len(w) != 4 || w[2]&1 == 0 {
		return false
	}
	p.state, p.step.inc = uint128{w[1], w[0]}, uint128{w[3], w[2]}
	return true
}

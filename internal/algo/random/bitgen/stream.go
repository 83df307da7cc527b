// Package bitgen holds NumPy's bit generators and their seeding, with NumPy's streams.
package bitgen

import "unsafe"

// An Engine is one algorithm and its state.
type Engine interface {
	// Next returns the next 64 bits.
	Next() uint64
	// Fill is Next for each of dst.
	Fill(dst []uint64)
	// Save returns the state, as words and a position among them.
	Save() (words []uint64, pos int)
	// Load is the reverse of Save. It changes nothing, and says no, if there is no such state.
	Load(words []uint64, pos int) bool
}

// A Stream cuts an engine's bits into words and floats. A 64-bit engine gives two
// 32-bit words at a time, and the second waits while wider draws go on.
type Stream struct {
	Engine
	Half    uint32
	HasHalf bool

	twister *MT19937 // the engine, if it is the one whose own words have 32 bits
}

// NewStream returns the stream of e.
func NewStream(e Engine) *Stream {
	twister, _ := e.(*MT19937)
	return &Stream{Engine: e, twister: twister}
}

// Uint32 returns the next 32 bits.
func (s *Stream) Uint32() uint32 {
	if s.twister != nil {
		return s.twister.next32()
	}
	if s.HasHalf = !s.HasHalf; !s.HasHalf {
		return s.Half
	}
	word := s.Next()
	s.Half = uint32(word >> 32)
	return uint32(word)
}

// Raw returns the engine's own next word, of 32 or 64 bits.
func (s *Stream) Raw() uint64 {
	if s.twister != nil {
		return uint64(s.twister.next32())
	}
	return s.Next()
}

// Float64 returns the next multiple of 2^-53 in [0, 1).
func (s *Stream) Float64() float64 { return s.Unit(s.Next()) }

// Float32 returns the next multiple of 2^-24 in [0, 1).
func (s *Stream) Float32() float32 { return Unit32(s.Uint32()) }

// Unit returns what Float64 makes of a word from Next.
func (s *Stream) Unit(word uint64) float64 {
	if s.twister != nil {
		return twisterUnit(uint32(word>>32), uint32(word))
	}
	return unit(word)
}

func unit(word uint64) float64 { return float64(float64(int64(word>>11)) * 0x1p-53) }

// Unit32 returns what Float32 makes of a word.
func Unit32(word uint32) float32 { return float32(float32(int32(word>>8)) * 0x1p-24) }

// Fill32 is Uint32 for each of dst.
func (s *Stream) Fill32(dst []uint32) {
	if s.twister != nil {
		s.twister.fill32(dst)
		return
	}
	if s.HasHalf && len(dst) > 0 {
		dst[0], dst = s.Uint32(), dst[1:]
	}
	if whole := len(dst) &^ 1; whole > 0 {
		s.Fill(Words[uint64](dst[:whole]))
		s.Half = dst[whole-1]
	}
	if len(dst)%2 == 1 {
		dst[len(dst)-1] = s.Uint32()
	}
}

// FillFloat64 is Float64 for each of dst, which should be short enough to stay in the cache.
func (s *Stream) FillFloat64(dst []float64) {
	if s.twister != nil {
		s.twister.fill32(Words[uint32](dst))
		pairsToUnits(dst)
		return
	}
	s.Fill(Words[uint64](dst))
	wordsToUnits(dst)
}

// wordsToUnits replaces words of a 64-bit engine by their floats.
func wordsToUnits(x []float64) {
	x = x[vectorUnits(x, false):]
	for i, word := range Words[uint64](x) {
		x[i] = unit(word)
	}
}

// pairsToUnits replaces pairs of MT19937's words by their floats.
func pairsToUnits(x []float64) {
	x = x[vectorUnits(x, true):]
	for i, pair := range Words[[2]uint32](x) {
		x[i] = twisterUnit(pair[0], pair[1])
	}
}

// Words returns the memory of s as elements of another type.
func Words[To, From any](s []From) []To {
	var from From
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

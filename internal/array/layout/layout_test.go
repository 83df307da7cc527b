package layout

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const itemSize = 2

// anyLayout returns a small layout whose strides may be zero, negative or interleaved.
func anyLayout(r *rand.Rand) (s Strided) {
	for range r.IntN(4) {
		s.Shape, s.Strides = append(s.Shape, 1+r.IntN(4)), append(s.Strides, itemSize*(r.IntN(13)-4))
	}
	return s
}

func TestShareAgreesWithComparingEveryPair(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, b, distance := anyLayout(r), anyLayout(r), r.IntN(41)-20
		want := false
		for i := range a.Offsets {
			for j := range b.Offsets {
				want = want || Abs(i-j-distance) < itemSize
			}
		}
		if got := Share(a, itemSize, b, itemSize, distance, func() {}); got != want {
			t.Fatalf("%v and %v, %d bytes apart: got %v", a, b, distance, got)
		}
	}
}

func TestExtentSpansTheOffsets(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		s := anyLayout(r)
		offsets := slices.Collect(s.Offsets)
		if low, high := s.Extent(itemSize); low != slices.Min(offsets) || high != slices.Max(offsets)+itemSize {
			t.Fatalf("%v: got %d to %d for the offsets %v", s, low, high, offsets)
		}
	}
}

func TestReshapeKeepsTheOffsets(t *testing.T) {
	r, views := rand.New(rand.NewPCG(5, 6)), 0
	for range 20000 {
		s, shape := anyLayout(r), anyLayout(r).Shape
		if Size(shape) != Size(s.Shape) {
			continue
		}
		strides, ok := s.Reshape(shape, itemSize)
		if !ok {
			continue
		}
		views++
		if got, want := slices.Collect(Strided{shape, strides}.Offsets), slices.Collect(s.Offsets); !slices.Equal(got, want) {
			t.Fatalf("%v as %v: got the offsets %v, want %v", s, shape, got, want)
		}
	}
	if views < 1000 {
		t.Errorf("only %d reshapes were views", views)
	}
}

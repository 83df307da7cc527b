package fourier

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/layout"
)

// A memory is one of the addresses that a routine works from.
type memory uint8

const (
	fixed   memory = iota // a table, whose address the plan holds
	source                // the first point of the first lane
	target                // likewise
	factors               // a table that has a part for each tile
	scratch
)

// A frame holds those addresses for one run.
type frame [scratch + 1]unsafe.Pointer

// An address is known once a frame is given.
type address struct {
	table  unsafe.Pointer
	offset int
	memory memory
}

func (f *frame) at(p *address) unsafe.Pointer {
	if p.memory == fixed {
		return unsafe.Add(p.table, p.offset)
	}
	return unsafe.Add(f[p.memory], p.offset)
}

func (p address) plus(bytes int) address {
	p.offset += bytes
	return p
}

// A grid is points × lanes complex numbers. Distances are in bytes.
type grid struct {
	address         // of the first real part
	point, lane int // between neighbours
	imag        int // from a real part to its imaginary part
	// A part that is absent reads as zero and is not written.
	noReal, noImag bool
}

// from returns the grid that starts at point i.
func (g grid) from(i int) grid {
	g.offset += i * g.point
	return g
}

// backFrom returns the grid that starts at point i and runs backwards.
func (g grid) backFrom(i int) grid {
	g = g.from(i)
	g.point = -g.point
	return g
}

// swapped exchanges the real and imaginary parts. Doing so before and after a forward
// transform makes it an inverse one.
func (g grid) swapped() grid {
	g.offset, g.imag, g.noReal, g.noImag = g.offset+g.imag, -g.imag, g.noImag, g.noReal
	return g
}

// isRows reports whether the points of a line lie closer together than the lanes do.
func (g grid) isRows() bool { return layout.Abs(g.point) < layout.Abs(g.lane) }

func (g grid) realPart() grid {
	g.imag, g.noImag = 0, true
	return g
}

// paired views real points 2i and 2i+1 as the parts of point i.
func (g grid) paired() grid {
	g.point, g.imag, g.noImag = 2*g.point, g.point, false
	return g
}

// folded views one line as a matrix, with points and lanes so many of its points apart.
func (g grid) folded(point, lane int) grid {
	g.point, g.lane = point*g.point, lane*g.point
	return g
}

// in returns g as a routine sees it that has g's address as the memory m.
func (g grid) in(m memory) grid {
	g.address = address{memory: m}
	return g
}

// zeros is a grid of any size.
var zeros = grid{noReal: true, noImag: true}

package neon

import (
	"math/bits"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// A tile of C is six rows of up to four vectors, in registers 0 to 23. Registers 24 to 27
// hold a row of B, and the last four take turns to hold an element of A.
const (
	panelBytes = 64
	tileRows   = 6

	firstB, firstA = 24, 28
)

// A Strip describes up to six rows of a product.
type Strip struct {
	A, B, C       unsafe.Pointer
	Rows, Depth   int
	Panels        int
	ARow, AStep   int // to the next row of A, and to the next term
	BPanel, BStep int // to the next panel of B, and to the next term
	CRow          int
	Sign          uint64 // holds the element that scales an update, or 0 to set C
}

func tileIndex(width int) int { return bits.TrailingZeros(uint(width / 4)) }

// Tiles computes a tile of each panel. Its width is a power of two, up to panelBytes.
func (k *Kernels) Tiles(s *Strip, width int) {
	k.code.Call(k.tiles[tileIndex(width)], unsafe.Pointer(s), 0, 0, 0)
}

// TileListing returns the code of Tiles for whole panels, as text.
func TileListing(size int) string {
	g := &generator{size: size}
	g.Listing = new(strings.Builder)
	g.tiles(panelBytes)
	return g.Listing.String()
}

func (g *generator) tiles(width int) {
	var (
		stripA, panelB, tileC, rows, depth, panels = a64.Reg(1), a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5), a64.Reg(6)
		aRow, aStep, bPanel, bStep, cRow, sign     = a64.Reg(7), a64.Reg(8), a64.Reg(9), a64.Reg(10), a64.Reg(11), a64.Reg(12)
		a, b, c, left                              = a64.Reg(13), a64.Reg(14), a64.Reg(15), a64.Reg(16)
	)
	g.arguments(stripA, panelB, tileC, rows, depth, panels, aRow, aStep, bPanel, bStep, cRow, sign)
	// A strip of fewer rows computes its first row again in their place, and does not store it.
	offset := func(row int) a64.Operand { return a64.Reg(18 + row) }
	g.MovImm(left, 0)
	for row := 1; row < tileRows; row++ {
		g.Emit(a64.Add, left, left, aRow)
		g.Emit(a64.CmpImm, rows, a64.Imm(int64(row)))
		g.Emit(a64.Csel, offset(row), left, a64.Zero, a64.Greater.Imm())
	}
	n := vectors(width)
	eachRow := func(done a64.Label, do func(first int)) {
		g.Emit(a64.Mov, c, tileC)
		for row := range tileRows {
			do(row * n)
			g.Emit(a64.CmpImm, rows, a64.Imm(int64(row+1)))
			g.Jump(a64.Equal, done)
			g.Emit(a64.Add, c, c, cRow)
		}
	}
	g.repeat(panels, func() {
		start, update, done := g.NewLabel(), g.NewLabel(), g.NewLabel()
		eachRow(start, func(int) { g.Emit(a64.Prefetch, a64.Mem(c, 0)) })
		g.Bind(start)
		g.clear(0, tileRows*n)
		g.Emit(a64.Mov, a, stripA)
		g.Emit(a64.Mov, b, panelB)
		g.Emit(a64.Mov, left, depth)
		g.repeat(left, func() {
			g.load(firstB, b, 0, width)
			for row := range tileRows {
				at := a64.Mem(a, 0)
				if row > 0 {
					at = a64.Indexed(a, offset(row), 0, 0)
				}
				g.float(a64.Vldr, a64.Reg(firstA+row%4), at)
				for i := range n {
					g.addScaled(row*n+i, firstB+i, firstA+row%4)
				}
			}
			g.Emit(a64.Add, a, a, aStep)
			g.Emit(a64.Add, b, b, bStep)
		})
		g.JumpZero(a64.NotEqual, sign, update)
		eachRow(done, func(first int) { g.store(first, c, 0, width) })
		g.Bind(update)
		g.Emit(a64.FmovIn, a64.Reg(firstA), sign)
		eachRow(done, func(first int) {
			g.load(firstB, c, 0, width)
			for i := range n {
				g.addScaled(firstB+i, first+i, firstA)
			}
			g.store(firstB, c, 0, width)
		})
		g.Bind(done)
		g.Emit(a64.Add, panelB, panelB, bPanel)
		g.advance(tileC, width)
	})
}

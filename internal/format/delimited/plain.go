package delimited

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// plainRows is the short cut for lines of nothing but decimal numbers. It reads them in one
// scan, and leaves any other line to the general way, which overwrites what a failed scan wrote.
type plainRows struct {
	lines     *Lines
	table     *Table
	delimiter byte // 0 for white space
	clean     bool // whether the last try reached the end of its block
	sized     bool // whether the table has been told how many rows to expect
}

const pieceSize = 32 << 10

// newPlainRows returns nil unless the short cut gives what the splitter would.
func newPlainRows(lines *Lines, s *Splitter, table *Table) *plainRows {
	marks := strings.Join(s.Comments, "") + s.Quote
	if len(s.Delimiter) > 1 || len(table.Leaves) == 0 || strings.ContainsAny(marks+s.Delimiter, "0123456789.+-eE\x00\n") ||
		strings.ContainsAny(marks, " \t"+s.Delimiter) || slices.ContainsFunc(table.Leaves, func(l Leaf) bool {
		return l.Type != dtype.Float64 && l.Type != dtype.Float32 && l.Type != dtype.Int64
	}) {
		return nil
	}
	lines.scratch, lines.reusing = nil, !lines.keeping && s.Quote == "" // no cell outlives its line
	return &plainRows{lines: lines, table: table, delimiter: (s.Delimiter + "\x00")[0]}
}

// take adds the plain lines that come next to the table, up to the end of a block.
func (p *plainRows) take() {
	if p == nil {
		return
	}
	if len(p.lines.block) > 2*pieceSize && p.clean {
		p.takePieces()
	}
	for p.clean = false; p.lines.block != ""; {
		end := p.scan(p.lines.block, p.table.reserve(1))
		if end < 0 {
			return
		}
		p.advance(1, end)
	}
	p.clean = true
	if l := p.lines; !p.sized && l.read > fullBlock && l.size > 2*l.read {
		const margin = 1.03
		p.sized = true
		p.table.expect(int(margin * float64(p.table.rows) * float64(l.size) / float64(l.read)))
	}
}

func (p *plainRows) advance(rows, bytes int) {
	p.table.commit(rows)
	p.lines.block, p.lines.Number = p.lines.block[bytes:], p.lines.Number+rows
}

// A piece is some whole lines of a block.
type piece struct {
	text        string
	first       int // its first row among the block's
	rows, bytes int // that were plain
}

// takePieces reads the block on several threads, up to its first line that is not plain.
func (p *plainRows) takePieces() {
	const nanosPerByte = 3
	var pieces []piece
	rows := 0
	for rest := p.lines.block; len(rest) > pieceSize; {
		end := pieceSize + strings.IndexByte(rest[pieceSize:], '\n') + 1
		if end == pieceSize {
			break
		}
		pieces = append(pieces, piece{text: rest[:end], first: rows})
		rows, rest = rows+strings.Count(rest[:end], "\n"), rest[end:]
	}
	if 2*rows*len(p.table.Leaves) > len(p.lines.block) { // they cannot all be rows
		return
	}
	memory, size := p.table.reserve(max(rows, 1)), p.table.rowSize
	parallel.For(p.lines.env, len(pieces), pieceSize*nanosPerByte, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			c := pieces[i]
			for c.bytes < len(c.text) {
				end := p.scan(c.text[c.bytes:], unsafe.Add(memory, (c.first+c.rows)*size))
				if end < 0 {
					break
				}
				c.rows, c.bytes = c.rows+1, c.bytes+end
			}
			pieces[i] = c
		}
	})
	for _, c := range pieces {
		p.advance(c.rows, c.bytes)
		if c.bytes < len(c.text) {
			return
		}
	}
}

// scan reads the first line of s into a row, and returns where the next starts, or -1.
func (p *plainRows) scan(s string, row unsafe.Pointer) (i int) {
	leaves := p.table.Leaves
	for k := range leaves {
		i = p.skipPadding(s, i)
		switch at := unsafe.Add(row, leaves[k].Offset); leaves[k].Type {
		case dtype.Int64:
			var n int64
			n, i = scanInt(s, i)
			put(at, n)
		case dtype.Float64:
			var x float64
			x, i = scanFloat(s, i)
			put(at, x)
		default:
			var x float64
			x, i = scanFloat(s, i)
			put(at, float32(x))
		}
		if k == len(leaves)-1 || i < 0 {
			break
		}
		if i == len(s) || p.delimiter != 0 && s[i] != p.delimiter || p.delimiter == 0 && s[i] != ' ' && s[i] != '\t' {
			return -1
		}
		i++
	}
	if i < 0 {
		return -1
	}
	if i = p.skipPadding(s, i); i == len(s) || s[i] != '\n' {
		return -1
	}
	return i + 1
}

func (p *plainRows) skipPadding(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\t') && s[i] != p.delimiter {
		i++
	}
	return i
}

// put writes v at an address that need not be aligned.
func put[T int64 | float32 | float64](p unsafe.Pointer, v T) {
	if unsafe.Sizeof(v) == 4 {
		*(*[4]byte)(p) = *(*[4]byte)(unsafe.Pointer(&v))
	} else {
		*(*[8]byte)(p) = *(*[8]byte)(unsafe.Pointer(&v))
	}
}

package delimited

import (
	"io"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// A generator is one call of genfromtxt.
type generator struct {
	*core.Call
	lines    *Lines
	splitter Splitter
	widths   []int // of fixed-width cells
	repeats  bool  // whether the one width goes on to the end of the line
	strip    bool

	first   []string // the cells of the first line that has any
	opening string   // that line, unless it holds the names
	start   int      // its number
	usecols []int    // nil for all
	names   []string // nil for none
	columns []column
}

// GenFromTxt is NumPy's genfromtxt, but for unpack. A dtype of None infers each column's. The keyword
// usemask is a *[]bool, which gets whether each cell was missing.
func GenFromTxt(c *core.Call, r io.Reader) *core.Array {
	g := &generator{Call: c, lines: newLines(c, r), strip: c.Bool("autostrip", false)}
	ndmin := rankKeyword(c)
	if c.Has("max_rows") && (c.Int("skip_footer", 0) != 0 || c.Int("max_rows", 1) < 1) {
		failKeyword(c, "max_rows must be at least 1, and cannot be given with skip_footer")
	}
	dt := c.DType()
	if dt.IsZero() && !c.IsNone("dtype") {
		dt = dtype.Float64
	}
	twoPasses := dt.IsZero() || isOpen(dt) || c.Has("converters")
	if twoPasses {
		g.lines.Keep()
	}
	g.setSplitter()
	g.readFirst()
	dt = g.setColumns(dt)
	if twoPasses {
		dt = g.survey(dt)
		g.lines.Rewind(g.start)
	}
	a := g.read(dt)
	if a.Size() == 0 {
		a = a.View(a.DType(), 0, []int{0}, nil)
	}
	return withRank(a, ndmin)
}

func (g *generator) setSplitter() {
	g.splitter = Splitter{Env: g.Env, Comments: texts(g.Call, "comments", "#")}
	if slices.Contains(g.splitter.Comments, "") {
		failKeyword(g.Call, "comments cannot be an empty string; use None to have no comments")
	}
	if delimiter, ok := asText(g.Any("delimiter")); ok {
		g.splitter.Delimiter = delimiter
		return
	}
	_, several := items(g.Any("delimiter"))
	if g.widths, g.repeats = g.Ints("delimiter"), !several; g.repeats && slices.Equal(g.widths, []int{0}) {
		g.widths = nil
	}
	if slices.ContainsFunc(g.widths, func(n int) bool { return n < 0 }) {
		failKeyword(g.Call, "the widths in delimiter must not be negative")
	}
}

// content returns a line without its comment, or nothing if it has no cells.
func (g *generator) content(line string) string {
	line = g.splitter.uncommented(line)
	switch {
	case g.widths != nil:
		return line
	case g.splitter.Delimiter == "":
		return trimSpace(line)
	}
	return strings.Trim(line, " ")
}

func (g *generator) split(content string) []string {
	s := &g.splitter
	if g.widths == nil {
		s.Split(content, nil)
	} else {
		s.cells = s.cells[:0]
		rest := []rune(content)
		for i := 0; g.repeats && len(rest) > 0 || !g.repeats && i < len(g.widths); i++ {
			n := min(g.widths[i%len(g.widths)], len(rest))
			s.add(string(rest[:n]))
			rest = rest[n:]
		}
	}
	for i := 0; g.strip && i < len(s.cells); i++ {
		s.cells[i] = trimSpace(s.cells[i])
	}
	return s.cells
}

// readFirst reads the first line that has cells. Names may stand there in a comment.
func (g *generator) readFirst() {
	named := g.Any("names") == true
	g.lines.Rewind(g.Int("skip_header", 0))
	for g.opening == "" {
		line, ok := g.lines.Next()
		if !ok {
			break
		}
		for _, mark := range g.splitter.Comments {
			if _, after, found := strings.Cut(line, mark); found && named {
				line = strings.ReplaceAll(after, mark, "")
			}
		}
		g.opening = g.content(line)
	}
	g.start = g.lines.Number
	if g.opening != "" {
		g.first = slices.Clone(g.split(g.opening))
	}
	if !named {
		return
	}
	if len(g.first) == 0 {
		g.Fail(fault.Index, "there is no line to take the names from")
	}
	g.opening = ""
	if len(g.splitter.Comments) > 0 && trimSpace(g.first[0]) == "" {
		g.first = g.first[1:]
	}
}

type numberedLine struct {
	number  int
	content string
}

// each calls visit for the rows, and returns the lines that skip_footer held back.
func (g *generator) each(visit func(line int, cells []string)) (footer []numberedLine) {
	held, strict := max(g.Int("skip_footer", 0), 0), g.Bool("invalid_raise", true)
	line := numberedLine{g.start, g.opening}
	for left := g.Int("max_rows", math.MaxInt); ; {
		if line.content != "" && held > 0 {
			if footer = append(footer, line); len(footer) > held {
				line, footer = footer[0], footer[1:]
			} else {
				line.content = ""
			}
		}
		if line.content != "" {
			if cells := g.split(line.content); g.fits(cells) {
				visit(line.number, cells)
				left--
			} else if strict {
				Fail(Error{Line: line.number, Column: min(len(cells), len(g.first)) + 1, Option: "invalid_raise"},
					"got %d columns instead of %d; to pass over such lines, turn off the option invalid_raise", len(cells), max(len(g.first), len(g.columns)))
			}
		}
		if left == 0 {
			return nil
		}
		next, ok := g.lines.Next()
		if !ok {
			return footer
		}
		line = numberedLine{g.lines.Number, g.content(next)}
	}
}

func (g *generator) fits(cells []string) bool {
	for _, column := range g.usecols {
		if column >= len(cells) {
			return false
		}
	}
	return g.usecols != nil || len(cells) == len(g.columns)
}

func (g *generator) read(dt dtype.DType) *core.Array {
	table, loose := NewTable(g.Env, dt, len(g.columns)), g.Bool("loose", true)
	if len(g.first) == 0 {
		return table.Array()
	}
	if len(table.Leaves) > len(g.columns) {
		Fail(Error{Line: g.start, Column: len(g.columns) + 1}, "got %d columns, but the dtype has %d fields", len(g.columns), len(table.Leaves))
	}
	for i, leaf := range table.Leaves {
		g.columns[i].prepare(table, leaf.Type)
	}
	var plain *plainRows
	if g.usecols == nil && g.widths == nil && len(table.Leaves) == len(g.columns) && g.splitter.Delimiter != " " &&
		!slices.ContainsFunc([]string{"converters", "max_rows", "skip_footer", "usemask"}, g.Has) &&
		!slices.ContainsFunc(g.columns, func(c column) bool { return c.kind != c.dt }) {
		plain = newPlainRows(g.lines, &g.splitter, table)
	}
	missing, _ := g.Any("usemask").(*[]bool)
	g.each(func(line int, cells []string) {
		row := table.Add()
		for i := 0; missing != nil && i < len(table.Leaves); i++ {
			*missing = append(*missing, g.columns[i].isMissing(cells[g.columns[i].index]))
		}
		for i := range table.Leaves {
			col, p := &g.columns[i], unsafe.Add(row, table.Leaves[i].Offset)
			if cell := cells[col.index]; !col.parse(cell, p) {
				col.mend(Error{Line: line, Column: col.index + 1}, cell, p, loose)
			}
		}
		plain.take()
	})
	return table.Array()
}

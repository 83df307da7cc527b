package delimited

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// setColumns works out from the keywords and the first line which columns genfromtxt
// reads, and how. It returns dt with their names.
func (g *generator) setColumns(dt dtype.DType) dtype.DType {
	if g.Any("names") == true {
		g.names = g.first
	} else if g.Any("names") != false {
		g.names = commaList(texts(g.Call, "names"), g.Any("names"))
	}
	if g.names = g.validNames(g.names); len(g.names) == 0 {
		g.names = nil
	}
	dt = g.named(dt)
	g.setUseCols()
	count := cmp.Or(len(g.usecols), len(g.first))
	if g.usecols != nil && dt.IsRecord() && dt.NumFields() > count {
		dt = dtype.Record(pick(g, dt.Fields())...)
	}
	if dt.IsRecord() {
		g.names = dt.Names()
	} else if g.usecols != nil && len(g.names) > count {
		g.names = pick(g, g.names)
	}
	ReserveColumns(g.Env, count)
	g.columns = make([]column, count)
	for i := range g.columns {
		g.columns[i].index = i
		if g.usecols != nil {
			g.columns[i].index = g.usecols[i]
		}
	}
	g.perColumn("missing_values", (*column).addMissing)
	g.perColumn("filling_values", func(c *column, v any) { c.fill = v })
	g.perColumn("converters", func(c *column, v any) { c.convert = asConverter(g.Call, v) })
	return dt
}

// commaList splits a keyword that was given as one text.
func commaList(list []string, given any) []string {
	if s, ok := asText(given); ok {
		return strings.Split(s, ",")
	}
	return list
}

func pick[T any](g *generator, all []T) []T {
	picked := make([]T, len(g.usecols))
	for i, column := range g.usecols {
		if column >= len(all) {
			g.Fail(fault.Index, "usecols asks for index %d, but there are only %d names", column, len(all))
		}
		picked[i] = all[column]
	}
	return picked
}

func (g *generator) setUseCols() {
	list, ok := items(g.Any("usecols"))
	if s, isText := asText(g.Any("usecols")); isText {
		list, _ = items(strings.Split(s, ","))
	} else if !ok && g.Has("usecols") {
		list = []any{g.Any("usecols")}
	}
	for _, item := range list {
		var column int
		if name, isName := asText(item); isName {
			if column = slices.Index(g.names, trimSpace(name)); column < 0 {
				failKeyword(g.Call, "usecols asks for %q, which is not among the names %q", name, g.names)
			}
		} else if column = g.integer("usecols", item); column < 0 {
			column += len(g.first)
		}
		if column < 0 && len(g.first) > 0 {
			failKeyword(g.Call, "usecols asks for index %v, but there are only %d columns", item, len(g.first))
		}
		g.usecols = append(g.usecols, max(column, 0))
	}
}

// perColumn hands out a keyword that is one value for all columns, a sequence in their
// order, or a map whose keys are their names or positions in the file.
func (g *generator) perColumn(key string, set func(*column, any)) {
	given := g.Any(key)
	byColumn, isMap := entries(given)
	if list, ok := items(given); ok {
		for i := range min(len(list), len(g.columns)) {
			set(&g.columns[i], list[i])
		}
		return
	}
	if isMap {
		given = nil
		if i := slices.IndexFunc(byColumn, func(e entry) bool { return e.key == allColumns }); i >= 0 {
			given = byColumn[i].value
		}
	} else if s, ok := asText(given); ok && key == "missing_values" {
		given = strings.Split(s, ",")
	}
	for i := 0; given != nil && i < len(g.columns); i++ {
		set(&g.columns[i], given)
	}
	for _, e := range byColumn {
		if i := g.position(key, e); i >= 0 {
			set(&g.columns[i], e.value)
		}
	}
}

// position returns the column that a map's key stands for, or -1.
func (g *generator) position(keyword string, e entry) int {
	if i := slices.Index(g.names, e.key); e.isText && 0 <= i && i < len(g.columns) {
		return i
	}
	n, err := strconv.Atoi(e.key)
	if err != nil || len(g.first) == 0 {
		return -1
	}
	if i := slices.Index(g.usecols, n); i >= 0 || g.usecols != nil && keyword == "converters" {
		return i
	}
	if n >= len(g.columns) || n < -len(g.columns) {
		g.Fail(fault.Index, "%s names column %d, but there are only %d", keyword, n, len(g.columns))
	}
	return (n + len(g.columns)) % len(g.columns)
}

func (c *column) addMissing(v any) {
	list, several := items(v)
	if !several {
		list = []any{v}
	}
	for _, item := range list {
		c.missing = append(c.missing, spelling(item))
	}
}

// survey reads the text once, and returns the dtype that the columns call for.
func (g *generator) survey(dt dtype.DType) dtype.DType {
	if dt.IsRecord() || len(g.first) == 0 {
		return new(sizer).close(cmp.Or(dt, dtype.Record()))
	}
	for i := range g.columns {
		c := &g.columns[i]
		c.kind = cmp.Or(dt, dtype.Bool)
		if c.convert != nil {
			c.kind = g.convertedKind(c, dt)
		}
	}
	infer := func(cells []string) {
		for i := range g.columns {
			if c := &g.columns[i]; dt.IsZero() && c.convert == nil {
				c.infer(cells[c.index])
			}
		}
	}
	footer := g.each(func(_ int, cells []string) {
		infer(cells)
		for i := range g.columns {
			g.columns[i].measure(cells[g.columns[i].index])
		}
	})
	for _, line := range footer {
		if cells := g.split(line.content); g.fits(cells) {
			infer(cells)
		}
	}
	return g.joinKinds(dt)
}

// convertedKind tries a converter on the first cell, or goes by the fill, as NumPy does.
func (g *generator) convertedKind(c *column, dt dtype.DType) dtype.DType {
	sample, trial := c.fill, "1"
	if g.opening != "" && c.index < len(g.first) {
		trial = cmp.Or(g.first[c.index], trial)
	}
	if sample == nil {
		var err error
		if sample, err = c.convert(trial); err != nil || sample == nil {
			return cmp.Or(dt, dtype.Float64)
		}
	}
	kind := np.AsArray(sample).DType()
	switch {
	case !dt.IsZero() && kind.Num() == dt.Num():
		return dt
	case kind.IsText():
		return kind.WithLength(0)
	}
	return kind
}

func (c *column) measure(cell string) {
	if c.convert != nil && isOpen(c.kind) {
		v, err := c.convert(cell)
		if err != nil {
			v = c.filling()
		}
		cell = spelling(v)
	}
	c.size.add(dtype.Str(0), cell)
	if c.kind.IsTime() {
		c.size.add(c.kind, cell)
	}
}

// joinKinds returns the columns' one dtype, or else a record of theirs.
func (g *generator) joinKinds(dt dtype.DType) dtype.DType {
	var common dtype.DType
	uniform, kinds := g.names == nil, make([]dtype.DType, len(g.columns))
	for i := range g.columns {
		c := &g.columns[i]
		kinds[i] = c.size.close(c.kind)
		if c.kind == dtype.Bool && c.gaps {
			continue // NumPy lets such a column go along with the others
		}
		if common = cmp.Or(common, kinds[i]); common.Num() != c.kind.Num() {
			uniform = false
		} else if common != kinds[i] {
			common = fault.Must(dtype.Promote(common, kinds[i]))
		}
	}
	if uniform && !common.IsZero() && (dt.IsZero() || common.Num() == dt.Num() || len(kinds) == 1) {
		for _, c := range g.columns {
			if common.IsText() && c.kind == dtype.Bool {
				common = common.WithLength(max(common.Chars(), len("False")))
			}
		}
		return common
	}
	if g.names == nil {
		g.names = g.validNames(make([]string, len(kinds)))
	}
	if len(g.names) < len(kinds) {
		Fail(Error{Line: g.start, Column: len(g.names) + 1, Option: "names"}, "got %d columns, but the option names has only %d", len(kinds), len(g.names))
	}
	fields := make([]dtype.Field, len(kinds))
	for i := range fields {
		fields[i] = dtype.Field{Name: g.names[i], Type: kinds[i]}
	}
	return dtype.Record(fields...)
}

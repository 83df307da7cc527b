package numpy

import (
	"io"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func defineTextFiles() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"loadtxt(fname, dtype=_, comments=_, delimiter=None, converters=None, skiprows=0, usecols=None, unpack=False, " +
				"ndmin=0, encoding=None, max_rows=None, *, quotechar=None) -> list array", loadText},
			{"genfromtxt(fname, dtype=_, comments=_, delimiter=None, skip_header=0, skip_footer=0, converters=None, " +
				"missing_values=None, filling_values=None, usecols=None, names=None, excludelist=None, deletechars=None, " +
				"replace_space='_', autostrip=False, case_sensitive=True, defaultfmt='f%i', unpack=None, usemask=False, loose=True, " +
				"invalid_raise=True, max_rows=None, encoding=None, *, ndmin=0) -> list array", generateFromText},
			{"savetxt(fname, X, fmt=_, delimiter=_, newline=_, header=_, footer=_, comments=_, encoding=None)", saveText},
		}
	})
}

func loadText(r *value.Run, source, dt, comments, delimiter, converters raw, opts ...np.Option) any {
	opts = append(slices.Clip(opts), textOptions(r, value.AnyException, converters, opts)...)
	opts = append(opts, bind.AsGiven(r, "dtype", dt), bind.AsGiven(r, "comments", comments), bind.AsGiven(r, "delimiter", delimiter))
	if pyio.IsPath(r, source) { // reading nothing checks the keywords, before a large file is unpacked
		checked, _ := bind.CutFlag(opts, "unpack")
		fault.Must(npio.ReadTxt(strings.NewReader(""), checked[1:]...)) // outside the run, which would be warned of no data
	}
	return readText(r, source, opts, npio.LoadTxt, npio.ReadTxt)
}

func generateFromText(r *value.Run, source, dt, comments, delimiter, skipHeader, skipFooter, converters, marks, fills raw, opts ...np.Option) any {
	if _, isDict := converters.(*value.Dict); converters != nil && !isDict {
		value.Raise(value.TypeError, "genfromtxt: converters must be a dict")
	}
	opts, masked := bind.CutFlag(opts, "usemask")
	opts = append(opts, textOptions(r, value.ValueError, converters, opts)...)
	opts = append(opts, bind.AsGiven(r, "dtype", columnTypes(r, dt)), bind.AsGiven(r, "comments", comments), bind.AsGiven(r, "delimiter", delimiter),
		bind.Option(r, "skip_header", skipHeader), bind.Option(r, "skip_footer", skipFooter),
		perColumn(r, "missing_values", marks), perColumn(r, "filling_values", fills))
	if masked {
		var missing []bool
		opts, unpack := bind.CutFlag(append(opts, npcall.Keyword("usemask", &missing)), "unpack")
		table := readText(r, source, opts, npio.GenFromTxt, npio.GenFromReader)
		return bind.Send(r, r.Import("numpy.ma.core"), "_masked_table", table, np.FromSlice(missing), unpack)
	}
	result := readText(r, source, opts, npio.GenFromTxt, npio.GenFromReader)
	if columns, ok := result.([]*np.Array); ok && len(columns) == 1 {
		return columns[0]
	}
	return result
}

// perColumn converts a keyword that may be a dict by column.
func perColumn(r *value.Run, key string, given any) np.Option {
	if d, ok := given.(*value.Dict); ok {
		return npcall.Keyword(key, byColumn(r, d, func(x any) any { return keywordValue(r, x) }))
	}
	return bind.Option(r, key, given)
}

// byColumn converts a dict, in which a position and a name of the same digits are two keys.
func byColumn(r *value.Run, d *value.Dict, convert func(any) any) map[any]any {
	m := map[any]any{}
	for key, x := range d.All() {
		if position, ok := value.AsIndex(key); ok {
			m[position] = convert(x)
		} else {
			m[value.Str(r, key)] = convert(x)
		}
	}
	return m
}

// columnTypes lets a sequence of dtypes stand for a record of them.
func columnTypes(r *value.Run, dt any) any {
	items, ok := value.Items(dt)
	if !ok || !maybeDType(r, dt).IsZero() {
		return dt
	}
	fields := make([]dtype.Field, len(items))
	for i, item := range items {
		fields[i].Type = toDType(r, item)
	}
	return dtype.Record(fields...)
}

// textOptions wraps a script's converters. Their exceptions of one class are failures to convert.
func textOptions(r *value.Run, class *value.Type, converters any, opts []np.Option) []np.Option {
	wantsBytes := slices.ContainsFunc(opts, func(o np.Option) bool { return core.Option(o).Key() == "encoding" && core.Option(o).Value() == "bytes" })
	wrap := func(fn any) any {
		if !value.IsCallable(fn) {
			value.Raise(value.TypeError, "a converter must be callable, not '%s'", value.TypeName(fn))
		}
		return func(cell string) (result any, err error) {
			switch e := bind.Raised(func() { result = convertCell(r, fn, cell, wantsBytes) }, class); {
			case e == nil:
				return result, nil
			case e.Class == value.MemoryError:
				panic(e)
			default:
				return nil, fault.New(fault.Value, "%v", e)
			}
		}
	}
	switch given := converters.(type) {
	case nil:
		return nil
	case *value.Dict:
		return []np.Option{npcall.Keyword("converters", byColumn(r, given, wrap))}
	}
	return []np.Option{npcall.Keyword("converters", wrap(converters))}
}

func convertCell(r *value.Run, fn any, cell string, asBytes bool) any {
	r.Enter()
	defer r.Leave()
	var text any = cell
	if asBytes {
		text = value.CallWith(r, value.GetAttr(r, cell, "encode"), "latin1")
	}
	return operand(r, value.Force(r, value.CallWith(r, fn, text)))
}

func isEncoding(o np.Option) bool { return core.Option(o).Key() == "encoding" }

// readText reads a path or an iterable of lines, and unpacks the columns if asked.
func readText(r *value.Run, source any, opts []np.Option,
	load func(string, ...np.Option) (*np.Array, error), read func(io.Reader, ...np.Option) (*np.Array, error),
) any {
	opts, unpack := bind.CutFlag(opts, "unpack")
	var a *np.Array
	if pyio.IsPath(r, source) {
		a = fault.Must(load(pyio.Path(r, source), pyio.Granted(r, opts...)...))
	} else {
		lines := &lineReader{r: r, lines: value.Iter(r, source), verbatim: pyio.IsBinary(r, source)}
		if lines.dropMark = !slices.ContainsFunc(opts, isEncoding); lines.dropMark || !lines.givesBytes() {
			opts = append(opts, npio.WithEncoding("utf-8"))
		}
		a = fault.Must(read(lines, opts...))
	}
	if !unpack {
		return a
	}
	if !a.DType().IsRecord() {
		return a.T()
	}
	var columns []*np.Array
	for _, name := range a.DType().Names() {
		columns = append(columns, a.Field(name))
	}
	return columns
}

// A lineReader gives a script's lines as a stream. It takes each only when it is needed.
type lineReader struct {
	r        *value.Run
	lines    value.Iterator
	verbatim bool // the lines are a binary file's, which may be cut within a character of UTF-16
	dropMark bool // the next line is the first, and may start with a byte-order mark
	rest     string
}

// givesBytes reports whether the lines have yet to be decoded. It may have to take the first.
func (l *lineReader) givesBytes() bool {
	if l.verbatim {
		return true
	}
	line, _ := l.next()
	_, isBytes := line.(value.Bytes)
	return isBytes
}

func (l *lineReader) next() (line any, ok bool) {
	if line, ok = l.lines.Next(l.r); !ok {
		return nil, false
	}
	if l.rest = pyio.Text(l.r, line); !l.verbatim && !strings.HasSuffix(l.rest, "\n") {
		l.rest += "\n"
	}
	if l.dropMark {
		l.rest, l.dropMark = strings.TrimPrefix(l.rest, "\ufeff"), false
	}
	return line, true
}

func (l *lineReader) Read(p []byte) (int, error) {
	if l.rest == "" {
		if _, ok := l.next(); !ok {
			return 0, io.EOF
		}
	}
	n := copy(p, l.rest)
	l.rest = l.rest[n:]
	return n, nil
}

func saveText(r *value.Run, file raw, a *np.Array, formats raw, opts ...np.Option) error {
	columns := max(a.DType().NumFields(), 1)
	if a.NDim() == 2 {
		columns = a.Shape()[1]
	}
	if list, ok := value.Items(formats); ok && len(list) != columns { // NumPy's choice of class
		value.Raise(value.AttributeError, "savetxt: fmt has %d formats for %d columns", len(list), columns)
	}
	opts = append(opts, bind.AsGiven(r, "fmt", formats))
	if pyio.IsPath(r, file) {
		return npio.SaveTxt(pyio.Path(r, file), a, pyio.Granted(r, opts...)...)
	}
	if !pyio.IsBinary(r, file) { // it takes text, and has an encoding of its own
		opts = slices.DeleteFunc(opts, isEncoding)
	}
	pyio.WriteText(r, file, func(w io.Writer) { fault.Check(npio.WriteTxt(w, a, opts...)) })
	return nil
}

package npio

import (
	"compress/bzip2"
	"io"
	"path/filepath"
	"regexp"

	"github.com/klauspost/compress/gzip"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/np"
)

// A TextError is the place where a text could not be read, which errors.As finds. Its
// fields are Line and Column, which count lines and cells from 1 (Column is 0 for a whole
// line), and Option, the keyword that would mend it, if there is one.
type TextError = delimited.Error

var (
	loadTxt = format{"loadtxt", []string{
		"dtype", "comments", "delimiter", "converters", "skiprows", "usecols", "ndmin", "encoding", "max_rows", "quotechar",
	}}
	genFromTxt = format{"genfromtxt", []string{
		"dtype", "comments", "delimiter", "skip_header", "skip_footer", "converters", "missing_values", "filling_values",
		"usecols", "names", "excludelist", "deletechars", "replace_space", "autostrip", "case_sensitive", "defaultfmt",
		"usemask", "loose", "invalid_raise", "max_rows", "encoding", "ndmin",
	}}
	fromRegex = format{"fromregex", []string{"encoding"}}
	saveTxt   = format{"savetxt", []string{"fmt", "delimiter", "newline", "header", "footer", "comments", "encoding"}}
)

// LoadTxt reads a table with no missing cells, as NumPy's loadtxt does: float64 split at
// white space, with axes of length 1 dropped. A path that ends in .gz or .bz2 is unpacked.
// Options: np.WithDType, WithDelimiter, WithComments, WithQuoteChar, WithSkipRows,
// WithMaxRows, WithUseCols, WithConverters, np.WithNDMin, WithEncoding.
func LoadTxt(path string, opts ...np.Option) (*np.Array, error) {
	return loadTxt.load(path, opts, unpacking(path, delimited.LoadTxt))
}

// ReadTxt is [LoadTxt] for a stream.
func ReadTxt(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return loadTxt.read(r, opts, unpacking("", delimited.LoadTxt))
}

// GenFromTxt reads a table with missing cells, as NumPy's genfromtxt does. A cell that is
// no number becomes NaN or -1 unless WithLoose(false) is given; [LoadCSV] is stricter.
// Options: np.WithDType or WithInferredTypes, WithDelimiter or WithWidths, WithComments,
// WithSkipHeader, WithSkipFooter, WithMaxRows, WithUseCols, WithNames or WithFieldNames,
// WithMissingValues, WithFillingValues, WithConverters, WithAutoStrip, WithLoose,
// WithInvalidRaise, np.WithNDMin, WithEncoding.
func GenFromTxt(path string, opts ...np.Option) (*np.Array, error) {
	return genFromTxt.load(path, opts, unpacking(path, delimited.GenFromTxt))
}

// GenFromReader is [GenFromTxt] for a stream.
func GenFromReader(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return genFromTxt.read(r, opts, unpacking("", delimited.GenFromTxt))
}

// SaveTxt writes a 1-d or 2-d array as NumPy's savetxt does. A path that ends in .gz is
// compressed. Options: WithFmt, WithDelimiter, WithNewline, WithHeader, WithFooter,
// WithComments, WithEncoding.
func SaveTxt(path string, x any, opts ...np.Option) error {
	return saveTxt.save(path, opts, packing(path, x, delimited.SaveTxt))
}

// WriteTxt is [SaveTxt] for a stream.
func WriteTxt(w io.Writer, x any, opts ...np.Option) error {
	return saveTxt.write(w, opts, packing("", x, delimited.SaveTxt))
}

// FromRegex reads a record of dt from each match of pattern in a file, a field from each
// group, as NumPy's fromregex does. It holds the file in memory. Option: WithEncoding.
func FromRegex(path string, pattern *regexp.Regexp, dt dtype.DType, opts ...np.Option) (*np.Array, error) {
	return fromRegex.load(path, opts, unpacking(path, func(c *core.Call, r io.Reader) *core.Array {
		return delimited.FromRegex(c, r, pattern, dt)
	}))
}

func unpacked(path string, r io.Reader) io.Reader {
	switch filepath.Ext(path) {
	case ".gz":
		return fault.Must(gzip.NewReader(r))
	case ".bz2":
		return bzip2.NewReader(r)
	}
	return r
}

func unpacking(path string, read func(*core.Call, io.Reader) *core.Array) decoder {
	return func(c *core.Call, in source) *core.Array { return read(c, unpacked(path, in)) }
}

// rereading is unpacking for a reader that takes several passes, so as not to hold the text.
func rereading(path string, read func(c *core.Call, open func() io.Reader) *core.Array) decoder {
	return func(c *core.Call, in source) *core.Array {
		text := files.NewRereader(in.Reader, c.Env.Reserve)
		defer text.Close()
		return read(c, func() io.Reader { return unpacked(path, text.Open()) })
	}
}

func packing(path string, x any, write func(*core.Call, io.Writer, *core.Array)) encoder {
	return func(c *core.Call, w io.Writer) {
		switch a := operand(c, x); filepath.Ext(path) {
		case ".gz":
			packed := gzip.NewWriter(w)
			write(c, packed, a)
			fault.Check(packed.Close())
		case ".bz2", ".xz", ".lzma":
			c.Fail(fault.Unsupported, "text can be compressed only as .gz")
		default:
			write(c, w, a)
		}
	}
}

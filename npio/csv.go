package npio

import (
	"io"

	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/sheet"
	"github.com/numjit/numjit/np"
)

var (
	loadCSV = format{"csv", []string{"delimiter", "decimal", "skiprows", "skip_footer", "names", "dayfirst", "encoding", "dtype"}}
	saveCSV = format{"csv", []string{"delimiter", "encoding"}}
)

// WithDecimal sets the decimal mark, "." or ",". The other one may group thousands.
func WithDecimal(mark string) np.Option { return npcall.Keyword("decimal", mark) }

// WithDayFirst says whether 01/02/2024 is the first of February.
func WithDayFirst(dayFirst bool) np.Option { return npcall.Keyword("dayfirst", dayFirst) }

// LoadCSV reads a table as spreadsheets save it, and finds its delimiter, decimal mark,
// title and header. With a header, or columns of several kinds, the result is records
// whose fields are integers, floats, bools, dates or text; otherwise it is a 2-d array.
// Empty cells are NaN, NaT or empty text. The file is held in memory while it is read.
//
// A file that can be read in two ways gives a [TextError] that names the option which
// decides: WithDelimiter, WithDecimal, WithDayFirst, WithNames, WithSkipRows, WithSkipFooter,
// WithEncoding, or np.WithDType, which is one dtype for all columns or a record of them.
func LoadCSV(path string, opts ...np.Option) (*np.Array, error) {
	return loadCSV.load(path, opts, unpacking(path, sheet.Read))
}

// ReadCSV is [LoadCSV] for a stream.
func ReadCSV(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return loadCSV.read(r, opts, unpacking("", sheet.Read))
}

// SaveCSV writes records under a header, or an array of up to two axes. Floats get the
// digits that identify them. Text that a spreadsheet would take for a formula gets an
// apostrophe before it, which [LoadCSV] removes. Options: WithDelimiter, WithEncoding.
func SaveCSV(path string, x any, opts ...np.Option) error {
	return saveCSV.save(path, opts, packing(path, x, sheet.Write))
}

// WriteCSV is [SaveCSV] for a stream.
func WriteCSV(w io.Writer, x any, opts ...np.Option) error {
	return saveCSV.write(w, opts, packing("", x, sheet.Write))
}

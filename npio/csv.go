package npio

import (
	"io"

	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/note"
	"github.com/numjit/numjit/internal/format/sheet"
	"github.com/numjit/numjit/np"
)

var (
	loadCSV = format{"csv", []string{
		"delimiter", "quotechar", "decimal", "skiprows", "skip_footer", "names", "dayfirst", "yearfirst", "century",
		"empty_rows", "encoding", "dtype", note.Key, sheet.FieldKey,
	}}
	saveCSV = format{"csv", []string{"delimiter", "encoding"}}
)

// WithDecimal sets the decimal mark, "." or ",". The other one may group thousands.
func WithDecimal(mark string) np.Option { return npcall.Keyword("decimal", mark) }

// WithDayFirst says whether 01/02/2024 is the first of February.
func WithDayFirst(dayFirst bool) np.Option { return npcall.Keyword("dayfirst", dayFirst) }

// WithYearFirst says whether 24-01-15 is in 2024.
func WithYearFirst(yearFirst bool) np.Option { return npcall.Keyword("yearfirst", yearFirst) }

// WithCentury sets the first of the hundred years that two digits stand for, 1969 by default.
func WithCentury(firstYear int) np.Option { return npcall.Keyword("century", firstYear) }

// WithEmptyRows says whether a row of bare delimiters, or an empty line in a single column, is a
// row of missing cells. By default it is skipped.
func WithEmptyRows(keep bool) np.Option { return npcall.Keyword("empty_rows", keep) }

// A Note tells of a choice that [LoadCSV] or [LoadJSON] made and that could surprise, such as a
// skipped title or a column that one word made text. Its fields are those of a [TextError], and
// Text, which is one line. Its String method gives the place and the text.
type Note = note.Note

// WithNotes sets the function that receives the notes of a read that succeeds, in the order of
// the file, before the read returns.
func WithNotes(receive func(Note)) np.Option { return npcall.Keyword(note.Key, receive) }

// LoadCSV reads a table as spreadsheets save it, and finds its delimiter, decimal mark,
// title and header by the rules in docs/reference/files.md. With a header, or columns of several kinds, the
// result is records whose fields are integers, floats, bools, dates or text; otherwise it is a
// 2-d array. Empty cells are NaN, NaT or empty text. [WithNotes] tells what was skipped or assumed.
//
// Cells that can be read as two values give a [TextError] that names the option which decides.
// Options: WithDelimiter, WithQuoteChar, WithDecimal, WithDayFirst, WithYearFirst, WithCentury,
// WithNames, WithSkipRows, WithSkipFooter, WithEmptyRows, WithEncoding, and np.WithDType, which
// is one dtype for all columns or a record of them.
func LoadCSV(path string, opts ...np.Option) (*np.Array, error) {
	return loadCSV.load(path, opts, rereading(path, sheet.Read))
}

// ReadCSV is [LoadCSV] for a stream. The text is read twice, so unless r can seek and read at an
// offset, what exceeds 16 MiB is copied to a temporary file.
func ReadCSV(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return loadCSV.read(r, opts, rereading("", sheet.Read))
}

// SaveCSV writes records under a header, or an array of up to two axes. Floats get the
// digits that identify them. Text that a spreadsheet would take for a formula, also after a
// line end, gets an apostrophe before it, which [LoadCSV] removes. Options: WithDelimiter, WithEncoding.
func SaveCSV(path string, x any, opts ...np.Option) error {
	return saveCSV.save(path, opts, packing(path, x, sheet.Write))
}

// WriteCSV is [SaveCSV] for a stream.
func WriteCSV(w io.Writer, x any, opts ...np.Option) error {
	return saveCSV.write(w, opts, packing("", x, sheet.Write))
}

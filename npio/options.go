package npio

import (
	"slices"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/np"
)

// WithDelimiter sets the text between the cells of a line.
func WithDelimiter(text string) np.Option { return keyword("delimiter", text) }

// WithWidths cuts lines into cells of so many characters each. A single width repeats.
func WithWidths(widths ...int) np.Option {
	if len(widths) == 1 {
		return keyword("delimiter", widths[0])
	}
	return keyword("delimiter", slices.Clone(widths))
}

// WithComments sets what starts a comment, "#" by default. With no marks there are no
// comments. For [SaveTxt] it is what precedes the header and the footer, "# " by default.
func WithComments(marks ...string) np.Option {
	if len(marks) == 1 {
		return keyword("comments", marks[0])
	}
	return keyword("comments", append([]string{}, marks...))
}

// WithQuoteChar sets the character that quotes a cell. By default [LoadTxt] knows none.
func WithQuoteChar(quote string) np.Option { return keyword("quotechar", quote) }

// WithEncoding names the text's encoding, such as "cp1252" or "utf-16". The default is
// UTF-8, or what a byte-order mark says.
func WithEncoding(name string) np.Option { return keyword("encoding", name) }

// WithSkipRows passes over the first lines, empty ones and comments included.
func WithSkipRows(lines int) np.Option { return keyword("skiprows", lines) }

// WithSkipHeader is what [GenFromTxt] calls WithSkipRows.
func WithSkipHeader(lines int) np.Option { return keyword("skip_header", lines) }

// WithSkipFooter drops the last rows.
func WithSkipFooter(rows int) np.Option { return keyword("skip_footer", rows) }

// WithMaxRows stops after so many rows of data.
func WithMaxRows(rows int) np.Option { return keyword("max_rows", rows) }

// WithUseCols reads only these columns, counted from 0, or from the end if negative.
func WithUseCols(columns ...int) np.Option { return keyword("usecols", append([]int{}, columns...)) }

// WithConverters sets functions that give the values of the cells of some columns.
func WithConverters(byColumn map[int]func(cell string) (any, error)) np.Option {
	return keyword("converters", byColumn)
}

// WithInferredTypes is NumPy's dtype=None: each column gets the type that its cells spell.
func WithInferredTypes() np.Option { return keyword("dtype", core.None{}) }

// WithNames says whether the first row names the columns, which makes the result records.
func WithNames(inFirstRow bool) np.Option { return keyword("names", inFirstRow) }

// WithFieldNames names the columns, which makes the result records.
func WithFieldNames(names ...string) np.Option { return keyword("names", slices.Clone(names)) }

// WithMissingValues sets what marks a missing cell, besides nothing: a string of marks
// split by commas, a slice with one for each column, or a map by column number or name.
func WithMissingValues(marks any) np.Option { return keyword("missing_values", marks) }

// WithFillingValues sets what stands for a missing cell: one value, a slice with one for
// each column, or a map by column number or name.
func WithFillingValues(values any) np.Option { return keyword("filling_values", values) }

// WithAutoStrip trims the white space around each cell.
func WithAutoStrip() np.Option { return keyword("autostrip", true) }

// WithLoose says whether a cell that cannot be read counts as missing, as it does by default.
func WithLoose(loose bool) np.Option { return keyword("loose", loose) }

// WithInvalidRaise says whether a line with the wrong number of cells is an error, as it is
// by default, or is passed over.
func WithInvalidRaise(fail bool) np.Option { return keyword("invalid_raise", fail) }

// WithFmt sets formats of Python's % operator: one for every cell, one for the whole row,
// or one for each column. The default is "%.18e".
func WithFmt(formats ...string) np.Option {
	if len(formats) == 1 {
		return keyword("fmt", formats[0])
	}
	return keyword("fmt", append([]string{}, formats...))
}

// WithNewline sets what ends a line, "\n" by default.
func WithNewline(text string) np.Option { return keyword("newline", text) }

// WithHeader sets a comment to write before the table.
func WithHeader(text string) np.Option { return keyword("header", text) }

// WithFooter sets a comment to write after the table.
func WithFooter(text string) np.Option { return keyword("footer", text) }

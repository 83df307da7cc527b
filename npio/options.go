package npio

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithDelimiter sets the text between the cells of a line.
func WithDelimiter(text string) np.Option { return npcall.Keyword("delimiter", text) }

// WithWidths cuts lines into cells of so many characters each. A single width repeats.
func WithWidths(widths ...int) np.Option {
	if len(widths) == 1 {
		return npcall.Keyword("delimiter", widths[0])
	}
	return npcall.Keyword("delimiter", slices.Clone(widths))
}

// WithComments sets what starts a comment, "#" by default. With no marks there are no
// comments. For [SaveTxt] it is what precedes the header and the footer, "# " by default.
func WithComments(marks ...string) np.Option {
	if len(marks) == 1 {
		return npcall.Keyword("comments", marks[0])
	}
	return npcall.Keyword("comments", append([]string{}, marks...))
}

// WithQuoteChar sets the character that quotes a cell. By default [LoadTxt] knows none,
// and [LoadCSV] the double quote, or none if this is empty.
func WithQuoteChar(quote string) np.Option { return npcall.Keyword("quotechar", quote) }

// WithEncoding names the text's encoding, such as "cp1252" or "utf-16". The default is
// UTF-8, or what a byte-order mark says.
func WithEncoding(name string) np.Option { return npcall.Keyword("encoding", name) }

// WithSkipRows passes over the first lines, empty ones and comments included.
func WithSkipRows(lines int) np.Option { return npcall.Keyword("skiprows", lines) }

// WithSkipHeader is what [GenFromTxt] calls WithSkipRows.
func WithSkipHeader(lines int) np.Option { return npcall.Keyword("skip_header", lines) }

// WithSkipFooter drops the last rows.
func WithSkipFooter(rows int) np.Option { return npcall.Keyword("skip_footer", rows) }

// WithMaxRows stops after so many rows of data.
func WithMaxRows(rows int) np.Option { return npcall.Keyword("max_rows", rows) }

// WithUseCols reads only these columns, counted from 0, or from the end if negative.
func WithUseCols(columns ...int) np.Option {
	return npcall.Keyword("usecols", append([]int{}, columns...))
}

// WithConverters sets functions that give the values of the cells of some columns.
func WithConverters(byColumn map[int]func(cell string) (any, error)) np.Option {
	return npcall.Keyword("converters", byColumn)
}

// WithInferredTypes is NumPy's dtype=None: each column gets the type that its cells spell.
func WithInferredTypes() np.Option { return npcall.Keyword("dtype", core.None{}) }

// WithNames says whether the first row names the columns, which makes the result records.
func WithNames(inFirstRow bool) np.Option { return npcall.Keyword("names", inFirstRow) }

// WithFieldNames names the columns, which makes the result records.
func WithFieldNames(names ...string) np.Option { return npcall.Keyword("names", slices.Clone(names)) }

// WithMissingValues sets what marks a missing cell, besides nothing: a string of marks
// split by commas, a slice with one for each column, or a map by column number or name.
func WithMissingValues(marks any) np.Option { return npcall.Keyword("missing_values", marks) }

// WithFillingValues sets what stands for a missing cell: one value, a slice with one for
// each column, or a map by column number or name.
func WithFillingValues(values any) np.Option { return npcall.Keyword("filling_values", values) }

// WithAutoStrip trims the white space around each cell.
func WithAutoStrip() np.Option { return npcall.Keyword("autostrip", true) }

// WithLoose says whether a cell that cannot be read counts as missing, as it does by default.
func WithLoose(loose bool) np.Option { return npcall.Keyword("loose", loose) }

// WithInvalidRaise says whether a line with the wrong number of cells is an error, as it is
// by default, or is passed over.
func WithInvalidRaise(fail bool) np.Option { return npcall.Keyword("invalid_raise", fail) }

// WithFmt sets formats of Python's % operator: one for every cell, one for the whole row,
// or one for each column. The default is "%.18e".
func WithFmt(formats ...string) np.Option {
	if len(formats) == 1 {
		return npcall.Keyword("fmt", formats[0])
	}
	return npcall.Keyword("fmt", append([]string{}, formats...))
}

// WithNewline sets what ends a line, "\n" by default.
func WithNewline(text string) np.Option { return npcall.Keyword("newline", text) }

// WithHeader sets a comment to write before the table.
func WithHeader(text string) np.Option { return npcall.Keyword("header", text) }

// WithFooter sets a comment to write after the table.
func WithFooter(text string) np.Option { return npcall.Keyword("footer", text) }

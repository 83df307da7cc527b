package session

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// LoadFlags are the flags of every command that reads arrays. Those that settle what a
// CSV file leaves open have the name of npio's option.
type LoadFlags struct {
	delimiter, quoteChar, decimal, encoding, dtype string
	skipRows, skipFooter, century                  int
	names, dayFirst, yearFirst, emptyRows, indices bool
}

// AddTo gives a command the flags.
func (f *LoadFlags) AddTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false // these come last
	flags.StringVar(&f.delimiter, "delimiter", "", "CSV: the `TEXT` between cells, such as ';' or tab")
	flags.StringVar(&f.quoteChar, "quotechar", `"`, "CSV: the `CHARACTER` around quoted cells, or '' for none")
	flags.StringVar(&f.decimal, "decimal", "", "CSV: the decimal `MARK`, . or ,")
	flags.BoolVar(&f.names, "names", false, "CSV: the first row is a header; --names=false if it is data")
	flags.BoolVar(&f.dayFirst, "dayfirst", false, "CSV: 01/02/2024 is in February; --dayfirst=false for January")
	flags.BoolVar(&f.yearFirst, "yearfirst", false, "CSV: 24-01-15 is in 2024; --yearfirst=false for 2015")
	flags.IntVar(&f.century, "century", 1969, "CSV: the first `YEAR` of the hundred that two digits stand for")
	flags.IntVar(&f.skipRows, "skiprows", 0, "CSV: pass over the first `N` lines")
	flags.IntVar(&f.skipFooter, "skip-footer", 0, "CSV: drop the last `N` rows")
	flags.BoolVar(&f.emptyRows, "empty-rows", false, "CSV: keep a row of bare delimiters, as missing cells")
	flags.StringVar(&f.encoding, "encoding", "", "CSV, JSON: the `NAME` of the text encoding, such as cp1252")
	flags.StringVar(&f.dtype, "dtype", "", "CSV: the `TYPE` of all columns, or of each, as in i4,f8,U10")
	flags.BoolVar(&f.indices, "indices", false, "PNG: give the indices into a palette, not its colours")
}

// Loader returns the loader that the flags describe.
func (f *LoadFlags) Loader(cmd *cobra.Command) *datafile.Loader {
	l := &datafile.Loader{Env: EnvOf(cmd), Stdin: cmd.InOrStdin(), Notes: cmd.ErrOrStderr(), Encoding: f.encoding, Indices: f.indices}
	if canDraw(cmd.ErrOrStderr()) {
		l.Terminal = cmd.ErrOrStderr()
	}
	spelled := map[string]string{"tab": "\t", `\t`: "\t", "space": " "}
	for flag, option := range map[string]np.Option{
		"delimiter":   npio.WithDelimiter(cmp.Or(spelled[f.delimiter], f.delimiter)),
		"decimal":     npio.WithDecimal(f.decimal),
		"names":       npio.WithNames(f.names),
		"dayfirst":    npio.WithDayFirst(f.dayFirst),
		"skiprows":    npio.WithSkipRows(f.skipRows),
		"skip-footer": npio.WithSkipFooter(f.skipFooter),
		"quotechar":   npio.WithQuoteChar(f.quoteChar),
		"yearfirst":   npio.WithYearFirst(f.yearFirst),
		"empty-rows":  npio.WithEmptyRows(f.emptyRows),
		"century":     npio.WithCentury(f.century),
	} {
		if cmd.Flags().Changed(flag) {
			l.Text = append(l.Text, option)
		}
	}
	if f.dtype != "" {
		l.Text = append(l.Text, np.WithDType(fault.Must(dtype.Parse(f.dtype))))
	}
	return l
}

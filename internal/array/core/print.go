package core

// PrintOptions are NumPy's print options. A value that an Env points to is never changed.
type PrintOptions struct {
	Precision int // the most digits after the point
	Threshold int // larger arrays are summarised
	EdgeItems int // the entries that a summary shows at each end of an axis
	LineWidth int
	Suppress  bool // small values do not call for exponents
	NaN, Inf  string
	Sign      string // "-", "+" or " "
	FloatMode string // "maxprec", "maxprec_equal", "fixed" or "unique"
	Legacy    string // the release of NumPy to imitate, or "" for the latest

	// Formatter writes elements, given as 0-d arrays, by NumPy's name for their kind.
	Formatter map[string]func(*Array) string
	// OverrideRepr, if set, writes every array's repr.
	OverrideRepr func(*Array) string
}

// PrintOptions returns a copy of the print options in force.
func (e *Env) PrintOptions() PrintOptions {
	if e != nil && e.Print != nil {
		return *e.Print
	}
	return PrintOptions{Precision: 8, Threshold: 1000, EdgeItems: 3, LineWidth: 75, NaN: "nan", Inf: "inf", Sign: "-", FloatMode: "maxprec"}
}

// Package text binds numpy.strings and numpy.char.
package text

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npstrings"
)

// Define adds the bindings.
func Define() {
	bind.Functions(bind.Module("numpy.strings"), func() []bind.Row {
		return append(stringRows(),
			bind.Row{"equal(x1, x2, out=None)", np.Equal},
			bind.Row{"not_equal(x1, x2, out=None)", np.NotEqual},
			bind.Row{"less(x1, x2, out=None)", np.Less},
			bind.Row{"less_equal(x1, x2, out=None)", np.LessEqual},
			bind.Row{"greater(x1, x2, out=None)", np.Greater},
			bind.Row{"greater_equal(x1, x2, out=None)", np.GreaterEqual},
			bind.Row{"partition(a, sep) -> array", npstrings.Partition},
			bind.Row{"rpartition(a, sep) -> array", npstrings.RPartition})
	})
	bind.Functions(bind.Module("numpy.char"), func() []bind.Row {
		return append(stringRows(),
			bind.Row{"equal(x1, x2) -> array", ignoringTrailingSpace(np.Equal)},
			bind.Row{"not_equal(x1, x2) -> array", ignoringTrailingSpace(np.NotEqual)},
			bind.Row{"less(x1, x2) -> array", ignoringTrailingSpace(np.Less)},
			bind.Row{"less_equal(x1, x2) -> array", ignoringTrailingSpace(np.LessEqual)},
			bind.Row{"greater(x1, x2) -> array", ignoringTrailingSpace(np.Greater)},
			bind.Row{"greater_equal(x1, x2) -> array", ignoringTrailingSpace(np.GreaterEqual)},
			bind.Row{"join(sep, seq) -> array", join},
			bind.Row{"split(a, sep=None, maxsplit=None) -> array", splitter("split")},
			bind.Row{"rsplit(a, sep=None, maxsplit=None) -> array", splitter("rsplit")},
			bind.Row{"splitlines(a, keepends=None) -> array", splitLines},
			bind.Row{"partition(a, sep)", stacked(npstrings.Partition)},
			bind.Row{"rpartition(a, sep)", stacked(npstrings.RPartition)})
	})
	bind.Scripted(bind.Module("numpy.strings"), "numpy", "add")
	bind.Scripted(bind.Module("numpy.char"), "numpy", "add")
	bind.Scripted(bind.Module("numpy.char"), "numpy._chararray", "chararray", "array", "asarray", "compare_chararrays")
}

type (
	textComparison = func(x, y any, opts ...np.Option) *np.Array
	textPartition  = func(a, sep any, opts ...np.Option) (before, found, after *np.Array)
)

// stringRows returns what np.strings and its forerunner np.char share.
func stringRows() []bind.Row {
	return []bind.Row{
		{"multiply(a, i) -> array", npstrings.Multiply},
		{"mod(a, values) -> array", interpolate},
		{"str_len(x, /)", npstrings.StrLen},
		{"isalpha(x, /)", npstrings.IsAlpha},
		{"isalnum(x, /)", npstrings.IsAlnum},
		{"isdecimal(x, /)", npstrings.IsDecimal},
		{"isdigit(x, /)", npstrings.IsDigit},
		{"isnumeric(x, /)", npstrings.IsNumeric},
		{"isspace(x, /)", npstrings.IsSpace},
		{"islower(x, /)", npstrings.IsLower},
		{"isupper(x, /)", npstrings.IsUpper},
		{"istitle(x, /)", npstrings.IsTitle},
		{"find(a, sub, start=0, end=None)", npstrings.Find},
		{"rfind(a, sub, start=0, end=None)", npstrings.RFind},
		{"index(a, sub, start=0, end=None)", npstrings.Index},
		{"rindex(a, sub, start=0, end=None)", npstrings.RIndex},
		{"count(a, sub, start=0, end=None)", npstrings.Count},
		{"startswith(a, prefix, start=0, end=None)", npstrings.StartsWith},
		{"endswith(a, suffix, start=0, end=None)", npstrings.EndsWith},
		{"strip(a, chars=None)", npstrings.Strip},
		{"lstrip(a, chars=None)", npstrings.LStrip},
		{"rstrip(a, chars=None)", npstrings.RStrip},
		{"replace(a, old, new, count=-1) -> array", npstrings.Replace},
		{"center(a, width, fillchar=' ') -> array", npstrings.Center},
		{"ljust(a, width, fillchar=' ') -> array", npstrings.LJust},
		{"rjust(a, width, fillchar=' ') -> array", npstrings.RJust},
		{"expandtabs(a, tabsize=8) -> array", npstrings.ExpandTabs},
		{"zfill(a, width) -> array", npstrings.ZFill},
		{"slice(a, *bounds)", sliceText},
		{"upper(a) -> array", npstrings.Upper},
		{"lower(a) -> array", npstrings.Lower},
		{"swapcase(a) -> array", npstrings.SwapCase},
		{"capitalize(a) -> array", npstrings.Capitalize},
		{"title(a) -> array", npstrings.Title},
		{"encode(a, encoding=None, errors=None) -> array", recoder("encode", npstrings.Encode, dtype.Bytes(0))},
		{"decode(a, encoding=None, errors=None) -> array", recoder("decode", npstrings.Decode, dtype.Str(0))},
		{"translate(a, table, deletechars=None) -> array", translate},
	}
}

func ignoringTrailingSpace(f textComparison) textComparison {
	return func(x, y any, opts ...np.Option) *np.Array {
		return f(npstrings.RStrip(x, opts...), npstrings.RStrip(y, opts...), opts...)
	}
}

// stacked makes the three parts of a partition a last axis.
func stacked(f textPartition) func(a, sep any, opts ...np.Option) *np.Array {
	return func(a, sep any, opts ...np.Option) *np.Array {
		before, found, after := f(a, sep, opts...)
		return np.MoveAxis(np.NewArray([]any{before, found, after}, opts...), 0, -1)
	}
}

// sliceText takes its bounds as Python's slice does: stop, or start, stop and perhaps step.
func sliceText(r *value.Run, a any, bounds ...any) *np.Array {
	if len(bounds) > 3 {
		fault.Raise(fault.Type, "slice() takes at most 3 bounds")
	}
	if len(bounds) == 1 {
		bounds = []any{nil, bounds[0]}
	}
	bounds = append(bounds, nil, nil, nil)
	return npstrings.Slice(a, bind.Env(r), npstrings.WithStart(bounds[0]), npstrings.WithStop(bounds[1]), npstrings.WithStep(bounds[2]))
}

// Package text binds numpy.strings and numpy.char.
package text

import (
	"slices"
	"strings"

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
		return append(stringRows(func(f textComparison) textComparison { return f }),
			bind.Row{"partition(a, sep) -> array", npstrings.Partition},
			bind.Row{"rpartition(a, sep) -> array", npstrings.RPartition})
	})
	bind.Functions(bind.Module("numpy.char"), func() []bind.Row {
		return append(stringRows(ignoringTrailingSpace),
			bind.Row{"partition(a, sep)", stacked(npstrings.Partition)},
			bind.Row{"rpartition(a, sep)", stacked(npstrings.RPartition)})
	})
}

type (
	textComparison = func(x, y any, opts ...np.Option) *np.Array
	textPartition  = func(a, sep any, opts ...np.Option) (before, found, after *np.Array)
)

// stringRows returns what np.strings and its forerunner np.char share.
func stringRows(compare func(textComparison) textComparison) []bind.Row {
	return []bind.Row{
		{"equal(x1, x2)", compare(np.Equal)},
		{"not_equal(x1, x2)", compare(np.NotEqual)},
		{"less(x1, x2)", compare(np.Less)},
		{"less_equal(x1, x2)", compare(np.LessEqual)},
		{"greater(x1, x2)", compare(np.Greater)},
		{"greater_equal(x1, x2)", compare(np.GreaterEqual)},
		{"add(x1, x2, /, out=None)", np.Add},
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
		{"encode(a, encoding='utf-8') -> array", utf8Only(npstrings.Encode)},
		{"decode(a, encoding='utf-8') -> array", utf8Only(npstrings.Decode)},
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

func utf8Only(f func(any, ...np.Option) *np.Array) func(any, string, ...np.Option) *np.Array {
	return func(a any, encoding string, opts ...np.Option) *np.Array {
		if !slices.Contains([]string{"utf-8", "utf8", "utf_8"}, strings.ToLower(encoding)) {
			fault.Raise(fault.Unsupported, "the only encoding is UTF-8, not '%s'; astype converts ASCII", encoding)
		}
		return f(a, opts...)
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

// interpolate applies Python's % to each pair of elements.
func interpolate(r *value.Run, formats, values *np.Array) *np.Array {
	dt := formats.DType()
	if dt.IsText() {
		dt = dt.WithLength(0)
	} else if dt.Kind() != dtype.KindString {
		fault.Raise(fault.Type, "string operation on an array of %v", formats.DType())
	}
	pair := np.BroadcastArrays(formats, values)
	r.Reserve(pair[0].Size(), 4*value.ItemSize)
	texts, items := pair[0].Ravel().AsType(dtype.String), pair[1].Ravel()
	results := make([]string, texts.Size())
	for i := range results {
		r.Tick()
		results[i] = value.Str(r, value.Binary(r, value.Mod, texts.Index(i).ToList(), value.Tuple{bind.Arrays.Scalar(r, items.Index(i))}))
	}
	return np.NewArray(results, bind.Env(r), np.WithDType(dt)).Reshape(pair[0].Shape()...)
}

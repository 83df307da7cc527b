package npstrings

import (
	"slices"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// every reports for each element whether it has characters, and all pass the test.
func every(name string, a any, opts []np.Option, test func(pytext.Alphabet, rune) bool) *np.Array {
	return measure(begin(name, a, opts), func(r *row) bool {
		return len(r.text[0]) > 0 && !slices.ContainsFunc(r.text[0], func(ch rune) bool { return !test(r.Alphabet, ch) })
	})
}

// IsAlpha reports whether each element is one or more letters.
func IsAlpha(a any, opts ...np.Option) *np.Array {
	return every("isalpha", a, opts, pytext.Alphabet.IsAlpha)
}

// IsAlnum reports whether each element is one or more letters and numerals.
func IsAlnum(a any, opts ...np.Option) *np.Array {
	return every("isalnum", a, opts, pytext.Alphabet.IsAlnum)
}

// IsDecimal reports whether each element is one or more decimal digits.
func IsDecimal(a any, opts ...np.Option) *np.Array {
	return every("isdecimal", a, opts, pytext.Alphabet.IsDecimal)
}

// IsDigit is like IsDecimal, and also accepts raised, lowered and circled digits.
func IsDigit(a any, opts ...np.Option) *np.Array {
	return every("isdigit", a, opts, pytext.Alphabet.IsDigit)
}

// IsNumeric reports whether each element is one or more numerals, such as 7 or ½.
func IsNumeric(a any, opts ...np.Option) *np.Array {
	return every("isnumeric", a, opts, pytext.Alphabet.IsNumeric)
}

// IsSpace reports whether each element is one or more characters of white space.
func IsSpace(a any, opts ...np.Option) *np.Array {
	return every("isspace", a, opts, pytext.Alphabet.IsSpace)
}

func cased(name string, a any, opts []np.Option, want pytext.Case) *np.Array {
	return measure(begin(name, a, opts), func(r *row) bool { return pytext.HasCase(r.Alphabet, r.text[0], want) })
}

// IsLower reports whether each element has cased letters, all of them small.
func IsLower(a any, opts ...np.Option) *np.Array {
	return cased("islower", a, opts, pytext.Lower)
}

// IsUpper reports whether each element has cased letters, all of them capitals.
func IsUpper(a any, opts ...np.Option) *np.Array {
	return cased("isupper", a, opts, pytext.Upper)
}

// IsTitle reports whether each element has words, with capitals at their starts only.
func IsTitle(a any, opts ...np.Option) *np.Array {
	return cased("istitle", a, opts, pytext.Title)
}

// recase keeps the dtype, even where a letter becomes two.
func recase(name string, a any, opts []np.Option, to pytext.Case) *np.Array {
	c := begin(name, a, opts)
	return c.rewrite(c.dt, func(r *row, out []rune) []rune { return pytext.Recase(r.Alphabet, out, r.text[0], to) })
}

// Upper turns letters into capitals.
func Upper(a any, opts ...np.Option) *np.Array {
	return recase("upper", a, opts, pytext.Upper)
}

// Lower turns letters into small ones.
func Lower(a any, opts ...np.Option) *np.Array {
	return recase("lower", a, opts, pytext.Lower)
}

// SwapCase turns capitals into small letters, and small letters into capitals.
func SwapCase(a any, opts ...np.Option) *np.Array {
	return recase("swapcase", a, opts, pytext.Swap)
}

// Capitalize makes the first character a capital, and the rest small.
func Capitalize(a any, opts ...np.Option) *np.Array {
	return recase("capitalize", a, opts, pytext.Capitalize)
}

// Title makes the first letter of each word a capital, and the rest small.
func Title(a any, opts ...np.Option) *np.Array {
	return recase("title", a, opts, pytext.Title)
}

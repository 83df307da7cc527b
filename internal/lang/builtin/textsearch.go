package builtin

import (
	"math"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

// window returns the offsets of s[start:end]. It reports false if that lies past the
// end, where not even an empty string is found.
func (k textKind) window(r *value.Run, s string, start, end any) (from, to int, ok bool) {
	if !value.Given(start) && !value.Given(end) {
		return 0, len(s), true
	}
	from, to = 0, math.MaxInt
	if value.Given(start) {
		from = value.SliceBound(start)
	}
	if value.Given(end) {
		to = value.SliceBound(end)
	}
	chars := k.chars(r, s) // only now, as an __index__ may index other strings
	n := chars.Len()
	if from, to = max(from+from>>63&n, 0), min(max(to+to>>63&n, 0), n); from > to {
		return 0, 0, false
	}
	return chars.Offset(from), chars.Offset(to), true
}

// needle converts what is searched for, which in bytes may be one byte.
func (k textKind) needle(r *value.Run, x any) string {
	if !k.isStr() {
		if _, isInteger := value.AsIndex(x); isInteger {
			return string([]byte{value.Byte(x)})
		}
	}
	return k.text(r, x)
}

func (k textKind) count(s, sub string) int {
	if sub == "" && !k.isStr() {
		return len(s) + 1
	}
	return strings.Count(s, sub)
}

func (k textKind) searchMethods() []*value.Builtin {
	finding := func(name string, index func(s, sub string) int, missingOK bool) *value.Builtin {
		return k.method(name+"(sub, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			sub := k.needle(r, a[0])
			from, to, ok := k.window(r, s, a[1], a[2])
			if i := index(s[from:to], sub); ok && i >= 0 {
				return r.BoxInt(k.chars(r, s).Position(from + i))
			} else if !missingOK {
				value.Raise(value.ValueError, "substring not found")
			}
			return -1
		})
	}
	affixed := func(name string, has func(s, affix string) bool) *value.Builtin {
		return k.method(name+"(affix, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			from, to, ok := k.window(r, s, a[1], a[2])
			affixes, several := value.Unwrap(a[0]).(value.Tuple)
			if !several {
				return has(s[from:to], k.text(r, a[0])) && ok
			}
			return slices.ContainsFunc(affixes, func(affix any) bool { return has(s[from:to], k.text(r, affix)) && ok })
		})
	}
	return []*value.Builtin{
		finding("find", strings.Index, true), finding("rfind", strings.LastIndex, true),
		finding("index", strings.Index, false), finding("rindex", strings.LastIndex, false),
		affixed("startswith", strings.HasPrefix), affixed("endswith", strings.HasSuffix),
		k.method("count(sub, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			sub := k.needle(r, a[0])
			if from, to, ok := k.window(r, s, a[1], a[2]); ok {
				return k.count(s[from:to], sub)
			}
			return 0
		}),
		k.method("replace(old, new, /, count=-1)", k.replace),
	}
}

func (k textKind) replace(r *value.Run, s string, a []any) any {
	old, replacement := k.text(r, a[0]), k.text(r, a[1])
	n := int(min(uint(k.count(s, old)), uint(value.Int(orElse(a[2], -1)))))
	if n == 0 {
		return unchanged
	}
	r.Reserve(n, len(replacement))
	data, result := k.blank(r, len(s)+n*(len(replacement)-len(old)))
	for i := range n {
		at := 0
		if old != "" {
			at = strings.Index(s, old)
		} else if i > 0 {
			_, at = k.first(s)
		}
		data = data[copy(data, s[:at]):]
		data = data[copy(data, replacement):]
		s = s[at+len(old):]
	}
	copy(data, s)
	return result
}

package builtin

import (
	"math"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
)

func (k textKind) cuttingMethods() []*value.Builtin {
	stripping := func(name string, left, right bool) *value.Builtin {
		return k.method(name+"(chars=None, /)", func(r *value.Run, whole string, a []any) any {
			if !value.Given(a[0]) && k.isStr() && whole != "" && isVisible(whole[0]) && isVisible(whole[len(whole)-1]) {
				return unchanged
			}
			s, unwanted := whole, k.IsSpace
			if value.Given(a[0]) {
				chars := k.text(r, a[0])
				if len(chars) <= fewChars && k.isNarrow(chars) {
					return k.rest(r, whole, stripBytes(whole, chars, left, right))
				}
				unwanted = func(c rune) bool {
					if r.Tick(); k.isStr() {
						return strings.ContainsRune(chars, c)
					}
					return strings.IndexByte(chars, byte(c)) >= 0
				}
			}
			if left {
				s = k.trimLeft(s, unwanted, true)
			}
			if right {
				s = k.trimRight(s, unwanted, true)
			}
			return k.rest(r, whole, s)
		})
	}
	removing := func(name string, trim func(s, affix string) string) *value.Builtin {
		return k.method(name+"(affix, /)", func(r *value.Run, s string, a []any) any { return k.rest(r, s, trim(s, k.text(r, a[0]))) })
	}
	partitioning := func(name string, index func(s, sep string) int, missing func(s string) int) *value.Builtin {
		return k.method(name+"(sep, /)", func(r *value.Run, s string, a []any) any {
			sep := k.separator(r, a[0])
			i := index(s, sep)
			if i < 0 {
				i, sep = missing(s), ""
			}
			return value.NewTuple(r, k.part(r, s, s[:i]), k.part(r, s, s[i:i+len(sep)]), k.part(r, s, s[i+len(sep):]))
		})
	}
	return []*value.Builtin{
		stripping("strip", true, true), stripping("lstrip", true, false), stripping("rstrip", false, true),
		removing("removeprefix", strings.TrimPrefix), removing("removesuffix", strings.TrimSuffix),
		partitioning("partition", strings.Index, func(s string) int { return len(s) }),
		partitioning("rpartition", strings.LastIndex, func(string) int { return 0 }),
		k.method("join(iterable, /)", k.join),
		k.method("splitlines(keepends=False)", k.splitLines),
		k.method("split(sep=None, maxsplit=-1)", k.split),
		k.method("rsplit(sep=None, maxsplit=-1)", k.splitFromRight),
	}
}

// isVisible reports whether c is ASCII that leaves ink, and so certainly no space.
func isVisible(c byte) bool { return c-'!' <= '~'-'!' }

// trimLeft drops characters for as long as test gives want.
func (k textKind) trimLeft(s string, test func(rune) bool, want bool) string {
	for s != "" {
		c, size := k.first(s)
		if test(c) != want {
			break
		}
		s = s[size:]
	}
	return s
}

func (k textKind) trimRight(s string, test func(rune) bool, want bool) string {
	for s != "" {
		c, size := k.last(s)
		if test(c) != want {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}

func (k textKind) separator(r *value.Run, x any) string {
	sep := k.text(r, x)
	if sep == "" {
		value.Raise(value.ValueError, "empty separator")
	}
	return sep
}

func (k textKind) join(r *value.Run, sep string, a []any) any {
	items, ok := value.Items(a[0])
	if !ok {
		items = value.Collect(r, a[0])
	}
	size := len(sep) * max(len(items)-1, 0)
	for i, item := range items {
		if s, ok := item.(string); ok && k.isStr() {
			size += len(s)
		} else if _, ok := value.AsString(r, item); k.isStr() && !ok {
			value.Raise(value.TypeError, "sequence item %d: expected str instance, %s found", i, value.TypeName(item))
		} else {
			size += len(k.text(r, item))
		}
	}
	data, result := k.blank(r, size)
	for i, item := range items {
		if i > 0 && len(sep) == 1 {
			data[0], data = sep[0], data[1:]
		} else if i > 0 && sep != "" {
			data = data[copy(data, sep):]
		}
		if s, ok := item.(string); ok && len(s) == 1 {
			data[0], data = s[0], data[1:]
		} else {
			data = data[copy(data, k.text(r, item)):]
		}
	}
	return result
}

func (k textKind) split(r *value.Run, whole string, a []any) any {
	s, limit := whole, uint(value.Int(orElse(a[1], -1)))
	if value.Given(a[0]) {
		sep, room := k.separator(r, a[0]), int(min(limit, 7))+1
		if len(sep) == 1 && len(s) <= shortLine && limit > math.MaxInt {
			return k.splitShort(r, s, sep[0])
		} else if limit > math.MaxInt {
			room = strings.Count(s, sep) + 1
		}
		parts := value.BlankList(r, 0, room)
		for ; limit > 0; limit-- {
			i := strings.Index(s, sep)
			if i < 0 {
				break
			}
			parts.Append(r, k.part(r, whole, s[:i]))
			s = s[i+len(sep):]
		}
		parts.Append(r, k.part(r, whole, s))
		return parts
	}
	parts := value.BlankList(r, 0, int(min(uint(strings.Count(s, " ")), limit, uint(len(s)/4)))+1)
	for ; ; limit-- {
		if len(s) > 1 && s[0] == ' ' && isVisible(s[1]) {
			s = s[1:]
		} else if s = k.trimLeft(s, k.IsSpace, true); s == "" {
			return parts
		}
		end := len(s)
		if limit > 0 {
			for end = 0; end < len(s) && isVisible(s[end]); {
				end++
			}
			if end < len(s) && s[end] != ' ' {
				end = len(s) - len(k.trimLeft(s[end:], k.IsSpace, false))
			}
		}
		parts.Append(r, k.part(r, whole, s[:end]))
		s = s[end:]
	}
}

// Up to shortLine bytes, a plain scan is quicker than a search for each separator.
const shortLine = 96

func (k textKind) splitShort(r *value.Run, s string, sep byte) any {
	var ends [shortLine + 1]uint8
	n := 0
	for i := range len(s) {
		ends[n] = uint8(i)
		n += arith.OneIf(s[i] == sep)
	}
	ends[n] = uint8(len(s))
	parts, start := value.BlankList(r, n+1, 0), 0
	for i, end := range ends[:n+1] {
		parts.Items[i], start = k.part(r, s, s[start:end]), int(end)+1
	}
	return parts
}

func (k textKind) splitFromRight(r *value.Run, whole string, a []any) any {
	parts, s, limit := value.NewList(nil), whole, uint(value.Int(orElse(a[1], -1)))
	if value.Given(a[0]) {
		for sep := k.separator(r, a[0]); limit > 0; limit-- {
			i := strings.LastIndex(s, sep)
			if i < 0 {
				break
			}
			parts.Append(r, k.part(r, whole, s[i+len(sep):]))
			s = s[:i]
		}
		parts.Append(r, k.part(r, whole, s))
	} else {
		for s = k.trimRight(s, k.IsSpace, true); s != ""; limit-- {
			rest := ""
			if limit > 0 {
				rest = k.trimRight(s, k.IsSpace, false)
			}
			parts.Append(r, k.part(r, whole, s[len(rest):]))
			s = k.trimRight(rest, k.IsSpace, true)
		}
	}
	slices.Reverse(parts.Items)
	return parts
}

func (k textKind) isLineEnd(c rune) bool {
	return c == '\n' || c == '\r' || k.isStr() && strings.ContainsRune("\v\f\x1c\x1d\x1e\u0085\u2028\u2029", c)
}

func (k textKind) splitLines(r *value.Run, whole string, a []any) any {
	lines, keepEnds := value.NewList(nil), flag(r, a[0])
	for s := whole; s != ""; {
		end, next := 0, 0
		for end == next && end < len(s) {
			if s[end]-' ' <= '~'-' ' {
				end, next = end+1, next+1
			} else if c, size := k.first(s[end:]); k.isLineEnd(c) {
				next += size + arith.OneIf(strings.HasPrefix(s[end:], "\r\n"))
			} else {
				end, next = end+size, next+size
			}
		}
		if keepEnds {
			end = next
		}
		lines.Append(r, k.part(r, whole, s[:end]))
		s = s[next:]
	}
	return lines
}

const fewChars = 40

// stripBytes drops from the ends of s the bytes that chars has.
func stripBytes(s, chars string, left, right bool) string {
	has := func(c byte) bool { return slices.Contains(value.ViewBytes(chars), c) }
	for left && s != "" && has(s[0]) {
		s = s[1:]
	}
	for right && s != "" && has(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

package host

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Patterns. Each function gives a tuple with the subject of each inner pattern, or None if x does not match.
var (
	// MatchSequence(x, #n, #star) takes n items. The one at star, unless that is -1, is a list of any number.
	MatchSequence = define("match_sequence", func(c *jitcode.Call) any {
		r, x, n, star := run(c), c.R[0], int(c.I[0]), int(c.I[1])
		switch t, isTuple := x.(value.Tuple); {
		case isTuple && star < 0:
			if len(t) == n {
				return x
			}
		case value.IsNumber(x), !derivesFrom(x, "tuple", "list", "range", "memoryview", "ndarray", "deque", "array", "Sequence"):
		case star < 0 && value.Len(r, x) == n:
			return value.Tuple(slices.Clone(value.Unpack(r, x, n)))
		case star >= 0 && value.Len(r, x) >= n-1:
			return value.Tuple(value.UnpackStar(r, x, star, n-1-star))
		}
		return nil
	})
	// MatchMapping(x, keys..., #rest) takes the value of each key and then, if rest is 1, a dict of the others.
	MatchMapping = define("match_mapping", func(c *jitcode.Call) any {
		r, x, keys := run(c), c.R[0], c.R[1:]
		if !derivesFrom(x, "dict", "mappingproxy", "Mapping") {
			return nil
		}
		items := value.Tuple{}
		for _, key := range keys {
			if !value.Contains(r, x, key) {
				return nil
			}
			items = append(items, value.GetItem(r, x, key))
		}
		if c.I[0] == 0 {
			return items
		}
		rest := value.NewDict()
		rest.Update(r, x)
		for _, key := range keys {
			rest.Delete(r, key)
		}
		return append(items, rest)
	})
	// MatchClass(x, class, names, #n) takes n attributes by their position in __match_args__, and then the named ones.
	MatchClass = define("match_class", func(c *jitcode.Call) any {
		r, x := run(c), c.R[0]
		class, ok := c.R[1].(*value.Type)
		if !ok {
			value.Raise(value.TypeError, "called match pattern must be a class")
		} else if !value.IsInstance(r, x, class) {
			return nil
		}
		names := c.R[2].(*KeywordNames).Names
		if c.I[0] > 0 {
			names = append(positionalNames(r, class, int(c.I[0])), names...)
		}
		items := make(value.Tuple, 0, len(names))
		for _, name := range names {
			v := x
			if name != "" {
				if v, ok = value.LookupAttr(r, x, name); !ok {
					return nil
				}
			}
			items = append(items, v)
		}
		return items
	})
)

// derivesFrom goes by names, since some of the classes belong to modules that the run may not have imported.
func derivesFrom(x any, names ...string) bool {
	return slices.ContainsFunc(value.TypeOf(x).MRO(), func(t *value.Type) bool {
		return slices.Contains(names, t.Name) && (t.Class == nil || strings.HasPrefix(t.QualifiedName(), "collections.") || t.QualifiedName() == "array.array")
	})
}

// positionalNames returns the attributes for the first n patterns of a class. "" stands for the subject itself.
func positionalNames(r *value.Run, class *value.Type, n int) (names []string) {
	if listed, ok := value.LookupAttr(r, class, "__match_args__"); ok {
		for name := range value.Each(r, listed) {
			names = append(names, value.String(r, name))
		}
	} else if slices.ContainsFunc(class.MRO(), matchesItself) {
		names = []string{""}
	}
	if n > len(names) {
		value.Raise(value.TypeError, "%s() accepts %d positional sub-pattern%s (%d given)", class.Name, len(names), plural(len(names)), n)
	}
	return names[:n]
}

func matchesItself(t *value.Type) bool {
	return t.Class == nil && slices.Contains([]string{"bytearray", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"}, t.Name)
}

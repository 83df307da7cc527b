package pattern

import (
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
)

const categories = "dDsSwW"

// A class is a set of characters.
type class struct {
	ranges     [][2]rune
	categories string
	negated    bool
	fold       bool // letter case is ignored
	ascii      bool // categories and case know only ASCII
	low        [2]uint64
}

func literal(c rune) *class { return &class{ranges: [][2]rune{{c, c}}} }

// finish works out the answers for ASCII.
func (c *class) finish(fold, ascii bool) {
	c.fold, c.ascii = fold, ascii
	if only, ok := c.only(); ok {
		if only < utf8.RuneSelf {
			c.low[only>>6] = 1 << (only & 63)
		}
		return
	}
	for r := range rune(utf8.RuneSelf) {
		if c.search(r) {
			c.low[r>>6] |= 1 << (r & 63)
		}
	}
}

// only returns the class's character, if it has just one.
func (c *class) only() (rune, bool) {
	if len(c.ranges) != 1 || c.negated || c.fold || c.categories != "" {
		return 0, false
	}
	return c.ranges[0][0], c.ranges[0][0] == c.ranges[0][1]
}

func (c *class) hasASCII(b byte) bool { return c.low[b>>6&1]>>(b&63)&1 != 0 }

func (c *class) search(r rune) bool {
	found := c.inRanges(r)
	for _, category := range c.categories {
		found = found || inCategory(unicode.ToLower(category), r, c.ascii) != unicode.IsUpper(category)
	}
	if c.fold {
		for other := unicode.SimpleFold(r); other != r && !found; other = unicode.SimpleFold(other) {
			found = (!c.ascii || max(r, other) < utf8.RuneSelf) && c.inRanges(other)
		}
	}
	return found != c.negated
}

func (c *class) inRanges(r rune) bool {
	for _, span := range c.ranges {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

func inCategory(category, r rune, ascii bool) bool {
	switch {
	case ascii && r >= utf8.RuneSelf:
		return false
	case category == 'd':
		return unicode.IsDigit(r)
	case category == 'w':
		return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r)
	case ascii:
		return unicode.IsSpace(r)
	}
	return pytext.IsSpace(r)
}

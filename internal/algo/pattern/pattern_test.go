package pattern

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// budget stops a match after so many polls, or when its stack passes 1 MB.
type budget struct{ polls int }

type stopped string

func (b *budget) Poll() {
	if b.polls--; b.polls < 0 {
		panic(stopped("time"))
	}
}

func (*budget) Reserve(n, size int) {
	if n*size > 1<<20 {
		panic(stopped("memory"))
	}
}

func find(p *Pattern, text string) (spans []int, why stopped) {
	defer func() {
		if r := recover(); r != nil {
			why = r.(stopped)
		}
	}()
	return p.Matcher(&budget{20}, text).Find(0, Anywhere, false), ""
}

func TestLimitsStopAMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          stopped
	}{
		{`(a+)+b`, strings.Repeat("a", 60), "time"},
		{`(?:a|b)*c`, strings.Repeat("ab", 1<<20), "memory"},
		{`((){2000000000}){2000000000}`, "", "memory"},
	} {
		p, err := Compile(c.pattern, 0, false)
		if err != nil {
			t.Fatal(err)
		}
		if _, why := find(p, c.text); why != c.want {
			t.Errorf("%s was stopped for %q, not %q", c.pattern, why, c.want)
		}
	}
	if _, err := Compile(strings.Repeat("(", 1e5), 0, false); err == nil || !strings.Contains(err.Message, "nested") {
		t.Errorf("deep nesting: %v", err)
	}
}

// shared matches the patterns that mean the same to Go's regexp: those without a repeated group.
var shared = regexp.MustCompile(`^(?:[abc.][*+?]?\??|[(|]|\)[abc]|\[\^?a-b\]\+?)*$`)

func FuzzMatch(f *testing.F) {
	for _, seed := range []string{`(a|ab)c*?b`, `[^a-b]+.`, `(?P<x>a)(?P=x)(?<!b)(?(1)b|c)`, `(?i:é)\b\1`, `(a*)*+b{2,}?`, `(?x) a # b`, `[]\d-]`} {
		f.Add(seed, "aabcb é", false)
	}
	f.Fuzz(func(t *testing.T, pattern, text string, bytes bool) {
		p, err := Compile(pattern, 0, bytes)
		if err != nil {
			return
		}
		spans, why := find(p, text)
		if spans != nil && (spans[0] < 0 || spans[0] > spans[1] || spans[1] > len(text)) {
			t.Fatalf("a match at %v", spans)
		}
		oracle, invalid := regexp.Compile(pattern)
		if invalid != nil || why != "" || bytes || !utf8.ValidString(text) || !shared.MatchString(pattern) {
			return
		}
		if want := oracle.FindStringSubmatchIndex(text); !slices.Equal(spans[:max(len(spans)-1, 0)], want) {
			t.Errorf("got %v, want %v", spans, want)
		}
	})
}

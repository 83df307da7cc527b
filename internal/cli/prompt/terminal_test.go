package prompt

import (
	"slices"
	"strings"
	"testing"
)

func TestAnOddLineHidesNoLaterHistory(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	var got []string
	n := readHistory(strings.NewReader("a\r\n"+long+"\n\xff\nb"), func(line string) { got = append(got, line) })
	if n != 4 || !slices.Equal(got, []string{"a", long, "b"}) {
		t.Errorf("got %.10q of %d lines", got, n)
	}
}

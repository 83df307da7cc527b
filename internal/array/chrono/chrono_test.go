package chrono

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	random, seconds := rand.New(rand.NewPCG(1, 2)), dtype.Datetime64(dtype.Second)
	for range 5000 {
		v := random.Int64N(3e11) - 6e10
		text := time.Unix(v, 0).UTC().Format("2006-01-02T15:04:05")
		if got := Format(v, seconds); got != text {
			t.Fatalf("Format(%d) = %s, want %s", v, got, text)
		}
		if got, _, err := Parse(text, seconds); got != v || err != nil {
			t.Fatalf("Parse(%s) = %d, %v", text, got, err)
		}
	}
}

func TestExtremesReadBack(t *testing.T) {
	for unit := dtype.Day; unit <= dtype.Attosecond; unit++ {
		for _, v := range []int64{math.MaxInt64, -math.MaxInt64, -1} {
			dt := dtype.Datetime64(unit)
			got, found, err := Parse(Format(v, dt), dtype.Datetime64(dtype.Generic))
			if got != v || found != dt || err != nil {
				t.Errorf("%s reads back as %d %v, %v", Format(v, dt), got, found, err)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"-1-01-01":              "-001-01-01",
		"2020-03-01 05:06:07.1": "2020-03-01T05:06:07.100",
		"2020-01-01T00:00+0130": "2019-12-31T22:30",
		"2020-01-01T05Z":        "2020-01-01T05",
		"nat":                   "NaT",
		"2023-02-29":            "Day out of range",
		"2023-1-1":              "at position 5",
		"2023-01T05":            "Error parsing",
		"2023-01-01T24":         "Hours out of range",
	} {
		v, dt, err := Parse(text, dtype.Datetime64(dtype.Generic))
		if err == nil && Format(v, dt) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %s, %v; want %s", text, Format(v, dt), err, want)
		}
	}
}

func TestConvert(t *testing.T) {
	for _, c := range []struct {
		from, to string
		v, want  int64
	}{
		{"M8[s]", "M8[D]", -1, -1}, {"M8[D]", "M8[Y]", -1, -1}, {"M8[M]", "M8[h]", 2, 59 * 24},
		{"m8[Y]", "m8[D]", 1, 365}, {"m8[M]", "m8[s]", 1, 2629746}, {"m8[Y]", "m8[W]", 400, 20871},
		{"m8[10s]", "m8[15s]", 4, 2}, {"m8[s]", "m8[ns]", NaT, NaT},
	} {
		if got := Convert(c.v, dtype.MustParse(c.from), dtype.MustParse(c.to)); got != c.want {
			t.Errorf("%d from %s to %s = %d, want %d", c.v, c.from, c.to, got, c.want)
		}
	}
}

func TestBusinessDaysAgreeWithWalking(t *testing.T) {
	mask, _ := ParseWeekMask("Mon WedThu Sun")
	c := NewCalendar(mask, []int64{4, 3, NaT, -7, 0, 3, 6, 7, 9})
	forward, _ := ParseRoll("forward")
	for start := int64(-20); start < 20; start++ {
		passed := int64(0)
		for day := start; day < 30; day++ {
			if got := c.Count(start, day); got != passed {
				t.Fatalf("Count(%d, %d) = %d, want %d", start, day, got, passed)
			}
			if !c.IsBusinessDay(day) {
				continue
			}
			if got := c.Offset(start, passed, forward); got != day {
				t.Fatalf("Offset(%d, %d) = %d, want %d", start, passed, got, day)
			}
			passed++
		}
	}
}
